import { InputError } from "../../base/errors.js";
import { compareRuns } from "../../report/compare/compare.js";
import { comparisonText } from "../../report/compare/text.js";
import { withRunFile } from "../../store/run-file.js";
import { defineCommand, printWarning } from "../command.js";

export default defineCommand({
  flags: {
    a: { type: "string", demandOption: true, describe: "The run to compare against" },
    b: { type: "string", demandOption: true, describe: "The other run. Differences are B minus A" },
    detect: { type: "number", describe: "Say how many tasks and trials this difference in pass^1 needs, such as 0.03" },
  },
  examples: [["$0 compare before.sqlite after.sqlite", "See whether a change helped"]],
  async run(flags) {
    const { detect } = flags;
    if (detect !== undefined && !(detect >= 0.001 && detect < 1)) {
      const fix = "Give a fraction, such as 0.03 for 3 points.";
      throw new InputError({ field: "detect", problem: "must be at least 0.001, and below 1", fix });
    }
    const comparison = await withRunFile(flags.a, "read", (a) =>
      withRunFile(flags.b, "read", (b) => compareRuns(a, b, detect)),
    );
    for (const { text } of comparison.warnings) printWarning(text);
    return { json: comparison, text: comparisonText(comparison) };
  },
});
