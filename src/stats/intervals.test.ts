import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Random, seededRandom } from "../base/random.js";
import { differenceInterval, type Interval, meanInterval, wilson } from "./intervals.js";
import { passAtK, passHatK } from "./pass-rates.js";

const near = (low: number, high: number) => [expect.closeTo(low, 4), expect.closeTo(high, 4)];
const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe("intervals", () => {
  it("gives Wilson's bounds", () => {
    expect(wilson(81, 263)).toEqual(near(0.2553, 0.3662));
    expect(wilson(0, 20)).toEqual([0, expect.closeTo(0.1611, 4)]);
    expect(wilson(20, 20)).toEqual([expect.closeTo(0.8389, 4), 1]);
  });

  it("allows anything when there is no data", () => {
    expect([wilson(0, 0), meanInterval([]), differenceInterval([])]).toEqual([
      [0, 1],
      [0, 1],
      [-1, 1],
    ]);
  });

  it("keeps a width when every task has the same value", () => {
    expect(meanInterval(Array(50).fill(0))).toEqual(near(0, 0.0869));
    expect(meanInterval(Array(50).fill(1))).toEqual(near(0.9131, 1));
    expect(differenceInterval(Array(50).fill(0))).toEqual(near(-0.0551, 0.0551));
  });

  it.each([
    [3, 2.7764],
    [4, 2.5706],
    [9, 2.2281],
    [29, 2.0423],
    [119, 1.9799],
  ])("uses Student's quantile for %i tasks", (tasks, quantile) => {
    // With the two imagined tasks there are tasks + 1 degrees of freedom, and the squares sum to 2.
    const standardError = Math.sqrt(2 / (tasks + 1) / (tasks + 2));
    expect(differenceInterval(Array(tasks).fill(0))[1] / standardError).toBeCloseTo(quantile, 4);
  });

  it("holds the sample's mean and stays within the bounds", () => {
    const samples = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1, maxLength: 60 });
    fc.assert(
      fc.property(samples, (values) => {
        const [low, high] = meanInterval(values);
        return low >= 0 && low <= mean(values) && mean(values) <= high && high <= 1 && low < high;
      }),
      { seed: 1 },
    );
  });
});

const TASKS = 50;
const TRIALS = 8;
const KS = [1, 2, 4, 8];
const RUNS = Number(process.env.TAUSIM_TEST_COVERAGE_RUNS ?? 400);

/** A population of tasks, as 100 equally likely chances of passing a trial. */
const population = (chance: (rank: number) => number) => Array.from({ length: 100 }, (_, rank) => chance(rank));

const MIXES = {
  "every task 1%": population(() => 0.01),
  "every task 50%": population(() => 0.5),
  "every task 99%": population(() => 0.99),
  "spread evenly": population((rank) => (rank + 0.5) / 100),
  "mostly hard": population((rank) => (rank / 100) ** 6),
  "mostly easy": population((rank) => 1 - (rank / 100) ** 6),
  "3% always pass, the rest never": population((rank) => Number(rank < 3)),
  "half always pass, half never": population((rank) => Number(rank < 50)),
  "3% never pass, the rest always": population((rank) => Number(rank >= 3)),
};

const CHANGES = {
  "no change": (chance: number) => chance,
  "a fifth of failures fixed": (chance: number) => chance + (1 - chance) / 5,
  "easy and hard swapped": (chance: number) => 1 - chance,
  "4% of tasks broken": (chance: number, rank: number) => (rank % 25 === 24 ? 0 : chance),
};

function passes(random: Random, chance: number): number {
  let count = 0;
  for (let trial = 0; trial < TRIALS; trial++) if (random.next() < chance) count++;
  return count;
}

function simulate<T>(seed: string, task: (random: Random) => T): T[][] {
  const random = seededRandom(seed);
  return Array.from({ length: RUNS }, () => Array.from({ length: TASKS }, () => task(random)));
}

const coverage = (intervals: readonly Interval[], truth: number) =>
  mean(intervals.map(([low, high]) => Number(low <= truth && truth <= high)));

const range = (shares: readonly number[]) =>
  [Math.min(...shares), Math.max(...shares)].map((share) => `${(100 * share).toFixed(1)}%`).join(" to ");

// Three standard errors allow for the noise of the simulation itself.
const LEAST_COVERAGE = 0.95 - 3 * Math.sqrt((0.95 * 0.05) / RUNS);

describe.each(Object.entries(MIXES))("coverage at 50 tasks, %s", (mix, chances) => {
  it("holds for pass^k and pass@k", async ({ annotate }) => {
    const runs = simulate(mix, (random) => passes(random, random.pick(chances)));
    const covered = (estimate: typeof passHatK, k: number, truth: (chance: number) => number) =>
      coverage(
        runs.map((run) => meanInterval(run.map((c) => estimate(TRIALS, c, k)))),
        mean(chances.map(truth)),
      );
    const hat = KS.map((k) => covered(passHatK, k, (chance) => chance ** k));
    const at = KS.map((k) => covered(passAtK, k, (chance) => 1 - (1 - chance) ** k));
    await annotate(`pass^k ${range(hat)}, pass@k ${range(at)}`);
    expect(Math.min(...hat, ...at)).toBeGreaterThan(LEAST_COVERAGE);
  });

  it("holds for paired differences", async ({ annotate }) => {
    const shares = Object.entries(CHANGES).flatMap(([name, change]) => {
      const pairs = chances.map((before, rank) => ({ before, after: change(before, rank) }));
      const runs = simulate(mix + name, (random) => {
        const { before, after } = random.pick(pairs);
        return { before: passes(random, before), after: passes(random, after) };
      });
      return KS.map((k) =>
        coverage(
          runs.map((run) =>
            differenceInterval(
              run.map(({ before, after }) => passHatK(TRIALS, after, k) - passHatK(TRIALS, before, k)),
            ),
          ),
          mean(pairs.map(({ before, after }) => after ** k - before ** k)),
        ),
      );
    });
    await annotate(`differences ${range(shares)}`);
    expect(Math.min(...shares)).toBeGreaterThan(LEAST_COVERAGE);
  });
});
