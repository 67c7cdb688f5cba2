import { createWriteStream, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";

export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Writes a file whole or not at all, so that neither a reader nor a crash meets half of it. */
export async function replaceFile(path: string, pieces: Pieces): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    // Opened at once, or the draft could come into being after an early failure has removed it.
    await pipeline(pieces, createWriteStream(draft, { fd: openSync(draft, "w"), highWaterMark: 2 ** 20 }));
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
