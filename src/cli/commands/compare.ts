import { defineCommand } from "../command.js";

export const compareCommand = defineCommand({
  usage: "compare <a> <b>",
  describe: "Compare two runs task by task, and say whether they differ by more than noise",
  flags: {
    a: { type: "string", demandOption: true, describe: "The run to compare against" },
    b: { type: "string", demandOption: true, describe: "The other run. Differences are B minus A" },
  },
  examples: [["$0 compare before.sqlite after.sqlite", "See whether a change helped"]],
  async run(flags) {
    const { withRunFile } = await import("../../store/run-file.js");
    const { compareRuns } = await import("../../report/compare/compare.js");
    const { comparisonText } = await import("../../report/compare/text.js");
    const { warn } = await import("../watch.js");
    const comparison = await withRunFile(flags.a, "read", (a) =>
      withRunFile(flags.b, "read", (b) => compareRuns(a, b)),
    );
    for (const { text } of comparison.warnings) warn(`Warning: ${text}`);
    return { json: comparison, text: comparisonText(comparison) };
  },
});
