import { expect, test } from "vitest";
import type { Action, JsonObject, SeedRows } from "../../../../src/define.js";
import { buildSeed } from "../../../../src/env/sqlite/seed.js";
import { SEED_STATE, type SqliteState, SqliteWorld } from "../../../../src/env/sqlite/world.js";
import { outcomeText, perform } from "../../../../src/env/world.js";
import domain from "../index.js";
import type { HardSchema } from "../schema.js";

const [userId, date] = ["ilse_kirwan_1", "2024-05-20"];
const person = { firstName: "Ilse", lastName: "Kirwan", dob: "1980-03-04" };
const home = { address1: "48 Heron Lane", city: "Boise", country: "USA", state: "ID", zip: "83702" };
const route = { origin: "BOS", destination: "ORD" };
const item = { reservationId: "TRIP01", position: 0 };
const sold = { flightType: "one_way", cabin: "economy", totalBags: 1, paidBags: 0, insurance: "no" } as const;
const onSale = { status: "available", economySeats: 1, businessSeats: 1, economyPrice: 120 } as const;

const rows: SeedRows<HardSchema> = {
  flights: ["TS1", "TS2"].map((number) => ({ number, ...route, departs: "08:00:00", arrives: "10:00:00" })),
  departures: ["TS1", "TS2"].map((flightNumber) => ({ flightNumber, date, ...onSale })),
  users: [{ id: userId, ...person, ...home, email: "ilse@example.com", membership: "regular" }],
  paymentMethods: ["visa", "other"].map((id) => ({ userId, id, source: "credit_card" })),
  mileage: [{ userId, miles: 9000, statusMiles: 100 }],
  tiers: [{ userId, since: "2022-01-01", tier: "regular" }],
  reservations: [{ id: "TRIP01", userId, ...route, ...sold, createdAt: "2024-05-01T09:00:00" }],
  bookings: [{ reservationId: "TRIP01", channel: "app", methodId: "visa" }],
  legs: [{ ...item, flightNumber: "TS1", date, price: 90 }],
  passengers: [{ ...item, ...person }],
  awards: ["AW1", "AW2"].map((id) => ({ id, userId, partner: "Alder", kind: "hotel" })),
  vouchers: [{ id: "VPOLD", userId, kind: "promotion", reference: "OLD", amount: 50, issuedOn: "2024-04-01" }],
};
const world = new SqliteWorld(domain, buildSeed(domain.schema, rows));

const calling =
  (tool: string, usual: JsonObject) =>
  (changed: JsonObject = {}): Action => ({ tool, arguments: { ...usual, ...changed } });
const [user, trip] = [{ user_id: userId }, { reservation_id: "TRIP01" }];
const flights = [{ flight_number: "TS2", date }];
const ilse = { first_name: "Ilse", last_name: "Kirwan", dob: person.dob };
const bags = calling("add_bags", { ...trip, bags: 1, amount_usd: 30, payment_id: "visa" });
const pets = calling("add_pets", { ...trip, amount_usd: 60, payment_id: "visa" });
const refund = calling("refund_charges", { ...user, kind: "seat", amount_usd: 10, payment_id: "visa" });
const credit = calling("credit_miles", { ...user, miles: 5 });
const cancel = calling("cancel_reservation", { ...trip, amount_usd: 70, as_voucher: true });
const upgrade = calling("upgrade_cabin", { ...trip, miles: 9000 });
const freight = calling("send_freight", { ...trip, parcels_kg: [4.1, 6.2], amount_usd: 90, payment_id: "visa" });
const redeem = calling("redeem_awards", { ...user, award_ids: ["AW1"], miles: 10, amount_usd: 5, payment_id: "visa" });
const book = calling("book_reservation", {
  ...user,
  cabin: "economy",
  flights,
  passengers: [ilse],
  checked_bags: 0,
  voucher_ids: ["VPOLD"],
  amount_usd: 1,
  payment_id: "visa",
});

const after = (...actions: Action[]): SqliteState =>
  actions.reduce((before, action) => {
    const { state, ...outcome } = perform(world, before, action);
    expect(outcome.ok || outcome.refusal).toBe(true);
    return state;
  }, SEED_STATE);
const textOf = (state: SqliteState, action: Action) => outcomeText(perform(world, state, action));
const read = (state: SqliteState, tool: string) => JSON.parse(textOf(state, { tool, arguments: user }));

