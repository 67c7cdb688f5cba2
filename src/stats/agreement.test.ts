import { expect, it } from "vitest";
import { cohensKappa, krippendorffsAlpha } from "./agreement.js";

/** Two raters' answers, from the counts of a square table. */
const pairsOf = (table: number[][]) =>
  table.flatMap((row, a) => row.flatMap((count, b) => Array.from({ length: count }, () => [`${a}`, `${b}`] as const)));

/** A string for each rater, with a character for each unit. A dot is a unit that the rater skipped. */
const unitsOf = (...raters: string[]) =>
  [...(raters[0] ?? "")].map((_, at) => raters.map((rater) => rater.charAt(at)).filter((label) => label !== "."));

// Kappa is (observed − chance) / (1 − chance), where chance sums the products of the two raters' margins.
// biome-ignore format: a table a line
it.each([
  [[[20, 5], [10, 15]], (0.7 - 0.5) / (1 - 0.5)],
  [[[45, 15], [25, 15]], (0.6 - 0.54) / (1 - 0.54)],
  [[[25, 35], [5, 35]], (0.6 - 0.46) / (1 - 0.46)],
  [[[88, 14, 18], [10, 40, 10], [2, 6, 12]], (0.7 - 0.41) / (1 - 0.41)],
  [[[3, 0], [0, 7]], 1],
  [[[0, 5], [5, 0]], -1],
])("gives Cohen's kappa for %j", (table, kappa) => {
  expect(cohensKappa(pairsOf(table))).toBeCloseTo(kappa, 12);
});

// Alpha is 1 − (n − 1) × unlike coincidences / unlike pairs among all n values.
// These are Krippendorff's own examples, which come to 0.095, 0.692 and 0.743.
it.each([
  // 14 zeros and 6 ones; 4 units disagree.
  [["0100000010", "1110010000"], 1 - (19 * 8) / (2 * 14 * 6)],
  // Values 4, 6, 6, 6 and 2 times; 3 units disagree.
  [["aabbdcccedda", "babbbccceddd"], 1 - (23 * 6) / (24 ** 2 - 128)],
  // The last unit has one label and drops out, which leaves values 9, 13, 10, 5 and 3 times.
  [["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 1 - (39 * 8) / (40 ** 2 - 384)],
])("gives Krippendorff's alpha for %j", (raters, alpha) => {
  expect(krippendorffsAlpha(unitsOf(...raters))).toBeCloseTo(alpha, 12);
});

it("gives no figure where there is nothing to agree about", () => {
  expect([cohensKappa([]), cohensKappa(pairsOf([[9]]))]).toEqual([null, null]);
  expect([krippendorffsAlpha(unitsOf("aa", "aa")), krippendorffsAlpha(unitsOf("a.", ".b"))]).toEqual([null, null]);
});
