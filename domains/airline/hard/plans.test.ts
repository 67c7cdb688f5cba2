import { expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { compose } from "../../common/hard/compose.js";
import { sum } from "../../common/sum.js";
import { times } from "./draws.js";
import { kit } from "./index.js";
import { bestPackings, packedByHand } from "./packing.js";
import { bestAwards } from "./parts/awards.js";
import { bestTours } from "./parts/tour.js";
import { RANKED, supposeItTakesSearch } from "./plans.js";

const SEEDS = times(12, (at) => at + 1);

/** Every way to give each slot a number below `options`. */
const everyPlan = (slots: number, options: number) =>
  times(options ** slots, (code) => times(slots, (slot) => Math.floor(code / options ** slot) % options));
const top = (worths: Iterable<number>) => [...worths].sort((a, b) => b - a).slice(0, RANKED);
const worthsOf = (ranked: readonly { worth: number }[]) => ranked.map(({ worth }) => worth);

test.each(SEEDS)("the best packings are those that trying everything finds (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const things = times(6, () => ({ size: random.int(5, 30), worth: random.int(10, 90) }));
  const [rooms, most] = [times(3, () => random.int(15, 45)), random.int(1, 3)];
  const sets = new Map<string, { worth: number; ways: number }>();
  for (const plan of everyPlan(things.length, rooms.length + 1)) {
    const loads = rooms.map((_, bin) => things.filter((_, at) => plan[at] === bin));
    if (loads.some((load, bin) => load.length > most || sum(load.map(({ size }) => size)) > rooms[bin]!)) continue;
    const key = plan.map((bin) => bin < rooms.length).join();
    sets.set(key, { worth: sum(worthsOf(loads.flat())), ways: (sets.get(key)?.ways ?? 0) + 1 });
  }
  const ranked = bestPackings({ things, rooms, most });
  expect(worthsOf(ranked)).toEqual(top(worthsOf([...sets.values()])));
  expect([...sets.values()]).toContainEqual({ worth: ranked[0]!.worth, ways: ranked[0]!.ways(Infinity).length });
});

test.each(SEEDS)("the best awards are those that trying everything finds (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const award = () => ({ id: "", miles: random.int(1, 40), cash: random.int(1, 40), value: random.int(10, 90) });
  const shelves = times(4, () => times(3, award));
  const worths = everyPlan(4, 4)
    .map((plan) => plan.flatMap((option, shelf) => shelves[shelf]![option] ?? []))
    .filter((set) => sum(set.map(({ miles }) => miles)) <= 60 && sum(set.map(({ cash }) => cash)) <= 50)
    .map((set) => sum(set.map(({ value }) => value)));
  expect(worthsOf(bestAwards(shelves, { miles: 60, cash: 50 }))).toEqual(top(worths));
});

test.each(SEEDS)("the best tours are those that trying everything finds (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const stays = times(3, (at) => ({ city: String(at), nights: random.int(1, 3) }));
  // The last city is home. Nothing flies where the fare is under 60.
  const fares = times(4, () => times(4, () => times(10, () => random.int(40, 300))));
  const offers = (origin: string, destination: string, day: number) =>
    [fares[Number(origin)]![Number(destination)]![day] ?? 0]
      .filter((price) => price >= 60)
      .map((price) => ({ journey: [], price }));
  const orders = everyPlan(3, 3).filter((order) => new Set(order).size === 3);
  const worths = orders.flatMap((order) =>
    everyPlan(3, 2).flatMap((extra) =>
      times(10, (start) => {
        const nights = order.map((at) => stays[at]!.nights + extra[at]!);
        const cities = [3, ...order, 3].map(String);
        const hops = times(4, (at) => offers(cities[at]!, cities[at + 1]!, start + sum(nights.slice(0, at))));
        return -sum(hops.map(([offer]) => offer?.price ?? Infinity));
      }),
    ),
  );
  expect(worthsOf(bestTours(offers, "3", stays))).toEqual(top(worths.filter(Number.isFinite)));
});

test("planning by hand makes a swap that helps, and misses one thing giving way to three", () => {
  const packing = (room: number, ...things: [size: number, worth: number][]) => ({
    things: things.map(([size, worth]) => ({ size, worth })),
    rooms: [room],
    most: 9,
  });
  expect(packedByHand(packing(10, [8, 9], [6, 6], [4, 5], [3, 4]))).toBe(11);
  const trap = packing(12, [9, 12], [4, 5], [4, 5], [4, 5], [1, 1], [1, 1]);
  expect([packedByHand(trap), bestPackings(trap)[0]!.worth]).toEqual([14, 15]);
});

test.each<[number[], number, string]>([
  [[100, 100, 99, 98], 90, "one plan is best"],
  [[100, 99, 98, 80], 90, "several plans are close"],
  [[100, 99, 98, 97], 100, "planning by hand misses"],
])("plans worth %j, and %i by hand, make no task", (worths, byHand, reason) => {
  const ranked = worths.map((worth) => ({ worth }));
  expect(() => supposeItTakesSearch(ranked, () => byHand)).toThrow(reason);
});

test("a task of level 3 has a plan to search for, a higher one has two, and a lower one has none", () => {
  const searches = ["book-trips", "book-tour", "pack-cases", "choose-awards"];
  for (const { task } of compose(kit, { random: seededRandom(5), count: 11 }).composed) {
    const { difficulty, parts } = task.metadata as { difficulty: number; parts: string[] };
    const wanted = [0, 0, 1, 2, 2][difficulty - 1]!;
    expect(Math.min(parts.filter((part) => searches.includes(part)).length, wanted || 1)).toBe(wanted);
  }
});
