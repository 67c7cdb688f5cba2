import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { accountNotes } from "../../common/hard/notes.js";
import { CABINS, MEMBERSHIPS, schema as released, reservations, users } from "../schema.js";

export const CHANNELS = ["website", "app", "agency", "phone"] as const;
export const OUR_CAUSES = ["mechanical", "crew", "late_aircraft"] as const;
export const OTHER_CAUSES = ["weather", "air_traffic_control"] as const;
export const CHARGE_KINDS = ["bags", "seat"] as const;
export const AWARD_KINDS = ["hotel", "car", "dining", "event"] as const;
export const VOUCHER_KINDS = ["delay", "disruption", "fare_drop", "cancellation", "promotion"] as const;

export type VoucherKind = (typeof VOUCHER_KINDS)[number];

const userId = () =>
  text("user_id")
    .notNull()
    .references(() => users.id);
const count = (name: string) => integer(name).notNull().default(0);

export const mileage = sqliteTable("mileage", {
  userId: userId().primaryKey(),
  miles: count("miles"),
  statusMiles: count("status_miles"),
});

/** A tier is held from its day until the next row's. */
export const tiers = sqliteTable(
  "tiers",
  { userId: userId(), since: text("since").notNull(), tier: text("tier", { enum: MEMBERSHIPS }).notNull() },
  (row) => [primaryKey({ columns: [row.userId, row.since] })],
);

export const waivers = sqliteTable(
  "waivers",
  { userId: userId(), reference: text("reference").notNull(), date: text("date").notNull() },
  (row) => [primaryKey({ columns: [row.userId, row.reference, row.date] })],
);

/** What the hard dataset knows of a reservation beyond the released columns. */
export const bookings = sqliteTable("bookings", {
  reservationId: text("reservation_id")
    .primaryKey()
    .references(() => reservations.id),
  channel: text("channel", { enum: CHANNELS }).notNull(),
  methodId: text("method_id").notNull(),
  isChanged: integer("is_changed", { mode: "boolean" }).notNull().default(false),
  cabinPets: count("cabin_pets"),
  holdPets: count("hold_pets"),
  upgradeMiles: count("upgrade_miles"),
  freightParcels: count("freight_parcels"),
  freightGrams: count("freight_grams"),
});

export const pastFlights = sqliteTable(
  "past_flights",
  {
    id: text("id").primaryKey(),
    userId: userId(),
    date: text("date").notNull(),
    origin: text("origin").notNull(),
    destination: text("destination").notNull(),
    cabin: text("cabin", { enum: CABINS }).notNull(),
    channel: text("channel", { enum: CHANNELS }).notNull(),
    /** Minutes after midnight. */
    due: integer("due").notNull(),
    late: count("late"),
    cause: text("cause", { enum: [...OUR_CAUSES, ...OTHER_CAUSES] }),
    /** The weight of each checked bag in kilograms, with spaces between them. */
    bags: text("bags").notNull().default(""),
    milesPosted: count("miles_posted"),
    milesAdded: count("miles_added"),
  },
  (row) => [index("past_flights_by_user").on(row.userId)],
);

const flightId = () =>
  text("flight_id")
    .notNull()
    .references(() => pastFlights.id);

export const charges = sqliteTable(
  "charges",
  {
    id: text("id").primaryKey(),
    userId: userId(),
    flightId: flightId(),
    date: text("date").notNull(),
    kind: text("kind", { enum: CHARGE_KINDS }).notNull(),
    seat: text("seat"),
    refunded: count("refunded"),
    amount: integer("amount").notNull(),
    methodId: text("method_id").notNull(),
  },
  (row) => [index("charges_by_user").on(row.userId)],
);

export const vouchers = sqliteTable(
  "vouchers",
  {
    id: text("id").primaryKey(),
    userId: userId(),
    kind: text("kind", { enum: VOUCHER_KINDS }).notNull(),
    reference: text("reference").notNull(),
    amount: integer("amount").notNull(),
    issuedOn: text("issued_on").notNull(),
    extendedTo: text("extended_to"),
    isSpent: integer("is_spent", { mode: "boolean" }).notNull().default(false),
  },
  (row) => [index("vouchers_by_user").on(row.userId)],
);

export const awards = sqliteTable(
  "awards",
  {
    id: text("id").primaryKey(),
    userId: userId(),
    partner: text("partner").notNull(),
    kind: text("kind", { enum: AWARD_KINDS }).notNull(),
    miles: count("miles"),
    copay: count("copay"),
    value: count("value"),
    isRedeemed: integer("is_redeemed", { mode: "boolean" }).notNull().default(false),
  },
  (row) => [index("awards_by_user").on(row.userId)],
);

export const claims = sqliteTable("claims", {
  id: text("id").primaryKey(),
  userId: userId(),
  flightId: flightId(),
  returnedOn: text("returned_on").notNull(),
  advance: count("advance"),
  methodId: text("method_id").notNull(),
});

export const receipts = sqliteTable(
  "receipts",
  {
    claimId: text("claim_id")
      .notNull()
      .references(() => claims.id),
    position: integer("position").notNull(),
    number: text("number").notNull(),
    date: text("date").notNull(),
    category: text("category").notNull(),
    amount: integer("amount").notNull(),
  },
  (row) => [primaryKey({ columns: [row.claimId, row.position] })],
);

// Money is summed by what it is for, so that it does not matter how an agent splits or orders its calls.
const entry = () => ({
  reference: text("reference").notNull(),
  methodId: text("method_id").notNull(),
  amount: integer("amount").notNull(),
});

export const payments = sqliteTable("payments", { ...entry(), purpose: text("purpose").notNull() }, (row) => [
  primaryKey({ columns: [row.reference, row.purpose, row.methodId] }),
]);

export const refunds = sqliteTable("refunds", entry(), (row) => [
  primaryKey({ columns: [row.reference, row.methodId] }),
]);

export const schema = {
  ...released,
  payments,
  refunds,
  mileage,
  tiers,
  waivers,
  bookings,
  pastFlights,
  charges,
  vouchers,
  awards,
  claims,
  receipts,
  accountNotes,
};

export type HardSchema = typeof schema;

const LETTERS = { delay: "D", disruption: "R", fare_drop: "F", cancellation: "C", promotion: "P" };

/** One record yields one voucher of a kind, so the id does not depend on the order of calls. */
export const voucherId = (kind: VoucherKind, reference: string): string => `V${LETTERS[kind]}${reference}`;
