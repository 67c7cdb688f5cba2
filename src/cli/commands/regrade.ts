import { defineCommand } from "../command.js";
import { modelFlags } from "../flags/models.js";
import { changesFrom, GRADING_MODELS, resumableFlags, runDataFlags, runFlags, saveToFlag } from "../flags/run.js";

export const regradeCommand = defineCommand({
  usage: "regrade <file>",
  describe: "Grade results of τ²-bench or τ-bench, or a run, into a new run file",
  options: {
    file: { type: "string", demandOption: true, describe: "A results file (gzipped too), its folder, or a run file" },
    ...runDataFlags,
    ...saveToFlag,
    "fresh-tasks": { type: "boolean", describe: "Use the dataset's tasks of today, not those in the file" },
    strict: runFlags.strict,
    ...modelFlags(GRADING_MODELS),
    rejudge: { type: "boolean", group: "Models:", describe: "Ask the judge even where the file holds an answer" },
    cache: resumableFlags.cache,
    "replay-only": resumableFlags["replay-only"],
    "max-concurrency": { ...resumableFlags["max-concurrency"], group: "Models:" },
  },
  examples: [["$0 regrade results.json --tau2-data ../tau2-bench", "Reproduce τ²-bench's verdicts, with reasons"]],
  async run(flags) {
    const { regrade } = await import("../../run/regrade/regrade.js");
    const { isIncomplete } = await import("../../run/summary.js");
    const { shellWord } = await import("../../report/format.js");
    const { summaryResult, warn, watch } = await import("../watch.js");
    const { models, cache, maxConcurrency } = changesFrom(flags);
    const options = {
      models,
      cache,
      maxConcurrency,
      domain: flags.domain,
      strict: flags.strict,
      rejudge: flags.rejudge,
      tau2Data: flags["tau2-data"],
      saveTo: flags["save-to"],
      freshTasks: flags["fresh-tasks"],
    };
    const summary = await watch({}, (controls) => regrade(flags.file, options, controls));
    if (summary.interrupted) warn(summary.interrupted);
    if (summary.ungraded > 0 && summary.replayed) {
      warn(`Some episodes wait for a judge. Ask one with: tausim regrade ${shellWord(summary.run)} --judge-llm MODEL`);
    }
    return { ...(await summaryResult(summary)), failed: isIncomplete(summary) };
  },
});
