import { describe, expect, it } from "vitest";
import { passAtK, passHatK } from "./pass-rates.js";

/** The mean of an estimate over every sequence of n trials that each pass with chance p. */
function expectedValue(estimate: (passes: number) => number, n: number, p: number): number {
  let mean = 0;
  for (let outcome = 0; outcome < 2 ** n; outcome++) {
    const passes = outcome.toString(2).replaceAll("0", "").length;
    mean += p ** passes * (1 - p) ** (n - passes) * estimate(passes);
  }
  return mean;
}

describe("pass rates", () => {
  it("counts the ways to draw k trials", () => {
    expect(passHatK(4, 3, 2)).toBeCloseTo(3 / 6, 12);
    expect(passAtK(4, 1, 2)).toBeCloseTo(3 / 6, 12);
    expect([passHatK(4, 1, 2), passHatK(4, 4, 4), passAtK(4, 0, 3), passAtK(4, 3, 2)]).toEqual([0, 1, 0, 1]);
  });

  it("gives the same figure for both at k = 1", () => {
    expect([passHatK(3, 1, 1), passAtK(3, 1, 1)]).toEqual([1 / 3, 1 / 3]);
  });

  it.each([1, 2, 5, 8])("is unbiased at k = %i", (k) => {
    expect(expectedValue((c) => passHatK(8, c, k), 8, 0.7)).toBeCloseTo(0.7 ** k, 12);
    expect(expectedValue((c) => passAtK(8, c, k), 8, 0.7)).toBeCloseTo(1 - 0.3 ** k, 12);
  });

  it("stays exact where binomial coefficients overflow", () => {
    expect(passHatK(100_000, 99_999, 50_000)).toBeCloseTo(0.5, 9);
    expect(passAtK(100_000, 1, 25_000)).toBeCloseTo(0.25, 9);
  });

  it.each([
    [4, 2, 5],
    [4, 5, 1],
    [4, 2, 0],
    [4, 1.5, 2],
  ])("refuses n = %d, c = %d, k = %d", (n, c, k) => {
    expect(() => passHatK(n, c, k)).toThrow(RangeError);
    expect(() => passAtK(n, c, k)).toThrow(RangeError);
  });
});
