import { compareRuns } from "../../report/compare/compare.js";
import { comparisonText } from "../../report/compare/text.js";
import { withRunFile } from "../../store/run-file.js";
import { defineCommand, warn } from "../command.js";

export default defineCommand({
  flags: {
    a: { type: "string", demandOption: true, describe: "The run to compare against" },
    b: { type: "string", demandOption: true, describe: "The other run. Differences are B minus A" },
  },
  examples: [["$0 compare before.sqlite after.sqlite", "See whether a change helped"]],
  async run(flags) {
    const comparison = await withRunFile(flags.a, "read", (a) =>
      withRunFile(flags.b, "read", (b) => compareRuns(a, b)),
    );
    for (const { text } of comparison.warnings) warn(`Warning: ${text}`);
    return { json: comparison, text: comparisonText(comparison) };
  },
});
