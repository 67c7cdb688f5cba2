import { resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import type { Trace } from "../../report/budgets/traces.js";
import { defineCommand } from "../command.js";

export const budgetsCommand = defineCommand({
  usage: "budgets <runs..>",
  describe: "Propose each class's caps from passing episodes",
  flags: {
    runs: { type: "string", array: true, demandOption: true, describe: "Run files" },
    out: { type: "string", describe: "Write the proposal to this new file, for `run --budgets`" },
    budgets: { type: "string", describe: "Check this budget file's caps, instead of those the runs had" },
  },
  examples: [["$0 budgets results/*.sqlite --out budgets.json", "Set budgets from every run so far"]],
  async run(flags) {
    const { readBudgets } = await import("../../load/dataset.js");
    const { withRunFile } = await import("../../store/run-file.js");
    const { proposeBudgets } = await import("../../report/budgets/budgets.js");
    const { budgetsText, writeBudgets } = await import("../../report/budgets/output.js");
    const { tracesIn } = await import("../../report/budgets/traces.js");
    const { paragraphs, shellWord } = await import("../../report/format.js");

    const current = flags.budgets === undefined ? undefined : await readBudgets(flags.budgets);
    const byRun = new Map<string, Trace[]>();
    for (const run of flags.runs) {
      byRun.set(resolve(run), await withRunFile(run, "read", (file) => tracesIn(file, current)));
    }
    const traces = [...byRun.values()].flat();
    if (traces.length === 0) {
      const problem = "no finished episode to set a budget from";
      throw new InputError({ file: flags.runs.join(", "), problem, fix: "Finish the run with `tausim resume`." });
    }
    const proposal = proposeBudgets(traces, current);
    if (flags.out !== undefined) await writeBudgets(flags.out, proposal);
    const next =
      flags.out === undefined
        ? "Add --out FILE to write these caps to a file."
        : `Use them with: tausim run … --budgets ${shellWord(flags.out)}`;
    return { json: proposal, text: paragraphs(budgetsText(proposal), next) };
  },
});
