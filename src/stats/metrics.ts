import { mean } from "../base/collections.js";
import { type Interval, meanInterval, wilson } from "./intervals.js";
import { passAtK, passHatK } from "./pass-rates.js";

/** How one task's trials came out. */
export interface TaskTally {
  graded: number;
  passed: number;
  /** Trials that are ungraded, lost or not yet played. */
  missing: number;
}

/** A figure for each k, from "1" up. */
export type ByK<T = number> = Record<string, T>;

/** A share of some cases, with its 95% Wilson interval. The rate is null when there are none. */
export interface Rate {
  count: number;
  of: number;
  rate: number | null;
  interval: Interval;
}

export interface Reliability {
  passHatK: ByK;
  passAtK: ByK;
  /** 95% intervals, with the task as the sampling unit. */
  intervals: { passHatK: ByK<Interval>; passAtK: ByK<Interval> };
  /** For an incomplete run: pass^k if every missing trial failed, and if every one passed. */
  bounds?: ByK<[number, number]>;
}

/** Past this, pass^k is noise and costs time on runs of thousands of trials. */
const MAX_K = 100;

/** Trials of one task tend to agree, so where the cases span several tasks, only the tasks count as `independent`. */
export function rateOf(count: number, of: number, independent = of): Rate {
  const rate = of === 0 ? null : count / of;
  return { count, of, rate, interval: wilson(independent === of ? count : (rate ?? 0) * independent, independent) };
}

/** k goes as high as the fewest trials that any task has. */
function byK<T>(trials: readonly number[], maxK: number, figure: (k: number) => T): ByK<T> {
  const lastK = trials.length === 0 ? 0 : trials.reduce((least, n) => Math.min(least, n), Math.min(maxK, MAX_K));
  return Object.fromEntries(Array.from({ length: lastK }, (_, at) => [at + 1, figure(at + 1)]));
}

/** pass^k and pass@k as means over the tasks that have a graded trial, each task with its own number of trials. */
export function reliability(tallies: readonly TaskTally[], maxK: number): Reliability {
  const seen = tallies.filter(({ graded }) => graded > 0);
  const over = <T>(estimate: typeof passHatK, combine: (values: number[]) => T): ByK<T> =>
    byK(
      seen.map(({ graded }) => graded),
      maxK,
      (k) => combine(seen.map(({ graded, passed }) => estimate(graded, passed, k))),
    );
  const figures: Reliability = {
    passHatK: over(passHatK, mean),
    passAtK: over(passAtK, mean),
    intervals: { passHatK: over(passHatK, meanInterval), passAtK: over(passAtK, meanInterval) },
  };
  if (tallies.every(({ missing }) => missing === 0)) return figures;
  const planned = tallies.filter(({ graded, missing }) => graded + missing > 0);
  const supposing = (share: 0 | 1, k: number) =>
    mean(planned.map(({ graded, passed, missing }) => passHatK(graded + missing, passed + share * missing, k)));
  const trials = planned.map(({ graded, missing }) => graded + missing);
  return { ...figures, bounds: byK(trials, maxK, (k) => [supposing(0, k), supposing(1, k)]) };
}
