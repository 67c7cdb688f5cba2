import { describe, expect, it } from "vitest";
import { type Random, seededRandom } from "../base/random.js";
import { twoClusters } from "./clusters.js";

type Shape = (random: Random) => number;

const normal: Shape = ({ next }) => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());

/** How often two clusters are found among `size` lengths, each of which comes `copies` times. */
function alarmRate(shape: Shape, size: number, copies = 1): number {
  const random = seededRandom(size, copies);
  const samples = Array.from({ length: 400 }, () =>
    Array.from({ length: size }, () => Array(copies).fill(Math.max(2, 2 * Math.round(shape(random) / 2)))).flat(),
  );
  return samples.filter((lengths) => twoClusters(lengths, size)).length / samples.length;
}

describe("twoClusters", () => {
  it("returns both groups", () => {
    expect(twoClusters([40, 10, 44, 12, 10, 42, 12, 40], 8)).toEqual([
      [10, 10, 12, 12],
      [40, 40, 42, 44],
    ]);
  });

  it.each<[string, number[]]>([
    ["no lengths", []],
    ["equal lengths", Array(20).fill(12)],
    ["a stray long conversation", [...Array(20).fill(12), 90]],
    ["groups that are close in proportion", [...Array(10).fill(40), ...Array(10).fill(50)]],
    ["groups that are one exchange apart", [...Array(10).fill(3), ...Array(10).fill(5)]],
  ])("finds none in %s", (_, lengths) => {
    expect(twoClusters(lengths, lengths.length)).toBeUndefined();
  });

  it.each<[string, Shape, number]>([
    ["a bell", (random) => 24 + 6 * normal(random), 0.05],
    ["a long tail", (random) => 20 * Math.exp(0.8 * normal(random)), 0.05],
    ["a steady decline", ({ next }) => 6 - 15 * Math.log(1 - next()), 0.05],
    ["a flat spread", ({ next }) => 6 + 54 * next(), 0.1],
  ])("seldom finds them in %s, however small or repetitive the sample", (_, shape, most) => {
    const rates = [6, 12, 20, 100].flatMap((size) => [alarmRate(shape, size), alarmRate(shape, size, 4)]);
    expect(Math.max(...rates)).toBeLessThanOrEqual(most);
  });

  it("finds lengths near 12 and near 40 in 20 conversations", () => {
    const mixed: Shape = (random) => (random.next() < 0.5 ? 12 + 2 * normal(random) : 40 + 5 * normal(random));
    expect(alarmRate(mixed, 20)).toBeGreaterThan(0.95);
  });
});
