import { expect, test } from "vitest";
import type { Departure } from "../records.js";
import type { Account, Claim, Flown, Trip, Voucher } from "./account.js";
import { canBeSold, priceOf } from "./itineraries.js";
import { voucherPacking } from "./parts/booking.js";
import { cancellationOf } from "./parts/cancellation.js";
import { allowedExpenses } from "./parts/expenses.js";
import { bagsPrice, type Look, milesEarned, waives } from "./prices.js";
import { credit } from "./promotion.js";
import { rules } from "./rules.js";

type Values = Partial<Record<keyof typeof rules, number | ((facts: Record<string, string>) => number)>>;

/** A rulebook with these values and no others. */
const lookWith = (values: Values) =>
  ((rule: unknown, facts: Record<string, string>) => {
    const [name] = Object.entries(rules).find(([, known]) => known === rule)!;
    const value = values[name as keyof Values];
    if (value === undefined) throw new Error(`${name} was not expected to matter`);
    return typeof value === "number" ? value : value(facts);
  }) as Look;

const accountWith = (rows: Partial<Account> = {}) =>
  ({
    profile: { user_id: "ilse_kirwan_1" },
    tiers: [
      { since: "2023-01-01", tier: "gold" },
      { since: "2024-03-02", tier: "regular" },
    ],
    miles: 0,
    seats: {},
    ...rows,
  }) as Account;
const facts = { cabin: "economy", channel: "app", tier: "silver", date: "2024-03-01" } as const;
const flight = (origin: string, departs: string, arrives: string, price = 100) =>
  ({
    flight_number: `TS${origin}`,
    origin,
    date: "2024-05-20",
    status: "available",
    scheduled_departure_time_est: departs,
    scheduled_arrival_time_est: arrives,
    available_seats: { economy: 2 },
    prices: { economy: price },
    price,
  }) as Departure & { price: number };

test("miles are rounded down twice, and the floor comes before the bonus", () => {
  const look = lookWith({
    earningRate: 75,
    mileageFloor: 500,
    loyaltyBonus: ({ haul }) => (haul === "long" ? 35 : 15),
  });
  // 1754 × 75% = 1315.5, and 1315 × 35% = 460.25.
  expect(milesEarned(look, { origin: "BOS", destination: "DEN" }, facts)).toBe(1775);
  // 602 × 75% = 451.5, which is under the floor.
  expect(milesEarned(look, { origin: "DEN", destination: "PHX" }, facts)).toBe(575);
});

test("booked bags use up the allowance, and a free bag can still be overweight", () => {
  const look = lookWith({ freeAllowance: 2, bagFee: 40, weightLimit: 23, overweight: 55 });
  expect(bagsPrice(look, facts, [23, 24])).toBe(55);
  expect(bagsPrice(look, facts, [23, 24, 30], 2, 3)).toBe(2 * 40 + 2 * 55);
});

test("a connection needs its minimum time and a seat for everyone, and pays two levies", () => {
  const look = lookWith({ connectionTime: 90, airportLevy: ({ airport }) => (airport === "DEN" ? 31 : 7) });
  const first = flight("BOS", "22:00:00", "01:50:00+1");
  const [inTime, tooSoon] = [flight("DEN", "03:20:00", "06:00:00", 60), flight("DEN", "03:15:00", "06:00:00")];
  expect(canBeSold(look, accountWith(), [first, inTime], "economy", 2)).toBe(true);
  expect(canBeSold(look, accountWith(), [first, tooSoon], "economy", 2)).toBe(false);
  const taken = accountWith({ seats: { "TSDEN 2024-05-20 economy": -1 } });
  expect(canBeSold(look, taken, [first, inTime], "economy", 2)).toBe(false);
  expect(priceOf(look, [first, inTime], "economy")).toBe(198);
});

test("a cancellation goes by the tier at booking, and insurance helps only the ill", () => {
  const look = lookWith({ cancellationPenalty: ({ tier }) => (tier === "gold" ? 33 : 60), cashCutoff: 5 });
  const legs = [flight("BOS", "08:00:00", "10:00:00", 101)];
  const trip = { ...facts, bookedOn: "2024-03-01", isInsured: true, legs, passengers: [{}, {}] } as unknown as Trip;
  expect(cancellationOf(look, accountWith(), trip, false)).toEqual({ penalty: 66, asVoucher: false });
  const sooner = { ...trip, legs: [{ ...legs[0]!, date: "2024-05-19" }] };
  expect(cancellationOf(look, accountWith(), sooner, true)).toEqual({ penalty: 0, asVoucher: true });
});

test("the vouchers to spread are from promotions, unspent and in date", () => {
  const worth = (amount: number, more?: Partial<Voucher>) =>
    ({ amount, kind: "promotion", issuedOn: "2024-03-16", ...more }) as Voucher;
  const [lapsed, extended] = [{ issuedOn: "2024-03-15" }, { issuedOn: "2024-01-01", extendedTo: "2024-05-15" }];
  const unusable = [worth(90, lapsed), worth(80, { isSpent: true }), worth(70, { kind: "delay" })];
  const { things } = voucherPacking(lookWith({ voucherLife: 60 }), [...unusable, worth(20, extended), worth(9)], [500]);
  expect(things.map(({ worth }) => worth)).toEqual([20, 9]);
});

test("expenses are cut by day and category, once for each receipt, until the bag is back", () => {
  const look = lookWith({ coverageSpan: 4, dailyCeiling: ({ tier }) => (tier === "gold" ? 50 : 30) });
  const receipts = [
    ["R1", "01", "meals", 35],
    ["R2", "01", "meals", 25],
    ["R3", "01", "alcohol", 9],
    ["R4", "02", "clothing", 20],
    ["R4", "02", "clothing", 20],
    ["R5", "03", "meals", 45],
    ["R6", "04", "meals", 10],
  ].map(([number, day, category, amount]) => ({ number, date: `2024-03-${day}`, category, amount }));
  const account = accountWith({ flown: [{ id: "FL1", ...facts } as unknown as Flown] });
  const claim = { flightId: "FL1", returnedOn: "2024-03-03", receipts } as Claim;
  expect(allowedExpenses(look, account, claim).map(({ amount }) => amount)).toEqual([50, 20, 30]);
});

test("a credit that reaches the threshold promotes once a day, which brings more waivers", () => {
  const look = lookWith({ promotionThreshold: 1000, waiverAllowance: ({ tier }) => (tier === "silver" ? 2 : 1) });
  const waivers = ["2023-12-31", "2024-01-01"].map((date) => ({ reference: "OLD", date }));
  const account = accountWith({ statusMiles: 900, waivers });
  const toolsOf = (miles: number) => credit(look, account, miles).actions.map(({ tool }) => tool);
  expect([toolsOf(99), waives(look, account, "A")]).toEqual([["credit_miles"], false]);
  expect(toolsOf(1)).toEqual(["credit_miles", "update_tier"]);
  expect([waives(look, account, "A"), waives(look, account, "B")]).toEqual([true, false]);
  expect(toolsOf(5000)).toEqual(["credit_miles"]);
});
