import { groupBy } from "../base/collections.js";
import type { Task } from "../env/task.js";
import type { TaskTally } from "../stats/metrics.js";

export interface Family {
  /** Null for the tasks that name none. */
  family: string | null;
  tallies: TaskTally[];
}

/** The tallies of the tasks that have a graded trial, by family. */
export function familiesOf(tasks: Iterable<Task>, tallies: ReadonlyMap<string, TaskTally>): Family[] {
  const graded = [...tasks].flatMap(({ id, family = null }) => {
    const tally = tallies.get(id);
    return tally?.graded ? [{ family, tally }] : [];
  });
  return groupBy(graded, ({ family }) => family).map((members) => ({
    family: members[0].family,
    tallies: members.map(({ tally }) => tally),
  }));
}
