import { describe, expect, test, vi } from "vitest";
import type { Action, JsonObject, SeedRows } from "../../../src/define.js";
import { buildSeed } from "../../../src/env/sqlite/seed.js";
import type { SqliteState } from "../../../src/env/sqlite/world.js";
import { SEED_STATE, SqliteWorld } from "../../../src/env/sqlite/world.js";
import { toolSpec } from "../../../src/env/tool-spec.js";
import { outcomeText, perform } from "../../../src/env/world.js";
import airline from "../index.js";
import { invariants } from "../invariants.js";
import type { Departure } from "../records.js";
import type { AirlineSchema } from "../schema.js";

const [GONE, DAY, NEXT_DAY] = ["2024-05-14", "2024-05-20", "2024-05-21"];
const flights = [
  { number: "TS1", origin: "BOS", destination: "ORD", departs: "08:00:00", arrives: "10:00:00" },
  { number: "TS2", origin: "ORD", destination: "SEA", departs: "10:00:00", arrives: "14:00:00" },
  { number: "TS3", origin: "BOS", destination: "ORD", departs: "23:00:00", arrives: "01:00:00+1" },
  { number: "TS4", origin: "ORD", destination: "SEA", departs: "01:00:00", arrives: "05:00:00" },
];
const onSale = {
  basicSeats: 1,
  economySeats: 5,
  businessSeats: 2,
  basicPrice: 60,
  economyPrice: 100,
  businessPrice: 400,
};
const person = { firstName: "Ilse", lastName: "Kirwan", dob: "1980-03-04" };
const home = { address1: "48 Heron Lane", city: "Boise", country: "USA", state: "ID", zip: "83702" };
const route = { origin: "BOS", destination: "ORD" };
const item = { reservationId: "TRIP01", position: 0 };

const rows: SeedRows<AirlineSchema> = {
  flights,
  departures: flights.flatMap(({ number: flightNumber }) => [
    { flightNumber, date: GONE, status: "landed" },
    { flightNumber, date: DAY, status: "available", ...onSale },
    { flightNumber, date: NEXT_DAY, status: "available", ...onSale },
  ]),
  users: [{ id: "ilse_kirwan_1", ...person, ...home, email: "ilse@example.com", membership: "regular" }],
  paymentMethods: [
    { userId: "ilse_kirwan_1", id: "gift", source: "gift_card", balance: 70 },
    { userId: "ilse_kirwan_1", id: "card", source: "credit_card", brand: "visa", lastFour: "4021" },
    { userId: "ilse_kirwan_1", id: "voucher", source: "certificate", balance: 250 },
  ],
  reservations: [
    {
      id: "TRIP01",
      userId: "ilse_kirwan_1",
      ...route,
      flightType: "one_way",
      cabin: "economy",
      createdAt: "2024-05-01T09:00:00",
      totalBags: 0,
      paidBags: 0,
      insurance: "no",
    },
  ],
  legs: [{ ...item, flightNumber: "TS1", date: DAY, price: 90 }],
  passengers: [{ ...item, ...person }],
  payments: [{ ...item, methodId: "card", amount: 90 }],
};
const world = new SqliteWorld(airline, buildSeed(airline.schema, rows));

const calling =
  (tool: string, usual: JsonObject) =>
  (changed: JsonObject = {}): Action => ({ tool, arguments: { ...usual, ...changed } });
const leg = (flight_number: string, date = DAY) => ({ flight_number, date });
const pay = (payment_id: string, amount: number | string) => ({ payment_id, amount });
const ilse = { first_name: "Ilse", last_name: "Kirwan", dob: "1980-03-04" };
const hugo = { ...ilse, first_name: "Hugo" };
const user = { user_id: "ilse_kirwan_1" };
const trip = { reservation_id: "TRIP01" };
const noBags = { total_baggages: 0, nonfree_baggages: 0 };

const book = calling("book_reservation", {
  ...user,
  ...route,
  ...noBags,
  flight_type: "one_way",
  cabin: "economy",
  flights: [leg("TS1")],
  passengers: [ilse],
  payment_methods: [pay("card", 100)],
  insurance: "no",
});
const cancel = calling("cancel_reservation", trip);
const move = calling("update_reservation_flights", {
  ...trip,
  cabin: "economy",
  flights: [leg("TS3")],
  payment_id: "card",
});
const bags = calling("update_reservation_baggages", {
  ...trip,
  total_baggages: 2,
  nonfree_baggages: 1,
  payment_id: "gift",
});
const rename = calling("update_reservation_passengers", { ...trip, passengers: [hugo] });
const certificate = calling("send_certificate", { ...user, amount: 100 });
const profile = calling("get_user_details", user);
const direct = calling("search_direct_flight", { ...route, date: DAY });
const onestop = calling("search_onestop_flight", { origin: "BOS", destination: "SEA", date: DAY });

