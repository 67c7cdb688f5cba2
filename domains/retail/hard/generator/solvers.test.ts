import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../../src/base/random.js";
import { theLeast } from "../../../common/hard/part.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import { sum } from "../../../common/sum.js";
import { type Account, type Coupon, type Line, type Order, subtotalOf } from "./account.js";
import { type Item, stacksOf, totalFor } from "./checkout.js";
import { Knapsack } from "./knapsack.js";
import { lateness } from "./parts/audits.js";
import { protectionFor } from "./parts/claims.js";
import { lossOn } from "./parts/unshipped.js";
import { rightPoints, rightPrice, rightShipping } from "./pricing.js";
import { sendBack } from "./returning.js";
import { Splits } from "./splitting.js";

/** Values by rule, and by tier where it matters. */
const VALUES: Record<string, number | Record<string, number>> = {
  "member discount": { Harbor: 5, Summit: 10 },
  "earning rate": 3,
  "waiver minimum": 150,
  "base postage": 8,
  "bulky surcharge": 6.5,
  "transit time": 4,
  "grace period": 1,
  "delay rate": { Harbor: 1, Summit: 2.5 },
  "restocking fee": 15,
  "label fee": 7.25,
  "yearly allowance": 2,
  "basket threshold": 120,
  "cancellation fee": 3,
  "protection period": 10,
  "protection ceiling": 20,
};
const reading = {
  look({ name }: { name: string }, { tier }: { tier: string }) {
    const value = VALUES[name]!;
    return typeof value === "number" ? value : value[tier];
  },
} as unknown as Reading;

const line = (itemId: string, price: number, more: Partial<Line> = {}): Line => ({
  itemId,
  name: itemId,
  category: "kitchen",
  bulky: false,
  listPrice: price,
  onSale: false,
  price,
  ...more,
});
const order = (more: Partial<Order> = {}) =>
  ({
    id: "#1",
    status: "delivered",
    placedOn: "2025-06-09",
    deliveredOn: "2025-06-13",
    address: { zone: "East" },
    method: { type: "credit card" },
    lines: [line("pan", 10_090), line("pot", 5990, { bulky: true })],
    discount: 1000,
    shipping: 650,
    credits: [],
    returns: [],
    ...more,
  }) as Order;
const accountOf = (...orders: Order[]) =>
  ({
    tiers: [
      { since: "2024-01-01", tier: "Harbor" },
      { since: "2025-06-10", tier: "Summit" },
    ],
    balance: 0,
    orders,
  }) as unknown as Account;
const account = accountOf();

describe("an order's figures", () => {
  test("take the tier of the day, round half a cent of discount up, and give none on a sale", () => {
    expect(rightPrice(account, order(), line("pan", 10_090), reading)).toBe(9585);
    expect(rightPrice(account, order({ placedOn: "2025-06-10" }), line("pan", 10_090), reading)).toBe(9081);
    expect(rightPrice(account, order(), line("pan", 10_090, { onSale: true }), reading)).toBe(10_090);
  });

  test("waive the postage at the minimum, after the discount, and never the surcharge", () => {
    expect(rightShipping(account, order({ discount: 1080 }), reading)).toBe(650);
    expect(rightShipping(account, order({ discount: 1081 }), reading)).toBe(1450);
  });

  test("drop each item's cents before earning points, and earn none by gift card", () => {
    expect(rightPoints(account, order(), reading)).toBe(477);
    expect(rightPoints(account, order({ method: { id: "", type: "gift card" } }), reading)).toBe(0);
  });

  test.each([
    ["2025-06-14", 0],
    ["2025-06-17", 750],
    ["2025-07-10", 3216],
  ])("owe for a delivery on %s at the rate of that day, up to the cap", (deliveredOn, owed) => {
    expect(lateness(account, order({ deliveredOn }), reading).gap).toBe(owed);
  });

  test("lose the shipping too once packed", () => {
    const losses = (["pending", "packed", "shipped"] as const).map((status) =>
      lossOn(account, order({ status }), reading),
    );
    expect(losses).toEqual([482, 1132, undefined]);
  });

  test("protect a price up to the period's last day, from the net price, up to the ceiling", () => {
    const dented = order({ credits: [{ date: "2025-06-14", reason: "damage", itemId: "pan", amount: 500 }] });
    const owed = (firstDay: string, percentOff: number) =>
      protectionFor(account, dented, dented.lines[0], [{ firstDay, lastDay: "2025-06-25", percentOff }], reading)
        .amount;
    expect([owed("2025-06-19", 10), owed("2025-06-19", 30), owed("2025-06-20", 30)]).toEqual([509, 2000, 0]);
  });
});

test("returns share this year's last free label by age, and lose a discount once", () => {
  const used = ["2024-12-30", "2025-02-01"].map((date) => ({ date, freeLabel: true }));
  const later = order({ credits: [{ date: "2025-06-14", reason: "damage", itemId: "pan", amount: 1000 }] });
  const earlier = order({ id: "#2", placedOn: "2025-06-01", discount: 0, returns: used });
  const both = accountOf(later, earlier);
  const send = (...going: [Order, number, boolean][]) =>
    sendBack(
      both,
      going.map(([from, at, isOpened]) => ({ order: from, line: from.lines[at]!, isOpened })),
      reading,
    ).actions.map(({ arguments: given }) => given);
  // 90.90 less 13.64 for restocking, 7.25 for the label and the discount of 10.00.
  expect(send([later, 0, true], [earlier, 1, false])).toMatchObject([
    { order_id: "#2", refund_amount: 59.9, free_label: true },
    { order_id: "#1", refund_amount: 60.01, free_label: false },
  ]);
  expect(send([later, 1, false])).toMatchObject([{ refund_amount: 52.65, free_label: false }]);
});

