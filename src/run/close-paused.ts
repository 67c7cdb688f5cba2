import { InputError } from "../base/errors.js";
import { withRunFile } from "../store/run-file.js";
import { type Summary, summarize } from "../summary/summary.js";

/** Gives up on paused episodes (all of them, unless some are named): each is failed for good, with the note. */
export function closePaused(path: string, handOff: string, episodes?: readonly string[]): Promise<Summary> {
  // An unset shell variable must not fail episodes for good.
  if (!handOff.trim()) throw new InputError({ field: "close", problem: "is empty", fix: "Write the hand-off note." });
  return withRunFile(path, "play", (file) => {
    const paused = new Set<string>();
    for (const { id, status } of file.outlines()) if (status === "paused") paused.add(id);
    const chosen = episodes?.map((name) => file.find(name).id) ?? [...paused];
    const other = chosen.find((id) => !paused.has(id));
    if (other || chosen.length === 0) {
      const problem = other ? `episode ${other} is not paused` : "has no paused episode";
      throw new InputError({
        file: path,
        problem,
        fix: "Only paused episodes can be closed; `tausim report` lists them.",
      });
    }
    file.atomically(() => {
      for (const id of chosen) {
        const record = file.find(id);
        file.save({
          ...record,
          status: "failed",
          stop: { ...record.stop, outcome: "failed", decidedBy: "caller", handOff },
        });
      }
    });
    return summarize(file);
  });
}
