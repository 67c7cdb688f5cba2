import { plural } from "../../base/text.js";
import { defineCommand } from "../command.js";
import { modelFlags, modelsFrom } from "../flags/models.js";
import { resumableFlags, runDataFlags, saveToFlag } from "../flags/run.js";

export const reviewCommand = defineCommand({
  usage: "review <runs..>",
  describe: "Find the simulated user's errors by rule, and with a model if one is named",
  options: {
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
    "max-concurrency": { ...resumableFlags["max-concurrency"], group: "Models:" },
  },
  examples: [["$0 review results.json --tau2-data ../tau2-bench", "Check the user in τ²-bench's results"]],
  async run(flags) {
    const { reviewRuns } = await import("../../annotate/review/runs.js");
    const { reviewText } = await import("../../annotate/review/text.js");
    const { warn, watch } = await import("../watch.js");
    const options = {
      models: modelsFrom(flags, ["reviewer"]),
      maxConcurrency: flags["max-concurrency"],
      again: flags.again,
      tau2Data: flags["tau2-data"],
      domain: flags.domain,
      saveTo: flags["save-to"],
    };
    const review = await watch({}, (controls) => reviewRuns(flags.runs, options, controls));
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
