import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { Unsuitable } from "../../common/hard/part.js";
import type { Rule } from "../../common/hard/rule.js";
import { Rulebook } from "../../common/hard/rulebook.js";
import { type Charge, caseOf, type Line } from "./account.js";
import { newCaller } from "./caller.js";
import { PASS_DAYS, PLANS, ZONES, type Zone, zoneOf } from "./catalogue.js";
import { ARTICLES, charter } from "./charter.js";
import { cheapestPasses } from "./parts/travel.js";
import { callPrice, closingCost, overagePrice, type Pricing, planPrice, roamingPrice } from "./prices.js";
import type { Look } from "./request.js";
import { rules } from "./rules.js";

const random = seededRandom(1);
const { account } = newCaller({ random, level: 1, book: new Rulebook(charter, random), say: (first) => first });
const own = account.lines[0]!;
const facts = caseOf(account, own);

const fixed = (values: Partial<Record<keyof typeof rules, number>>) =>
  ((rule: Rule) => Object.entries(values).find(([key]) => rules[key as keyof typeof rules] === rule)![1]) as Look;

const on = (history: Record<string, string>, usage = {}): Line => ({
  ...own,
  usage,
  plans: Object.entries(history).map(([since, id]) => ({ since, plan: PLANS.find(({ plan_id }) => plan_id === id)! })),
});

const priceOf = (pricing: Pricing, look: Look, charge: Partial<Charge>, line = own) =>
  pricing(look, { date: "2024-12-31", country: "Chile", ...charge } as Charge, line, facts);

describe("a past charge is priced as its article says", () => {
  test.each([
    [500, 9],
    [501, 13],
    [750, 13],
    [751, 17],
  ])("%i megabytes of roaming cost $%i", (megabytes, price) => {
    const look = fixed({ roamingFee: 9, includedMegabytes: 500, excessPrice: 4 });
    expect(priceOf(roamingPrice, look, { megabytes })).toBe(price);
  });

  test.each([
    ["2025-01-03", 17],
    ["2025-01-04", 14],
    ["2025-01-05", 14],
  ])("a call of 21 minutes on %s costs $%i", (date, price) => {
    const look = fixed({ interval: 5, tariff: 3, weekendReduction: 25, connectionFee: 2 });
    expect(priceOf(callPrice, look, { date, minutes: 21 })).toBe(price);
  });

  test.each([
    [5, 16, 10],
    [14, 16, 30],
    [20, 30, 45],
    [5, 14, 0],
  ])("with %i GB used on November's plan and %i on December's, overage is $%i", (before, used, price) => {
    const line = on(
      { "2024-01-01": "starter_14", "2024-12-31": "standard_10" },
      { "2024-11": before, "2024-12": used },
    );
    expect(priceOf(overagePrice, fixed({ rollover: 50, overageRate: 5, overageCeiling: 45 }), {}, line)).toBe(price);
  });

  test("a month on two plans is prorated, and then discounted", () => {
    const line = on({ "2024-01-01": "starter_6", "2024-12-11": "premium_30", "2025-01-05": "starter_14" });
    // 27 × 10 / 31 is 8, 71 × 21 / 31 is 48, and 15% of 56 is 8.
    expect(priceOf(planPrice, fixed({ loyaltyDiscount: 15 }), {}, line)).toBe(48);
  });

  test("a country is in its new zone from the day of the move", () => {
    expect([zoneOf("Turkey", "2024-12-31"), zoneOf("Turkey", "2025-01-01")]).toEqual(["middle", "far"]);
  });
});

test("closing a line costs its payoff, the months after this one, and this month so far", () => {
  const line = on({ "2023-01-01": "standard_20" });
  line.row = { ...line.row, contract_end_date: "2026-01-02" };
  line.terms = { ...line.terms, device_instalment: 21, instalments_left: 9 };
  // 189 less 18, 11 months at 7, and 53 × 25 / 28.
  expect(closingCost(fixed({ payoffRebate: 10, exitFee: 7 }), account, line).total).toBe(171 + 77 + 47);
});

test("no way of starting passes covers a trip for less than the one that is chosen", () => {
  const lengths = new Map<Rule, number>(
    [rules.dayPass, rules.shortPass, rules.weekPass].map((rule, at) => [rule, PASS_DAYS[at]!]),
  );
  let compared = 0;
  for (let seed = 0; seed < 30; seed++) {
    const random = seededRandom(seed);
    const { peek } = new Rulebook({ ...charter, rules: [...lengths.keys()] }, random).reading();
    const offers = [...lengths].flatMap(([rule, length]) =>
      ZONES.map((zone, reach) => ({ reach, length, price: peek(rule, { ...facts, zone }) as number })),
    );
    const days = Array.from({ length: 5 }, (): Zone | undefined => [...ZONES, undefined][random.int(0, 3)]);
    // Each day the traveller keeps the pass that they have, or starts any other.
    const least = (day: number, reach: number, left: number): number => {
      if (day === days.length) return 0;
      const needed = ZONES.indexOf(days[day]!);
      const kept = needed < 0 || (left > 0 && reach >= needed) ? least(day + 1, reach, left - 1) : Infinity;
      const started = offers.filter((offer) => offer.reach >= needed);
      return Math.min(kept, ...started.map((offer) => offer.price + least(day + 1, offer.reach, offer.length - 1)));
    };
    try {
      expect(cheapestPasses(peek, facts, days).cost).toBe(least(0, -1, 0));
      compared++;
    } catch (error) {
      if (!(error instanceof Unsuitable)) throw error;
    }
  }
  expect(compared).toBeGreaterThan(20);
});

test("a title in quotation marks is that of an article", () => {
  const quoted = [Object.values(ARTICLES), charter.rules.map(({ about }) => about)]
    .join()
    .match(/(?<=")[A-Z][^"]+(?=")/g);
  expect(new Set(quoted).size).toBeGreaterThan(15);
  expect(Object.keys(ARTICLES)).toEqual(expect.arrayContaining([...quoted!]));
});
