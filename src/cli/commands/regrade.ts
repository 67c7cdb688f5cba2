import { pick } from "../../base/collections.js";
import { regrade } from "../../regrade/regrade.js";
import { shellWord } from "../../report/format.js";
import { ROLES } from "../../settings/schema.js";
import { isIncomplete } from "../../summary/summary.js";
import { defineCommand, warn } from "../command.js";
import { modelFlags } from "../flags/from-schema.js";
import { changing, runDataFlags, runFlags, saveToFlag } from "../flags/shared.js";
import { summaryResult, watch } from "../watch.js";

export default defineCommand({
  flags: {
    file: { type: "string", demandOption: true, describe: "A results file (gzipped too), its folder, or a run file" },
    ...runDataFlags,
    ...pick(runFlags, ["config", "retrieval-config", "retrieval-config-kwargs"]),
    ...saveToFlag,
    "fresh-tasks": { type: "boolean", describe: "Use the dataset's tasks of today, not those in the file" },
    ...modelFlags(pick(ROLES, ["judge", "stop"])),
    rejudge: { type: "boolean", group: "Models:", describe: "Ask the judge even where the file holds an answer" },
    ...changing(pick(runFlags, ["strict", "cache", "replay-only", "max-concurrency"]), /^max/, { group: "Models:" }),
  },
  examples: [["$0 regrade results.json --tau2-data ../tau2-bench", "Reproduce τ²-bench's verdicts, with reasons"]],
  async run(flags, given) {
    const options = { ...given, domain: flags.domain, rejudge: flags.rejudge, freshTasks: flags.freshTasks };
    const summary = await watch({}, (controls) => regrade(flags.file, options, controls));
    if (summary.interrupted) warn(summary.interrupted);
    if (summary.ungraded > 0 && summary.replayed) {
      warn(`Some episodes wait for a judge. Ask one with: tausim regrade ${shellWord(summary.run)} --judge-llm MODEL`);
    }
    return { ...(await summaryResult(summary)), failed: isIncomplete(summary) };
  },
});