const everyChoice = <T>(groups: T[][]): T[][] =>
  groups.reduce<T[][]>((all, group) => all.flatMap((some) => group.map((one) => [...some, one])), [[]]);

describe("the cheapest checkout", () => {
  const coupon = (code: string, off: number, more: Partial<Coupon> = {}): Coupon => ({
    code,
    off,
    category: null,
    minimum: 0,
    stackable: true,
    expiresOn: "2025-07-15",
    used: false,
    ...more,
  });
  const pan = (price: number): Item => ({ itemId: `pan ${price}`, name: "pan", category: "kitchen", price });
  const terms = { threshold: 10_000, discount: 1000, postage: 900, waiverMinimum: 7000 };

  test.each<[string, Coupon[], string[], number]>([
    ["keeps to a minimum", [coupon("A", 15, { minimum: 101 }), coupon("B", 2, { minimum: 100 })], ["B"], 8800],
    [
      "leaves a coupon that would cost the free postage",
      [coupon("A", 18), coupon("B", 7, { minimum: 1 })],
      ["A"],
      7200,
    ],
    ["prefers the basket discount to a small percentage", [coupon("A", 9, { category: "kitchen" })], [], 9000],
    [
      "takes one percentage for a category",
      [12, 14].map((off) => coupon(`P${off}`, off, { category: "kitchen" })),
      ["P14"],
      8600,
    ],
    [
      "uses an unstackable coupon alone",
      [coupon("A", 9, { stackable: false }), coupon("B", 4), coupon("C", 3)],
      ["A"],
      8100,
    ],
    ["keeps to the limit", [coupon("A", 5), coupon("B", 4), coupon("C", 3)], ["A", "B"], 8100],
    ["passes over the spent", [coupon("A", 9, { used: true }), coupon("B", 9, { expiresOn: "2025-07-14" })], [], 9000],
  ])("%s", (_, coupons, codes, total) => {
    const totalWith = (stack: Coupon[]) => totalFor([pan(10_000)], 10_000, stack, terms);
    const best = theLeast(stacksOf(coupons, 2), totalWith);
    expect([best.map(({ code }) => code), totalWith(best)]).toEqual([codes, total]);
  });

  test.each([1, 2, 3])("is split as well as trying every order for each item and coupon, on seed %i", (seed) => {
    const random = seededRandom(seed);
    const items = Array.from({ length: 5 }, () => pan(random.int(2000, 9000)));
    const coupons = ["A", "B", "C"].map((code) =>
      coupon(code, random.int(5, 15), { minimum: random.int(40, 140), category: code === "A" ? "kitchen" : null }),
    );
    const totals = everyChoice([...items.map(() => [0, 1, 2]), ...coupons.map(() => [0, 1, 2, -1])]).map((places) =>
      sum(
        [0, 1, 2].map((order) => {
          const own = items.filter((_, at) => places[at] === order);
          const stack = coupons.filter((_, at) => places[items.length + at] === order);
          if (stack.length > 2) return Infinity;
          return own.length > 0 ? totalFor(own, subtotalOf(own), stack, terms) : 0;
        }),
      ),
    );
    const splits = new Splits(items, stacksOf(coupons, 2), terms);
    expect(splits.cheapest()[0]!.total).toBe(Math.min(...totals));
    expect(totals).toContain(splits.greedyTotal());
  });

  test("shows a tie between two splits, and counts no split twice", () => {
    const totals = (...prices: number[]) =>
      new Splits(prices.map(pan), [[]], terms).cheapest().map(({ total }) => total);
    expect(totals(10_000, 10_100)).toEqual([18_100, 19_100]);
    expect(totals(10_000, 10_100, 500)).toEqual([18_600, 18_600]);
  });
});

describe("a knapsack", () => {
  test.each([1, 2, 3, 4, 5])("ranks selections as trying them all does, on seed %i", (seed) => {
    const random = seededRandom(seed);
    const option = () => ({ cost: random.int(-50, 99), gain: random.int(-50, 99) });
    const groups = Array.from({ length: 5 }, () => Array.from({ length: 4 }, option));
    const costs = everyChoice(groups)
      .filter((options) => sum(options.map(({ gain }) => gain)) >= 100)
      .map((options) => sum(options.map(({ cost }) => cost)));
    const ranked = new Knapsack(groups).ranked(100).map(({ cost }) => cost);
    expect(ranked).toEqual(costs.sort((a, b) => a - b).slice(0, 6));
  });

  const takeOrLeave = (...sizes: number[]) =>
    new Knapsack(sizes.map((size) => [0, size].map((cost) => ({ cost, gain: cost }))));

  test("needs a search only if greed fails and the runners-up are close", () => {
    // The runners-up for 90 go from 94 to 101.
    const knapsack = takeOrLeave(10, 41, 43, 47, 60, 72, 95);
    expect(knapsack.solve(90).best.options.map(({ cost }) => cost)).toEqual([0, 0, 43, 47, 0, 0, 0]);
    expect([90, 94].map((target) => knapsack.needsSearch(target, 20))).toEqual([true, false]);
    expect(knapsack.needsSearch(90, 10)).toBe(false);
  });

  test("refuses a tie", () => {
    expect(() => takeOrLeave(1, 2, 3).solve(3)).toThrow("one selection is best");
  });
});
