import { gate } from "../../gate/gate.js";
import { gateText } from "../../gate/text.js";
import { withRunFile } from "../../store/run-file.js";
import { defineCommand, grouped, warn } from "../command.js";
import { changing, scenarioFlags } from "../flags/shared.js";
import { watch } from "../watch.js";

export default defineCommand({
  flags: {
    ...changing(scenarioFlags, /^(user|behaviours|opening-lines|seed)/, { hidden: true }),
    ...grouped("Gate:", {
      baseline: { type: "string", describe: "A file of known failures, which do not block" },
      "update-baseline": { type: "boolean", describe: "Write this run's failures to --baseline" },
      junit: { type: "string", describe: "A JUnit XML file to write, with a test case for each scenario" },
      markdown: { type: "string", describe: "A Markdown file to write, with a summary for a pull request" },
    }),
  },
  examples: [
    ["$0 gate --domain retail --plant privacy", "See a fault caught; no key needed"],
    ["$0 gate --domain ./shop --agent ./agent.ts --baseline known.json --junit gate.xml", "Your own agent, in CI"],
  ],
  async run(flags, given) {
    const { baseline, updateBaseline, junit, markdown } = flags;
    const options = { ...given, baseline, updateBaseline, junit, markdown };
    const summary = await watch(flags, (controls) => gate(options, controls));
    if (summary.interrupted) warn(summary.interrupted);
    const text = await withRunFile(summary.run, "read", (file) => gateText(file, summary, options));
    return { json: summary, text, failed: !summary.gate.passed };
  },
});
