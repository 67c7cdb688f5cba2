import { expect, test } from "vitest";
import { wilson } from "./intervals.js";
import { rateOf, reliability } from "./metrics.js";

test("each task uses its own number of trials, and k stops at the fewest", () => {
  const { passHatK, passAtK, bounds } = reliability(
    [
      { graded: 4, passed: 2, missing: 0 },
      { graded: 2, passed: 2, missing: 0 },
    ],
    4,
  );
  expect(passHatK).toEqual({ 1: 0.75, 2: expect.closeTo((1 / 6 + 1) / 2) });
  expect(passAtK).toEqual({ 1: 0.75, 2: expect.closeTo((5 / 6 + 1) / 2) });
  expect(bounds).toBeUndefined();
});

test("missing trials are left out, and bound the figure", () => {
  const { passHatK, bounds } = reliability(
    [
      { graded: 1, passed: 1, missing: 1 },
      { graded: 0, passed: 0, missing: 2 },
    ],
    2,
  );
  expect(passHatK).toEqual({ 1: 1 });
  expect(bounds).toEqual({ 1: [0.25, 1], 2: [0, 1] });
});

test("repeating the same tasks does not narrow a rate's interval", () => {
  expect(rateOf(50, 100, 10).interval).toEqual(wilson(5, 10));
});
