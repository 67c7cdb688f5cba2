import { resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { readBudgets } from "../../load/dataset.js";
import { proposeBudgets } from "../../report/budgets/budgets.js";
import { budgetsText, writeBudgets } from "../../report/budgets/output.js";
import type { Trace } from "../../report/budgets/traces.js";
import { tracesIn } from "../../report/budgets/traces.js";
import { paragraphs, shellWord } from "../../report/format.js";
import { withRunFile } from "../../store/run-file.js";
import { withoutLogs } from "../../store/without-logs.js";
import { defineCommand, printWarning } from "../command.js";

export default defineCommand({
  flags: {
    runs: { type: "string", array: true, demandOption: true, describe: "Run files" },
    out: { type: "string", describe: "Write the proposal to this new file, for `run --budgets`" },
    budgets: { type: "string", describe: "Check this budget file's caps, instead of those the runs had" },
  },
  examples: [["$0 budgets results/*.sqlite --out budgets.json", "Set budgets from every run so far"]],
  async run(flags) {
    const current = flags.budgets === undefined ? undefined : await readBudgets(flags.budgets);
    const byRun = new Map<string, Trace[]>();
    for (const run of await withoutLogs(flags.runs, "no passes to set a cap from", printWarning)) {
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
