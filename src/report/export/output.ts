import { createWriteStream, existsSync, realpathSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { codeOf, InputError } from "../../base/errors.js";
import { type Pieces, replaceFile } from "../../base/replace-file.js";
import { explainFileError, isSqliteFile } from "../../store/format.js";

/** Streams text to a file, which is replaced whole or not at all, or to standard output for `-`. Never over a run file. */
export async function writeOutput(out: string, pieces: Pieces): Promise<void> {
  const refuse = (problem: string) => new InputError({ file: out, problem, fix: "Give another path to write to." });
  try {
    if (out === "-") return await pipeline(pieces, process.stdout, { end: false });
    if (isSqliteFile(out.replace(/-(wal|shm)$/, "")))
      throw refuse("is a run file or another database, and is never overwritten");
    if (!existsSync(out)) return await replaceFile(out, pieces);
    const stats = statSync(out);
    if (stats.isDirectory()) throw refuse("is a folder");
    // A pipe or a device can only be written into.
    await (stats.isFile() ? replaceFile(realpathSync(out), pieces) : pipeline(pieces, createWriteStream(out)));
  } catch (error) {
    // The reader, such as `head`, has seen enough.
    if (codeOf(error) !== "EPIPE") throw explainFileError(out, error);
  }
}
