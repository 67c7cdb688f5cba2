import { describe, expect, it } from "vitest";
import { mean, sum } from "../base/collections.js";
import { seededRandom } from "../base/random.js";
import { isBeyondChance } from "./chance.js";
import { type Interval, wilson } from "./intervals.js";
import { poweredRate, type Stratum } from "./prediction-powered.js";

const times = <T>(count: number, value: T): T[] => Array(count).fill(value);
const cases = (hits: number, falseAlarms: number, misses: number, rest: number) => [
  ...times(hits, { predicted: true, actual: true }),
  ...times(falseAlarms, { predicted: true, actual: false }),
  ...times(misses, { predicted: false, actual: true }),
  ...times(rest, { predicted: false, actual: false }),
];
const flagged = (count: number, of: number) => [...times(count, true), ...times(of - count, false)];
const widthOf = ([low, high]: Interval) => high - low;

it.each([
  ["tell nothing", cases(10, 40, 10, 40), flagged(100, 900)],
  ["are always wrong", cases(0, 80, 20, 0), flagged(500, 900)],
  ["flag everything", cases(20, 80, 0, 0), flagged(900, 900)],
  ["flag nothing", cases(0, 0, 20, 80), flagged(0, 900)],
  ["cover only checked cases", cases(20, 0, 0, 80), []],
  ["meet no error", cases(0, 0, 0, 100), flagged(5, 900)],
  ["meet one case", cases(1, 0, 0, 0), flagged(5, 900)],
])("gives the sample's rate and Wilson's interval when predictions %s", (_, checked, unchecked) => {
  const errors = checked.filter(({ actual }) => actual).length;
  const { rate, interval } = poweredRate([{ checked, unchecked }]);
  const expected = [errors / checked.length, ...wilson(errors, checked.length)];
  expect([rate, ...interval]).toEqual(expected.map((value) => expect.closeTo(value, 9)));
});

it("moves an unlucky sample towards what good predictions show, and keeps a width", () => {
  const { rate, interval, effectiveSize } = poweredRate([
    { checked: cases(30, 0, 0, 70), unchecked: flagged(180, 900) },
  ]);
  expect(rate).toBeGreaterThan(0.21);
  expect(rate).toBeLessThan(0.23);
  expect(effectiveSize).toBeGreaterThan(300);
  expect(widthOf(interval)).toBeGreaterThan(widthOf(wilson(210, 1000)));
});

it("tells a chosen sample from an unlucky one", () => {
  expect([0, 3, 10, 18, 25, 100].map((seen) => isBeyondChance(seen, 10, 100))).toEqual([
    true,
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(isBeyondChance(0, 0, 0)).toBe(false);
});

const RUNS = Number(process.env.TAUSIM_TEST_COVERAGE_RUNS ?? 150);

type Part = [size: number, read: number, rate: number];
const DESIGNS: [string, Part[]][] = [
  ["20%, 100 of 1,000", [[1000, 100, 0.2]]],
  ["20%, 20 of 1,000", [[1000, 20, 0.2]]],
  ["50%, 100 of 200", [[200, 100, 0.5]]],
  ["5%, 200 of 1,000", [[1000, 200, 0.05]]],
  ["1%, 100 of 1,000", [[1000, 100, 0.01]]],
  [
    "50 of 200 at 50%, 50 of 800 at 10%",
    [
      [200, 50, 0.5],
      [800, 50, 0.1],
    ],
  ],
  [
    "three runs at 5%, 20% and 40%",
    [
      [200, 20, 0.05],
      [300, 30, 0.2],
      [500, 50, 0.4],
    ],
  ],
  ["50 tasks from 0 to 40%, 2 of 8 each", Array.from({ length: 50 }, (_, at): Part => [8, 2, (0.4 * at) / 49])],
];
/** The chances of flagging a conversation with an error, and one without. */
const REVIEWERS = { good: [0.9, 0.02], partial: [0.5, 0.01], random: [0.3, 0.3] } as const;

function simulate(design: Part[], [recall, falseAlarms]: readonly [number, number]) {
  const random = seededRandom("powered", JSON.stringify(design), recall);
  const population = sum(design.map(([size]) => size));
  const truth = sum(design.map(([size, , rate]) => size * rate)) / population;
  const runs = Array.from({ length: RUNS }, () => {
    const strata = design.map(([size, read, rate]): Stratum => {
      const draw = () => {
        const actual = random.next() < rate;
        return { actual, predicted: random.next() < (actual ? recall : falseAlarms) };
      };
      return { checked: times(read, 0).map(draw), unchecked: times(size - read, 0).map(() => draw().predicted) };
    });
    const blind = strata.map(({ checked, unchecked }) => ({
      checked: checked.map(({ actual }) => ({ actual, predicted: false })),
      unchecked,
    }));
    return { combined: poweredRate(strata), alone: poweredRate(blind) };
  });
  const figures = (side: "combined" | "alone") => ({
    coverage: mean(runs.map(({ [side]: { interval } }) => Number(interval[0] <= truth && truth <= interval[1]))),
    width: mean(runs.map((run) => widthOf(run[side].interval))),
    bias: mean(runs.map((run) => run[side].rate - truth)),
    error: Math.sqrt(mean(runs.map((run) => (run[side].rate - truth) ** 2))),
  });
  return { combined: figures("combined"), alone: figures("alone") };
}

describe.each(DESIGNS)("simulated: %s", (name, design) => {
  it.for(Object.entries(REVIEWERS))(
    "holds the true rate with a %s reviewer",
    async ([kind, reviewer], { annotate }) => {
      const { combined, alone } = simulate(design, reviewer);
      const points = (share: number) => (100 * share).toFixed(2);
      const both = (figure: keyof typeof alone) =>
        `${figure} ${points(combined[figure])} (${points(alone[figure])} alone)`;
      await annotate(`${name}, ${kind}: ${[both("coverage"), both("width"), both("bias"), both("error")].join(", ")}`);
      // Wilson's interval itself falls short of 95% at some rates, so it sets the mark there.
      expect(combined.coverage).toBeGreaterThan(Math.min(0.94, alone.coverage) - 3 * Math.sqrt((0.95 * 0.05) / RUNS));
      expect(Math.abs(combined.bias)).toBeLessThan((4 * combined.error) / Math.sqrt(RUNS));
      expect(combined.error / alone.error).toBeLessThan(1.03);
      const isAmple = kind === "good" && !/^(1%|20%, 20 )/.test(name);
      expect(combined.width / alone.width).toBeLessThan(isAmple ? 0.9 : 1.005);
    },
  );
});
