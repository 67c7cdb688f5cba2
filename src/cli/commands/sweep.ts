import { pick, sum } from "../../base/collections.js";
import { plural } from "../../base/text.js";
import { type ComparedRun, comparedRun } from "../../report/compare/compared-run.js";
import { columns, dollars, lines } from "../../report/format.js";
import { TABLE_FORMATS } from "../../report/table/formats.js";
import { tableOf } from "../../report/table/table.js";
import { withRunFile } from "../../store/run-file.js";
import { isIncomplete, type Summary } from "../../summary/summary.js";
import { cellsOf } from "../../sweep/cells.js";
import { readSweep } from "../../sweep/file.js";
import { planSweep, type SweepRun } from "../../sweep/sweep.js";
import { defineCommand, printWarning, type Result, warn } from "../command.js";
import { changeableFlags, changing } from "../flags/shared.js";
import { watch } from "../watch.js";

function planText(runs: readonly SweepRun[], cap: number | undefined): string {
  const total = (figure: "planned" | "done" | "cost") => sum(runs.map((run) => run[figure]));
  const rows = runs.map(({ name, domain, tasks, trials, done, path }) => [name, domain, tasks, trials, done, path]);
  return lines(
    `${plural(runs.length, "run")}, ${plural(total("planned"), "episode")}, ${(total("planned") - total("done")).toLocaleString("en-US")} to play`,
    columns([["Run", "Domain", "Tasks", "Trials", "Done", "File"], ...rows]),
    cap !== undefined &&
      `The cap on their cost together is ${dollars(cap)}, of which ${dollars(total("cost"))} is spent.`,
  );
}

async function resultOf(runs: readonly Summary[]): Promise<Result> {
  const read: ComparedRun[] = [];
  for (const { run } of runs) read.push(await withRunFile(run, "read", comparedRun));
  const table = tableOf(read);
  for (const { about, text } of table.warnings) if (about !== "incomplete") printWarning(text);
  const unfinished = runs.filter(isIncomplete);
  if (unfinished.length > 0) {
    const causes = new Set(unfinished.map(({ interrupted }) => interrupted));
    warn(
      lines(
        ...causes,
        `Incomplete: ${unfinished.length} of ${plural(runs.length, "run")}. Run the sweep again to carry on.`,
      ),
    );
  }
  return { json: { runs }, text: TABLE_FORMATS.text(table), failed: unfinished.length > 0 };
}

export default defineCommand({
  flags: {
    file: { type: "string", demandOption: true, describe: "A YAML or JSON file of options, with a matrix" },
    out: { type: "string", demandOption: true, describe: "The folder for the run files" },
    "dry-run": { type: "boolean", describe: "Check every run and print the plan, but play nothing" },
    ...changing(pick(changeableFlags, ["max-run-cost", "max-concurrency", "preflight"]), /cost$/, {
      describe: "US dollars for all runs together",
    }),
  },
  examples: [["$0 sweep models.yaml --out results/models", "Start a sweep, or finish it"]],
  async run(flags, overrides) {
    const written = await readSweep(flags.file);
    const shared = { ...written.shared, ...overrides };
    const cells = cellsOf({ ...written, shared });
    const seated = (party: "agent" | "user") => cells.find(({ options }) => options[party] === "human")?.options[party];
    const { plan, runs } = await watch({ ...flags, agent: seated("agent"), user: seated("user") }, async (controls) => {
      const sweep = await planSweep(cells, flags.out, controls);
      if (flags.dryRun) return { plan: sweep.runs };
      warn(planText(sweep.runs, shared.maxRunCost));
      return { plan: sweep.runs, runs: await sweep.play() };
    });
    return runs ? resultOf(runs) : { json: { plan }, text: planText(plan, shared.maxRunCost) };
  },
});