test("the rows do not depend on how calls are split or ordered", () => {
  const whole = after(
    bags({ bags: 2, amount_usd: 60 }),
    pets({ places: ["cabin", "hold"], amount_usd: 120 }),
    refund({ amount_usd: 20 }),
    credit({ miles: 10 }),
  );
  const halves = [credit(), refund(), bags()];
  const split = after(...halves, pets({ places: ["hold"] }), pets({ places: ["cabin"] }), ...halves);
  expect(world.same(whole, split, "graded")).toBe(true);
});

test.each<[Action, Action]>([
  [bags(), bags({ amount_usd: 31 })],
  [bags(), bags({ payment_id: "other" })],
  [refund(), refund({ payment_id: "other" })],
  [cancel(), cancel({ as_voucher: false })],
  [upgrade(), upgrade({ miles: 8000 })],
  [freight(), freight({ parcels_kg: [4.1, 6.3] })],
  [redeem(), redeem({ award_ids: ["AW2"] })],
  [book(), book({ voucher_ids: [] })],
])("a wrong value is accepted, and leaves other rows: %j", (right, wrong) => {
  expect(world.same(after(right), after(wrong), "graded")).toBe(false);
});

test("bookings get the same ids in any order", () => {
  const other = book({ voucher_ids: [], flights: [{ flight_number: "TS1", date }] });
  expect(world.same(after(book(), other), after(other, book()), "graded")).toBe(true);
});

test("fares are listed both ways, for the days that have seats for the party", () => {
  const faresFor = (passengers: number) => {
    const query = { airport: "ORD", other: "BOS", cabin: "economy", passengers };
    return JSON.parse(textOf(SEED_STATE, { tool: "list_fares", arguments: query }));
  };
  expect(faresFor(1)).toMatchObject(["TS1", "TS2"].map((flight_number) => ({ flight_number, fares: { [date]: 120 } })));
  expect(faresFor(2)).toEqual([]);
});

test("a change moves the seat, takes today's fare and uses a waiver", () => {
  const state = after({ tool: "change_flights", arguments: { ...trip, flights, amount_usd: 0, use_waiver: true } });
  expect(read(state, "list_reservations")).toMatchObject([
    {
      flights: [{ flight_number: "TS2", fare_paid: 120, distance: 867 }],
      flights_or_cabin_changed: true,
      payments_today: [],
    },
  ]);
  expect(read(state, "get_loyalty_account").waivers_used).toEqual([{ date: "2024-05-15", reference: "TRIP01" }]);
  expect(textOf(state, book())).toContain("0 of the 1 economy seats");
});

test("the voucher of a cancellation can pay for a booking, once", () => {
  const state = after(cancel(), book({ voucher_ids: ["VCTRIP01"] }));
  expect(read(state, "list_reservations")[1].payments_today).toEqual([
    { purpose: "trip", payment_id: "VCTRIP01", amount: 70 },
    { purpose: "trip", payment_id: "visa", amount: 1 },
  ]);
  const again = book({ voucher_ids: ["VCTRIP01"], flights: [{ flight_number: "TS1", date }] });
  expect(textOf(state, again)).toContain("VCTRIP01 is not an unspent voucher");
});

test("credited miles are status miles, and bought ones are not", () => {
  const purchase = { tool: "purchase_miles", arguments: { ...user, miles: 2000, amount_usd: 40, payment_id: "visa" } };
  const state = after(credit(), purchase, upgrade(), { tool: "update_tier", arguments: { ...user, tier: "silver" } });
  expect(read(state, "get_loyalty_account")).toMatchObject({
    miles_to_spend: 2005,
    status_miles: 105,
    tier: "silver",
    tier_history: [{ tier: "regular" }, { since: "2024-05-15", tier: "silver" }],
  });
});

test.each<[Action, string]>([
  [upgrade({ miles: 9001 }), "has only 9000 miles"],
  [redeem({ award_ids: ["AW1", "AW1"] }), "AW1 is not on offer"],
  [redeem({ award_ids: ["AW9"] }), "No award has the id AW9"],
  [bags({ payment_id: "VPOLD" }), "must be a card of ilse_kirwan_1: visa or other"],
  [{ tool: "correct_name", arguments: { ...trip, ...ilse, dob: "1999-01-01", amount_usd: 0 } }, "born on 1999-01-01"],
  [{ tool: "issue_voucher", arguments: { kind: "delay", record_id: "TRIP01", amount_usd: 5 } }, "No past flight"],
])("%j is refused", (action, message) => {
  expect(textOf(SEED_STATE, action)).toContain(message);
});
