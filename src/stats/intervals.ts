/// <reference path="./jstat.d.ts" />
import jStat from "jstat";

/** The low and high ends of a 95% confidence interval. */
export type Interval = [number, number];

const Z = 1.959964;
const Z_SQUARED = Z * Z;

/** How many standard errors a 95% interval reaches on each side. */
export const criticalValue = (degrees: number, comparisons = 1): number =>
  jStat.studentt.inv(1 - 0.025 / comparisons, degrees);

/** Wilson's score interval for a share of independent draws. With no draws, anything is possible. */
export function wilson(successes: number, n: number): Interval {
  if (n === 0) return [0, 1];
  const centre = (successes + Z_SQUARED / 2) / (n + Z_SQUARED);
  const half = (Z * Math.sqrt((successes * (n - successes)) / n + Z_SQUARED / 4)) / (n + Z_SQUARED);
  return [successes === 0 ? 0 : centre - half, successes === n ? 1 : centre + half];
}

/** For the mean of one value in [0, 1] a task, such as each task's pass^k. After Agresti and Coull. */
export function meanInterval(perTaskValues: readonly number[]): Interval {
  return adjustedInterval(perTaskValues, [0, 1], Z_SQUARED / 2);
}

/**
 * For the mean difference between two runs on the same tasks, each in [-1, 1]. After Bonett and Price. As one of several
 * `comparisons` it is widened after Bonferroni, so that all of them hold together.
 */
export function differenceInterval(perTaskDifferences: readonly number[], comparisons = 1): Interval {
  return adjustedInterval(perTaskDifferences, [-1, 1], 1, comparisons);
}

export const excludesZero = ([low, high]: Interval): boolean => low > 0 || high < 0;

/**
 * Student's interval on the sample plus a few imagined tasks at each bound. They stand for the rare tasks that a small
 * sample misses, so equal values still get a width.
 */
function adjustedInterval(
  values: readonly number[],
  [min, max]: Interval,
  imagined: number,
  comparisons = 1,
): Interval {
  if (values.length === 0) return [min, max];
  const n = values.length + 2 * imagined;
  const total = (term: (value: number) => number) =>
    values.reduce((sum, value) => sum + term(value), imagined * (term(min) + term(max)));
  const centre = total((value) => value) / n;
  const variance = total((value) => (value - centre) ** 2) / (n - 1);
  const half = criticalValue(n - 1, comparisons) * Math.sqrt(variance / n);
  return [Math.max(min, centre - half), Math.min(max, centre + half)];
}
