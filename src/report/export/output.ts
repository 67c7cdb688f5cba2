import { createWriteStream, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, InputError } from "../../base/errors.js";
import { explainFileError, isSqliteFile } from "../../run/file/format.js";

type Pieces = Iterable<string> | AsyncIterable<string>;

async function replaceFile(path: string, pieces: Pieces): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    await pipeline(pieces, createWriteStream(draft, { highWaterMark: 2 ** 20 }));
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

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
