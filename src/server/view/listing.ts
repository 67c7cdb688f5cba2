import { messageOf } from "../../base/errors.js";
import { withRunFile } from "../../run/file/run-file.js";
import { type Summary, summarize } from "../../run/summary.js";
import type { Shelf } from "./shelf.js";

type ListedRun = { name: string; createdAt: string; summary: Summary } | { name: string; error: string };

export interface Listing {
  folder: string;
  runs: ListedRun[];
}

/** Lists a shelf's runs. A file is read again only when it has changed. */
export function listerOf(shelf: Shelf): () => Promise<Listing> {
  let known = new Map<string, { stamp: string; run: ListedRun }>();
  return async () => {
    const current: typeof known = new Map();
    const runs: ListedRun[] = [];
    for (const name of shelf.names()) {
      try {
        const stamp = shelf.stampOf(name);
        const earlier = known.get(name);
        const run =
          earlier?.stamp === stamp
            ? earlier.run
            : await withRunFile(shelf.pathOf(name), "read", (file) => ({
                name,
                createdAt: file.header().createdAt,
                summary: summarize(file),
              }));
        current.set(name, { stamp, run });
        runs.push(run);
      } catch (error) {
        runs.push({ name, error: messageOf(error) });
      }
    }
    known = current;
    return { folder: shelf.folder, runs };
  };
}
