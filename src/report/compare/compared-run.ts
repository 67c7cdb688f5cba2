import type { Task } from "../../env/task.js";
import type { TaskTally } from "../../stats/metrics.js";
import type { RunHeader } from "../../store/header.js";
import type { RunFile } from "../../store/run-file.js";
import { isGraded, type Summary, summarize } from "../../summary/summary.js";

/** All that a comparison or a table needs of a run, so that its file can be closed. */
export interface ComparedRun {
  header: RunHeader;
  summary: Summary;
  tasks: ReadonlyMap<string, Task>;
  /** Of the tasks that have a graded trial. */
  tallies: ReadonlyMap<string, TaskTally>;
  /** Of all graded episodes. */
  steps: number;
}

export function comparedRun(file: RunFile): ComparedRun {
  const tallies = new Map<string, TaskTally>();
  let steps = 0;
  for (const { taskId, status, spent } of file.outlines()) {
    if (!isGraded(status)) continue;
    const { graded = 0, passed = 0 } = tallies.get(taskId) ?? {};
    tallies.set(taskId, { graded: graded + 1, passed: passed + Number(status === "passed"), missing: 0 });
    steps += spent.steps;
  }
  const tasks = new Map(file.tasks().map((task) => [task.id, task]));
  return { header: file.header(), summary: summarize(file), tasks, tallies, steps };
}