/** Every action must succeed and keep the invariants. */
function after(...actions: Action[]): SqliteState {
  return actions.reduce((before, action) => {
    const { state, ...outcome } = perform(world, before, action);
    expect(outcome.ok || outcome.refusal).toBe(true);
    for (const [rule, holds] of Object.entries(invariants)) expect(world.inspect(state, rule, holds), rule).toBe(true);
    return state;
  }, SEED_STATE);
}

const resultOf = (action: Action, state = SEED_STATE) => JSON.parse(outcomeText(perform(world, state, action)));
const economySeats = (state: SqliteState) =>
  resultOf(direct(), state).map((offer: Departure) => offer.available_seats.economy);
const differences = (a: SqliteState, b: SqliteState) => world.diff(a, b, "graded").patch;

/** Why an action is refused. The refusal must leave no trace in what the tools show. */
function refusalOf(action: Action, state = SEED_STATE): string {
  const shown = () => [resultOf(profile(), state), resultOf(direct(), state)];
  const before = shown();
  const outcome = perform(world, state, action);
  expect(shown()).toEqual(before);
  return outcome.ok ? "accepted" : outcome.refusal;
}

describe("where τ²-bench's tools go wrong", () => {
  test("A1: a certificate listed twice is refused, and stays on the profile", () => {
    const payment_methods = [pay("gift", 20), pay("voucher", 40), pay("voucher", 40)];
    expect(refusalOf(book({ payment_methods }))).toContain("pays only once");
  });

  test("A2: a gift card's entries count together", () => {
    expect(refusalOf(book({ payment_methods: [pay("gift", 50), pay("gift", 50)] }))).toContain("$20 left");
  });

  test("A3: cancelling puts the seats back on sale", () => {
    expect(economySeats(after(cancel()))).toEqual([6, 5]);
  });

  test("A4: a change releases the old seats and takes the new", () => {
    expect(economySeats(after(move()))).toEqual([6, 4]);
    const [upgraded] = resultOf(direct(), after(move({ cabin: "business", flights: [leg("TS1")] })));
    expect(upgraded.available_seats).toEqual({ basic_economy: 1, economy: 6, business: 1 });
  });

  test("A5: a reservation is cancelled only once", () => {
    expect(refusalOf(cancel(), after(cancel()))).toContain("is cancelled");
  });

  test.each([move(), bags(), rename()])("A6: $tool refuses a cancelled reservation", (update) => {
    expect(refusalOf(update, after(cancel()))).toContain("is cancelled");
  });

  test("A7: amounts and bag counts must make sense", () => {
    expect(refusalOf(book({ payment_methods: [pay("card", 600), pay("gift", -500)] }))).toContain("amount");
    expect(refusalOf(book({ nonfree_baggages: -1, payment_methods: [pay("card", 50)] }))).toContain("nonfree_baggages");
    expect(refusalOf(book({ nonfree_baggages: 1, payment_methods: [pay("card", 150)] }))).toContain("total_baggages");
    expect(refusalOf(bags({ total_baggages: 0 }))).toContain("total_baggages");
    expect(refusalOf(certificate({ amount: -50 }))).toContain("amount");
  });

  test("A8: a reservation needs a passenger and a flight", () => {
    expect(refusalOf(book({ passengers: [], payment_methods: [] }))).toContain("passengers");
    expect(refusalOf(move({ flights: [] }))).toContain("flights");
  });

  test("A9: an update converts a bag total and refuses other loose values", () => {
    expect(differences(after(bags()), after(bags({ total_baggages: "2" })))).toEqual([]);
    expect(refusalOf(bags({ nonfree_baggages: "1" }))).toContain("nonfree_baggages");
    expect(refusalOf(bags({ nonfree_baggages: 0.25 }))).toContain("nonfree_baggages");
    expect(refusalOf(rename({ passengers: ["Hugo Kirwan"] }))).toContain("passengers");
    expect(refusalOf(move({ cabin: "first" }))).toContain("cabin");
  });

  test.each([book, move])("A10: a flight cannot be listed twice", (write) => {
    expect(refusalOf(write({ flights: [leg("TS1"), leg("TS1")] }))).toContain("only once");
  });

  test("A11: the order of passengers and payments does not count, but that of flights does", () => {
    const lists = {
      passengers: [ilse, hugo],
      payment_methods: [pay("card", 350), pay("gift", 50)],
      flights: [leg("TS1"), leg("TS2")],
    };
    const reversing = (key: keyof typeof lists) => after(book({ ...lists, [key]: lists[key].toReversed() }));
    expect(differences(after(book(lists)), reversing("passengers"))).toEqual([]);
    expect(differences(after(book(lists)), reversing("payment_methods"))).toEqual([]);
    expect(differences(after(book(lists)), reversing("flights"))).not.toEqual([]);
  });

  test("A12: it does not count which new reservation gets which id", () => {
    const other = book({ flights: [leg("TS3")], passengers: [hugo] });
    expect(differences(after(book(), other), after(other, book()))).toEqual([]);
    const swapped = after(book({ passengers: [hugo] }), book({ flights: [leg("TS3")] }));
    expect(differences(after(book(), other), swapped)).not.toEqual([]);
  });
});

