import { chmodSync, createWriteStream, openSync, renameSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { draftOf } from "./draft.js";

export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Writes a file whole or not at all, so that neither a reader nor a crash meets half of it. It keeps its permissions. */
export async function replaceFile(path: string, pieces: Pieces): Promise<void> {
  const draft = draftOf(path);
  try {
    // Opened at once, or the draft could come into being after an early failure has removed it.
    const fd = openSync(draft.path, "w");
    await pipeline(pieces, createWriteStream(draft.path, { fd, highWaterMark: 2 ** 20, flush: true }));
    const earlier = statSync(path, { throwIfNoEntry: false });
    if (earlier) chmodSync(draft.path, earlier.mode);
    renameSync(draft.path, path);
  } finally {
    draft.discard();
  }
}
