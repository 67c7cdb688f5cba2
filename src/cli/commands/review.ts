import { reviewRuns } from "../../annotate/review/runs.js";
import { reviewText } from "../../annotate/review/text.js";
import { plural } from "../../base/text.js";
import { defineCommand, warn } from "../command.js";
import { modelFlags } from "../flags/from-schema.js";
import { changeableFlags, runDataFlags, saveToFlag } from "../flags/shared.js";
import { watch } from "../watch.js";

export default defineCommand({
  flags: {
    runs: {
      type: "string",
      array: true,
      demandOption: true,
      describe: "Run files, results to regrade first, or folders of either",
    },
    ...runDataFlags,
    ...saveToFlag,
    ...modelFlags({ reviewer: "A model that also labels each conversation." }),
    again: { type: "boolean", group: "Models:", describe: "Ask the model even where it has given a label" },
    "max-concurrency": { ...changeableFlags["max-concurrency"], group: "Models:" },
  },
  examples: [["$0 review results.json --tau2-data ../tau2-bench", "Check the user in τ²-bench's results"]],
  async run(flags, options) {
    const review = await watch({}, (controls) => reviewRuns(flags.runs, { ...options, again: flags.again }, controls));
    const [missed] = review.unlabelled;
    if (missed) {
      const count = plural(review.unlabelled.length, "episode");
      warn(
        `The model left ${count} unlabelled (${missed.episode}: ${missed.why}). Review the run file again to retry.`,
      );
    }
    return { json: review, text: reviewText(review), failed: missed !== undefined };
  },
});
