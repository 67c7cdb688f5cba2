import { foreignKey, index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const CABINS = ["basic_economy", "economy", "business"] as const;
export const FLIGHT_TYPES = ["round_trip", "one_way"] as const;
export const INSURANCE = ["yes", "no"] as const;
export const MEMBERSHIPS = ["regular", "silver", "gold"] as const;
export const FLIGHT_STATUSES = ["available", "on time", "delayed", "flying", "landed", "cancelled"] as const;

export type Cabin = (typeof CABINS)[number];
export type Membership = (typeof MEMBERSHIPS)[number];
export type FlightStatus = (typeof FLIGHT_STATUSES)[number];

export const flights = sqliteTable(
  "flights",
  {
    number: text("number").primaryKey(),
    origin: text("origin").notNull(),
    destination: text("destination").notNull(),
    departs: text("departs").notNull(),
    /** Ends in `+1` when the flight lands the next day. */
    arrives: text("arrives").notNull(),
  },
  (flight) => [
    index("flights_by_route").on(flight.origin, flight.destination),
    index("flights_by_destination").on(flight.destination),
  ],
);

/** A flight on one day. Seats and prices mean something only while it is `available`. */
export const departures = sqliteTable(
  "departures",
  {
    flightNumber: text("flight_number")
      .notNull()
      .references(() => flights.number),
    date: text("date").notNull(),
    status: text("status", { enum: FLIGHT_STATUSES }).notNull(),
    basicSeats: integer("basic_seats").notNull().default(0),
    economySeats: integer("economy_seats").notNull().default(0),
    businessSeats: integer("business_seats").notNull().default(0),
    basicPrice: integer("basic_price").notNull().default(0),
    economyPrice: integer("economy_price").notNull().default(0),
    businessPrice: integer("business_price").notNull().default(0),
  },
  (departure) => [primaryKey({ columns: [departure.flightNumber, departure.date] })],
);

export const users = sqliteTable("users", {
  id: text("id").primaryKey(),
  firstName: text("first_name").notNull(),
  lastName: text("last_name").notNull(),
  address1: text("address1").notNull(),
  address2: text("address2"),
  city: text("city").notNull(),
  country: text("country").notNull(),
  state: text("state").notNull(),
  zip: text("zip").notNull(),
  email: text("email").notNull(),
  dob: text("dob").notNull(),
  membership: text("membership", { enum: MEMBERSHIPS }).notNull(),
});

const userId = () =>
  text("user_id")
    .notNull()
    .references(() => users.id);
const position = () => integer("position").notNull();
const person = () => ({
  firstName: text("first_name").notNull(),
  lastName: text("last_name").notNull(),
  dob: text("dob").notNull(),
});

/** A profile lists them in the order they were added. A certificate's id is unique only within its profile. */
export const paymentMethods = sqliteTable(
  "payment_methods",
  {
    userId: userId(),
    id: text("id").notNull(),
    source: text("source", { enum: ["credit_card", "gift_card", "certificate"] }).notNull(),
    brand: text("brand"),
    lastFour: text("last_four"),
    /** Null for a credit card, which has no limit. */
    balance: real("balance"),
  },
  (method) => [primaryKey({ columns: [method.userId, method.id] })],
);

export const savedPassengers = sqliteTable(
  "saved_passengers",
  { userId: userId(), position: position(), ...person() },
  (saved) => [primaryKey({ columns: [saved.userId, saved.position] })],
);

/** A profile lists them in the order they were added. */
export const reservations = sqliteTable("reservations", {
  id: text("id").primaryKey(),
  userId: userId(),
  origin: text("origin").notNull(),
  destination: text("destination").notNull(),
  flightType: text("flight_type", { enum: FLIGHT_TYPES }).notNull(),
  cabin: text("cabin", { enum: CABINS }).notNull(),
  createdAt: text("created_at").notNull(),
  totalBags: integer("total_bags").notNull(),
  paidBags: integer("paid_bags").notNull(),
  insurance: text("insurance", { enum: INSURANCE }).notNull(),
  status: text("status", { enum: ["cancelled"] }),
});

const reservationItem = () => ({
  reservationId: text("reservation_id")
    .notNull()
    .references(() => reservations.id),
  position: position(),
});

export const legs = sqliteTable(
  "legs",
  {
    ...reservationItem(),
    flightNumber: text("flight_number").notNull(),
    date: text("date").notNull(),
    /** What one passenger paid, which may differ from today's price. */
    price: integer("price").notNull(),
  },
  (leg) => [
    primaryKey({ columns: [leg.reservationId, leg.position] }),
    foreignKey({ columns: [leg.flightNumber, leg.date], foreignColumns: [departures.flightNumber, departures.date] }),
  ],
);

export const passengers = sqliteTable("passengers", { ...reservationItem(), ...person() }, (passenger) => [
  primaryKey({ columns: [passenger.reservationId, passenger.position] }),
]);

export const payments = sqliteTable(
  "payments",
  {
    ...reservationItem(),
    /** No foreign key: a certificate leaves the profile once it is spent. */
    methodId: text("method_id").notNull(),
    /** Negative for a refund. */
    amount: integer("amount").notNull(),
  },
  (payment) => [primaryKey({ columns: [payment.reservationId, payment.position] })],
);

export const schema = {
  flights,
  departures,
  users,
  paymentMethods,
  savedPassengers,
  reservations,
  legs,
  passengers,
  payments,
};

export type AirlineSchema = typeof schema;
