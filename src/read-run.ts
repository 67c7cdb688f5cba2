import { type LabelEntry, readLabels } from "./annotate/labels.js";
import type { Task } from "./env/task.js";
import type { EpisodeRecord } from "./grade/verdict.js";
import { withRunFile } from "./store/run-file.js";
import { type Summary, summarize } from "./summary/summary.js";

export interface StoredRun {
  summary: Summary;
  tasks: Task[];
  /** In the order of their tasks, then by trial. Each is a line of `tausim export --format jsonl`. */
  episodes: EpisodeRecord[];
  labels: LabelEntry[];
}

/**
 * Reads a whole run file into plain values. The file is not changed, and the run may still be going on.
 *
 * @example
 * const { episodes } = await readRun("run.sqlite");
 * console.log(episodes.filter(({ status }) => status === "failed").map(({ failure }) => failure?.kind));
 */
export function readRun(path: string): Promise<StoredRun> {
  return withRunFile(path, "read", (file) => {
    // One snapshot, so that the summary counts exactly these episodes. Closing the file ends it.
    file.execute("BEGIN");
    return { summary: summarize(file), tasks: file.tasks(), episodes: [...file.records()], labels: readLabels(file) };
  });
}
