import { mean, sum } from "../base/collections.js";

const LEAST_SIZE = 3;
const LEAST_SHARE = 0.1;
// Groups closer than either of these would get much the same cap anyway.
const LEAST_RATIO = 1.6;
const LEAST_DIFFERENCE = 6;

/**
 * Cutting one hump in two explains about 64% of its variance, and 75% if it is flat. A small sample can go beyond that
 * by chance; the allowance for it is set by simulation.
 */
function leastExplained(independent: number): number {
  return Math.min(0.97, 0.75 + 0.5 / Math.sqrt(independent));
}

/**
 * The two groups that these lengths fall into, each sorted, if they clearly do. Lengths are compared on a log scale,
 * where a long tail is no second group. `independent` is how many of them are not mere copies of another.
 */
export function twoClusters(lengths: readonly number[], independent: number): [number[], number[]] | undefined {
  const sorted = lengths.toSorted((a, b) => a - b);
  const logs = sorted.map((length) => Math.log(Math.max(1, length)));
  const total = sum(logs);
  const spread = sum(logs.map((log) => (log - total / logs.length) ** 2));
  const least = Math.max(LEAST_SIZE, LEAST_SHARE * logs.length);
  let best = { cut: 0, distance: 0, explained: 0 };
  let before = 0;
  for (const [cut, log] of logs.entries()) {
    const after = logs.length - cut;
    if (cut >= least && after >= least) {
      const distance = (total - before) / after - before / cut;
      const explained = (cut * after * distance ** 2) / logs.length / spread;
      if (explained > best.explained) best = { cut, distance, explained };
    }
    before += log;
  }
  if (best.explained < leastExplained(independent) || best.distance < Math.log(LEAST_RATIO)) return undefined;
  const [short, long] = [sorted.slice(0, best.cut), sorted.slice(best.cut)];
  return mean(long) - mean(short) >= LEAST_DIFFERENCE ? [short, long] : undefined;
}
