import { mean, sum } from "../base/collections.js";
import { differenceInterval, excludesZero, type Interval } from "./intervals.js";

/** A value in [0, 1] for each task, by its id. */
export type Scores = ReadonlyMap<string, number>;

/** How an entry stands to the best of its group, over the tasks that both have. */
export interface Standing {
  isBest: boolean;
  sharedTasks: number;
  /** Its mean minus the best's. */
  difference: number;
  /** The intervals of all groups hold together 95% of the time. */
  interval: Interval;
  exceedsNoise: boolean;
}

/** Each task counts relative to how the group did on it, so that an entry gains nothing by having only easy ones. */
function bestOf(group: readonly Scores[]): Scores | undefined {
  const usual = (task: string) => mean(group.flatMap((scores) => scores.get(task) ?? []));
  const leads = group.map((scores) => mean([...scores].map(([task, value]) => value - usual(task))));
  return group[leads.indexOf(Math.max(...leads))];
}

/**
 * The standing of each entry that shares a task with the best of its group. The data choose the best, so any pair might
 * have been the one compared, and the correction is for every pair of every group.
 */
export function standings(groups: readonly (readonly Scores[])[]): { of: Map<Scores, Standing>; comparisons: number } {
  const contests = groups.map((group) => group.filter(({ size }) => size > 0)).filter(({ length }) => length > 1);
  const comparisons = sum(contests.map(({ length }) => (length * (length - 1)) / 2));
  const of = new Map<Scores, Standing>();
  for (const group of contests) {
    const best = bestOf(group);
    for (const scores of group) {
      const differences = [...scores].flatMap(([task, value]) => {
        const theirs = best?.get(task);
        return theirs === undefined ? [] : value - theirs;
      });
      if (differences.length === 0) continue;
      const isBest = scores === best;
      const interval: Interval = isBest ? [0, 0] : differenceInterval(differences, comparisons);
      const [sharedTasks, difference] = [differences.length, mean(differences)];
      of.set(scores, { isBest, sharedTasks, difference, interval, exceedsNoise: excludesZero(interval) });
    }
  }
  return { of, comparisons };
}
