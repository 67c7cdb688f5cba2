import { mean } from "../base/collections.js";
import { criticalValue } from "./intervals.js";
import type { TaskTally } from "./metrics.js";

export interface Power {
  /** How often a difference must be found to count as detected. */
  chance: number;
  /** The smallest true difference in pass^1 that runs of this size detect. Null when they are too small for any. */
  detectable: number | null;
  /** Sizes of run that detect a smaller one. */
  needed: { difference: number; trials: number; tasks: number }[];
}

type Tally = Pick<TaskTally, "graded" | "passed">;

/** What makes a task's difference vary, apart from the difference sought. Both are mean squares. */
interface Noise {
  /** Tasks that truly suit one run or the other, and cancel out. More trials do not lessen it. */
  ofTasks: number;
  /** The luck of one trial in each run. */
  ofTrials: number;
}

const CHANCE = 0.8;
/** The normal quantile at `CHANCE`. */
const Z = 0.841621;
const USUAL_DIFFERENCES = [0.2, 0.1, 0.05, 0.02, 0.01];
const STEPS = 1000;

const rate = ({ passed, graded }: Tally) => passed / graded;
/** The variance of a task's rate, estimated without bias. One trial shows none, so its luck counts as the task's. */
const luck = (tally: Tally) => (tally.graded > 1 ? (rate(tally) * (1 - rate(tally))) / (tally.graded - 1) : 0);

/** Whether `differenceInterval` would leave out 0 often enough, by the normal approximation. */
function detects({ ofTasks, ofTrials }: Noise, difference: number, tasks: number, trials: number): boolean {
  // At worst the difference comes from tasks that change outright, whose mean square is the difference itself.
  const square = Math.min(1, ofTasks + difference + ofTrials / trials);
  // The interval adds two imagined tasks.
  const n = tasks + 2;
  const variance = (tasks * square + 2 - (tasks * difference) ** 2 / n) / (n - 1);
  const threshold = (criticalValue(n - 1) * Math.sqrt(variance / n) * n) / tasks;
  return difference - Z * Math.sqrt((square - difference ** 2) / tasks) > threshold;
}

/** The least whole number that is enough, given that every greater one is too. */
function least(isEnough: (count: number) => boolean): number {
  let [low, high] = [0, 1];
  while (!isEnough(high)) [low, high] = [high, high * 2];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (isEnough(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** What two runs' tallies on the same tasks say of the differences that such runs can show. */
export function powerOf(pairs: readonly { a: Tally; b: Tally }[], toDetect?: number): Power {
  const trials = pairs.reduce((fewest, { a, b }) => Math.min(fewest, a.graded, b.graded), Number.POSITIVE_INFINITY);
  const differences = pairs.map(({ a, b }) => rate(b) - rate(a));
  const ofLuck = mean(pairs.map(({ a, b }) => luck(a) + luck(b)));
  const square = mean(differences.map((value) => value ** 2));
  // The runs' own difference is no noise. Part of what they show is chance, and taking that out too would promise too much.
  const shown = Math.max(0, Math.abs(mean(differences)) - Math.sqrt(square / pairs.length));
  const noise = {
    ofTasks: Math.max(0, square - ofLuck - shown),
    ofTrials: ofLuck * trials,
  };
  const steps = least((step) => step > STEPS || detects(noise, step / STEPS, pairs.length, trials));
  const detectable = steps > STEPS ? null : steps / STEPS;
  const smaller = USUAL_DIFFERENCES.filter((difference) => difference < (detectable ?? 1)).slice(0, 3);
  const needed = (toDetect === undefined ? smaller : [toDetect]).flatMap((difference) =>
    (trials > 1 ? [trials, trials * 2, trials * 4] : [1]).map((each) => ({
      difference,
      trials: each,
      tasks: least((tasks) => detects(noise, difference, tasks, each)),
    })),
  );
  return { chance: CHANCE, detectable, needed };
}