test("a booking charges fares, insurance and paid bags, and uses up the certificate", () => {
  const payment_methods = [pay("voucher", 240), pay("gift", " 70 ")];
  const state = after(
    book({ passengers: [ilse, hugo], insurance: "yes", total_baggages: 3, nonfree_baggages: 1, payment_methods }),
  );
  expect(resultOf(profile(), state).reservations).toEqual(["TRIP01", "HATHAT"]);
  expect(Object.values(resultOf(profile(), state).payment_methods)).toEqual([
    { source: "gift_card", id: "gift", amount: 0 },
    { source: "credit_card", id: "card", brand: "visa", last_four: "4021" },
  ]);
  expect(economySeats(state)).toEqual([3, 5]);
  expect(refusalOf(book({ payment_methods: [pay("card", 99)] }))).toContain("costs $100");
  expect(refusalOf(book({ flights: [leg("TS1", GONE)] }))).toContain("landed");
  expect(refusalOf(book({ cabin: "basic_economy", passengers: [ilse, hugo] }))).toContain("1 of the 2");
});

test("a kept flight keeps its price, and a refund reaches a gift card at once", () => {
  const longer = resultOf(move({ flights: [leg("TS1"), leg("TS2")] }));
  expect(longer.payment_history).toEqual([pay("card", 90), pay("card", 100)]);
  const cheaper = after(move({ cabin: "basic_economy", payment_id: "gift" }));
  expect(resultOf(profile(), cheaper).payment_methods.gift.amount).toBe(100);
  expect(refusalOf(move({ payment_id: "voucher" }))).toContain("only for a new booking");
});

test("a connection may take no time by day, but not after a night flight", () => {
  const pairs = resultOf(onestop()).map((pair: Departure[]) =>
    pair.map(({ flight_number, date }) => leg(flight_number, date)),
  );
  expect(pairs).toEqual([
    [leg("TS1"), leg("TS2")],
    [leg("TS3"), leg("TS2", NEXT_DAY)],
  ]);
});

test("searches advertise plain strings but take a null or a number", () => {
  const tool = world.tool("search_direct_flight");
  expect(tool && toolSpec(tool).parameters).toMatchObject({ properties: { origin: { type: "string" } } });
  expect(resultOf(direct({ origin: null, destination: null }))).toHaveLength(4);
  expect(resultOf(direct({ origin: 7 }))).toEqual([]);
  expect(refusalOf({ tool: "search_direct_flight", arguments: route })).toContain("date");
});

test("no call scans a table, so each costs the same in any size of database", () => {
  const sqlite = buildSeed(airline.schema, rows);
  const watched = new SqliteWorld(airline, sqlite);
  const prepare = vi.spyOn(sqlite, "prepare");
  for (const call of [profile, direct, onestop, book, cancel, move, bags, rename, certificate])
    perform(watched, SEED_STATE, call());
  const queries = prepare.mock.calls.map(([sql]) => sql);
  const steps = queries.flatMap((sql) =>
    sqlite.prepare<string[], { detail: string }>(`EXPLAIN QUERY PLAN ${sql}`).all(...(sql.match(/\?/g) ?? [])),
  );
  expect(queries.length).toBeGreaterThan(20);
  expect(steps.filter(({ detail }) => detail.startsWith("SCAN"))).toEqual([]);
});

test.each([
  ["no flight is oversold", "departures", { flightNumber: "TS1", date: DAY, economySeats: -1 }],
  ["no gift card or certificate is overdrawn", "paymentMethods", { userId: "ilse_kirwan_1", id: "gift", balance: -1 }],
  ["paid bags are among a reservation's bags", "reservations", { id: "TRIP01", paidBags: 1 }],
  ["a reservation has a flight and a passenger", "reservations", { ...rows.reservations?.[0], id: "TRIP02" }],
  ["a cancelled reservation is refunded in full", "reservations", { id: "TRIP01", status: "cancelled" }],
] as const)("the invariant that %s notices a breach", (rule, table, put) => {
  expect(world.inspect(world.start([{ table, put }]), rule, invariants[rule])).toBe(false);
});
