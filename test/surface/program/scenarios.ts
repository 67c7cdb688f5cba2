import { writeFileSync } from "node:fs";
import { describeScenarios, type ScenarioOptions } from "tausim/vitest";
import { clerk, domain, task } from "./lockers.js";

const idling: ScenarioOptions = { domain, agent: "idle", tasks: [{ ...task, singleReply: true }] };
const known = ["state: final state", "assertion: is_open(id: 1)"].map((check) => ({ task: "open", check }));
writeFileSync("known.json", JSON.stringify({ format: 1, domain: "lockers", known }));

describeScenarios("clerk", { domain, agent: clerk, numTrials: 2 });
describeScenarios("idler", { ...idling, saveTo: "idler.sqlite" });
describeScenarios("known idler", { ...idling, baseline: "known.json" });
