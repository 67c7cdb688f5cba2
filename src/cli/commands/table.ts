import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { type ComparedRun, comparedRun } from "../../report/compare/compared-run.js";
import { TABLE_FORMATS, type TableFormat } from "../../report/table/formats.js";
import { tableOf } from "../../report/table/table.js";
import { withRunFile } from "../../store/run-file.js";
import { withoutLogs } from "../../store/without-logs.js";
import { defineCommand, printWarning } from "../command.js";

function runsAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.sqlite$/.test(name));
  if (names.length > 0) return names.sort().map((name) => join(path, name));
  throw new InputError({
    file: path,
    problem: "this folder has no run files",
    fix: "Name the folder that holds them.",
  });
}

export default defineCommand({
  flags: {
    runs: { type: "string", array: true, demandOption: true, describe: "Run files, or folders of them" },
    format: { type: "string", choices: Object.keys(TABLE_FORMATS) as TableFormat[], describe: "The default is text" },
    k: { type: "number", describe: "Compare the runs by pass^K. The default is 1" },
  },
  examples: [["$0 table results --format markdown", "Every run, for a document"]],
  async run({ runs: paths, format = "text", k = 1 }) {
    const runs: ComparedRun[] = [];
    const files = groupBy(paths.flatMap(runsAt), (given) => resolve(given)).map(([path]) => path);
    for (const path of await withoutLogs(files, "no tasks and so no scores", printWarning))
      runs.push(await withRunFile(path, "read", comparedRun));
    if (k !== 1 && !runs.some(({ summary }) => k in summary.passHatK)) {
      const fix = "Give a whole number from 1 up to the number of trials of each task.";
      throw new InputError({ field: "k", problem: "no run has pass^k for this k", fix });
    }
    const table = tableOf(runs, k);
    for (const { text } of table.warnings) printWarning(text);
    return { json: table, text: TABLE_FORMATS[format](table) };
  },
});
