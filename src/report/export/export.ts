import { existsSync, realpathSync } from "node:fs";
import { InputError } from "../../base/errors.js";
import { withRunFile } from "../../store/run-file.js";
import { EXPORT_FORMATS, type ExportFormat } from "./formats.js";
import type { ExportOptions } from "./options.js";
import { writeOutput } from "./output.js";

const isSameFile = (a: string, b: string) => existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);

export async function exportRun(run: string, format: ExportFormat, out: string, options: ExportOptions): Promise<void> {
  const chosen = EXPORT_FORMATS[format];
  if (options.passingOnly && !("filters" in chosen)) {
    const problem = `a ${format} file states a result, which leaving out the failures would falsify`;
    throw new InputError({ field: "passingOnly", problem, fix: "Leave it out, or export chat, trl, jsonl or csv." });
  }
  const exporter = await chosen.load();
  await withRunFile(run, "read", (file) => {
    // One view of the file throughout, even if its run is still going.
    file.execute("BEGIN");
    const { imported } = file.header();
    if (imported && isSameFile(out, imported.file)) {
      const problem = "is the file that this run was imported from, and holds more than an export does";
      throw new InputError({ file: out, problem, fix: "Give --out another path." });
    }
    return writeOutput(out, exporter(file, options));
  });
}
