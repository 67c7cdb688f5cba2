import { messageOf } from "../../base/errors.js";
import { isBeingPlayed } from "../../store/lock.js";
import { withRunFile } from "../../store/run-file.js";
import { type Summary, summarize } from "../../summary/summary.js";
import type { RunFolder } from "./run-folder.js";

export interface ReadableRun {
  name: string;
  createdAt: string;
  summary: Summary;
  isLive: boolean;
}

type ListedRun = ReadableRun | { name: string; error: string };

export interface Listing {
  folder: string;
  runs: ListedRun[];
}

/** Lists a folder's runs. A file is read again only when it has changed. */
export function listerOf(runFolder: RunFolder): () => Promise<Listing> {
  let known = new Map<string, { stamp: string; run: ListedRun }>();
  return async () => {
    const current: typeof known = new Map();
    const runs: ListedRun[] = [];
    for (const name of runFolder.names()) {
      try {
        const isLive = isBeingPlayed(runFolder.pathOf(name));
        const stamp = runFolder.stampOf(name) + isLive;
        const earlier = known.get(name);
        const run =
          earlier?.stamp === stamp
            ? earlier.run
            : await withRunFile(runFolder.pathOf(name), "read", (file) => ({
                name,
                createdAt: file.header().createdAt,
                summary: summarize(file),
                isLive,
              }));
        current.set(name, { stamp, run });
        runs.push(run);
      } catch (error) {
        runs.push({ name, error: messageOf(error) });
      }
    }
    known = current;
    return { folder: runFolder.folder, runs };
  };
}
