import { describe, expect, it } from "vitest";
import { mean } from "../base/collections.js";
import { type Random, seededRandom } from "../base/random.js";
import { differenceInterval, excludesZero } from "./intervals.js";
import { powerOf } from "./power.js";

const RUNS = Number(process.env.TAUSIM_TEST_COVERAGE_RUNS ?? 150);
const NOISE = 3 * Math.sqrt((0.8 * 0.2) / RUNS);

/** Draws a task: its chances of passing a trial in two runs whose pass^1 truly differs by `difference`. */
type Population = (random: Random, difference: number) => [number, number];

const fixedOutright = (random: Random, chance: number, share: number) => (random.next() < share ? 1 : chance);

const POPULATIONS: Record<string, Population> = {
  "steady tasks, some fixed": (random, difference) => {
    const chance = Number(random.next() < 0.5);
    return [chance, fixedOutright(random, chance, 2 * difference)];
  },
  "tasks of every ease, some fixed": (random, difference) => {
    const chance = random.next();
    return [chance, fixedOutright(random, chance, 2 * difference)];
  },
  "tasks of every ease, all a little better": (random, difference) => {
    const chance = random.next();
    return [chance, chance + (1 - chance) * 2 * difference];
  },
  "each run with strengths of its own": (random, difference) => [
    Number(random.next() < 0.4),
    Number(random.next() < 0.4 + difference),
  ],
};

function played(random: Random, population: Population, difference: number, tasks: number, trials: number) {
  const tally = (chance: number) => {
    let passed = 0;
    for (let trial = 0; trial < trials; trial++) if (random.next() < chance) passed++;
    return { graded: trials, passed };
  };
  return Array.from({ length: tasks }, () => {
    const [a, b] = population(random, difference);
    return { a: tally(a), b: tally(b) };
  });
}

const isDetected = (pairs: ReturnType<typeof played>) =>
  excludesZero(differenceInterval(pairs.map(({ a, b }) => (b.passed - a.passed) / a.graded)));

describe.each(Object.entries(POPULATIONS))("%s", (name, population) => {
  it.for([1, 4])("finds what two equal runs of %i trials promise", async (trials, { annotate }) => {
    const random = seededRandom(name, trials);
    const outcomes = Array.from({ length: RUNS }, () => {
      const { detectable, needed } = powerOf(played(random, population, 0, 50, trials), 0.1);
      const size = needed.at(-1) ?? { tasks: 0, trials };
      return {
        detectable: detectable ?? 1,
        foundAsItIs: Number(isDetected(played(random, population, detectable ?? 1, 50, trials))),
        tasks: size.tasks,
        foundAsAdvised: Number(isDetected(played(random, population, 0.1, size.tasks, size.trials))),
      };
    });
    const figures = ["detectable", "foundAsItIs", "tasks", "foundAsAdvised"] as const;
    const means = figures.map((figure) => mean(outcomes.map((outcome) => outcome[figure])));
    await annotate(figures.map((figure, at) => `${figure} ${means[at]?.toFixed(3)}`).join(", "));
    for (const found of [means[1], means[3]]) {
      expect(found).toBeGreaterThan(0.8 - NOISE);
      // Where the worst case holds, the figures must not be needlessly large either.
      if (name.startsWith("steady")) expect(found).toBeLessThan(0.9 + NOISE);
    }
  });
});

it("advises more trials only where trials vary", () => {
  const pairs = (passed: number) => Array(50).fill({ a: { graded: 4, passed }, b: { graded: 4, passed } });
  const tasks = (passed: number) => powerOf(pairs(passed), 0.05).needed.map((size) => size.tasks);
  expect(new Set(tasks(4)).size).toBe(1);
  const [now = 0, doubled = 0, fourfold = 0] = tasks(2);
  expect([now > doubled, doubled > fourfold]).toEqual([true, true]);
});

it("says when runs are too small to detect anything", () => {
  const power = powerOf([{ a: { graded: 1, passed: 0 }, b: { graded: 1, passed: 1 } }]);
  expect(power).toMatchObject({ detectable: null, needed: [{ difference: 0.2, trials: 1 }, {}, {}] });
});
