import { and, eq, type SQL, sql } from "drizzle-orm";
import { type Db, prepared, ToolError } from "../../src/define.js";
import {
  departures,
  flights,
  legs,
  passengers,
  paymentMethods,
  payments,
  reservations,
  savedPassengers,
  users,
} from "./schema.js";

const id = sql.placeholder("id");
const inOrderAdded = sql`rowid`;

const userById = prepared((db) => db.select().from(users).where(eq(users.id, id)).prepare());
const methodsOfUser = prepared((db) =>
  db.select().from(paymentMethods).where(eq(paymentMethods.userId, id)).orderBy(inOrderAdded).prepare(),
);
const savedOfUser = prepared((db) =>
  db
    .select({ first_name: savedPassengers.firstName, last_name: savedPassengers.lastName, dob: savedPassengers.dob })
    .from(savedPassengers)
    .where(eq(savedPassengers.userId, id))
    .orderBy(savedPassengers.position)
    .prepare(),
);
const reservationsOfUser = prepared((db) =>
  db
    .select({ id: reservations.id })
    .from(reservations)
    .where(eq(reservations.userId, id))
    .orderBy(inOrderAdded)
    .prepare(),
);

export function findUser(db: Db, userId: string) {
  return userById(db).get({ id: userId });
}

export function userRow(db: Db, userId: string) {
  const user = findUser(db, userId);
  if (!user) throw new ToolError(`No user has the id ${userId}.`);
  return user;
}

export type PaymentMethod = typeof paymentMethods.$inferSelect;

export function paymentMethodsOf(db: Db, userId: string): PaymentMethod[] {
  return methodsOfUser(db).all({ id: userRow(db, userId).id });
}

function methodRecord({ source, id, brand, lastFour, balance }: PaymentMethod) {
  return source === "credit_card" ? { source, id, brand, last_four: lastFour } : { source, id, amount: balance ?? 0 };
}

export function userRecord(db: Db, userId: string) {
  const { firstName, lastName, address1, address2, city, country, state, zip, ...user } = userRow(db, userId);
  const key = { id: userId };
  const methods = methodsOfUser(db).all(key);
  const booked = reservationsOfUser(db).all(key);
  return {
    user_id: userId,
    name: { first_name: firstName, last_name: lastName },
    address: { address1, address2, city, country, state, zip },
    email: user.email,
    dob: user.dob,
    payment_methods: Object.fromEntries(methods.map((method) => [method.id, methodRecord(method)])),
    saved_passengers: savedOfUser(db).all(key),
    membership: user.membership,
    reservations: booked.map((reservation) => reservation.id),
  };
}

const reservationById = prepared((db) => db.select().from(reservations).where(eq(reservations.id, id)).prepare());
const legsOfReservation = prepared((db) =>
  db
    .select({
      flight_number: legs.flightNumber,
      origin: flights.origin,
      destination: flights.destination,
      date: legs.date,
      price: legs.price,
    })
    .from(legs)
    .innerJoin(flights, eq(flights.number, legs.flightNumber))
    .where(eq(legs.reservationId, id))
    .orderBy(legs.position)
    .prepare(),
);
const passengersOfReservation = prepared((db) =>
  db
    .select({ first_name: passengers.firstName, last_name: passengers.lastName, dob: passengers.dob })
    .from(passengers)
    .where(eq(passengers.reservationId, id))
    .orderBy(passengers.position)
    .prepare(),
);
const paymentsOfReservation = prepared((db) =>
  db
    .select({ payment_id: payments.methodId, amount: payments.amount })
    .from(payments)
    .where(eq(payments.reservationId, id))
    .orderBy(payments.position)
    .prepare(),
);

export function findReservation(db: Db, reservationId: string) {
  return reservationById(db).get({ id: reservationId });
}

export function reservationRecord(db: Db, reservationId: string) {
  const row = findReservation(db, reservationId);
  if (!row) throw new ToolError(`No reservation has the id ${reservationId}.`);
  const key = { id: reservationId };
  return {
    reservation_id: row.id,
    user_id: row.userId,
    origin: row.origin,
    destination: row.destination,
    flight_type: row.flightType,
    cabin: row.cabin,
    flights: legsOfReservation(db).all(key),
    passengers: passengersOfReservation(db).all(key),
    payment_history: paymentsOfReservation(db).all(key),
    created_at: row.createdAt,
    total_baggages: row.totalBags,
    nonfree_baggages: row.paidBags,
    insurance: row.insurance,
    status: row.status,
  };
}

const departuresWhere = (...conditions: SQL[]) =>
  prepared((db) =>
    db
      .select({
        flight_number: flights.number,
        origin: flights.origin,
        destination: flights.destination,
        status: departures.status,
        scheduled_departure_time_est: flights.departs,
        scheduled_arrival_time_est: flights.arrives,
        date: departures.date,
        available_seats: {
          basic_economy: departures.basicSeats,
          economy: departures.economySeats,
          business: departures.businessSeats,
        },
        prices: {
          basic_economy: departures.basicPrice,
          economy: departures.economyPrice,
          business: departures.businessPrice,
        },
      })
      .from(flights)
      .innerJoin(departures, eq(departures.flightNumber, flights.number))
      .where(and(eq(departures.date, sql.placeholder("date")), ...conditions))
      .orderBy(flights.number)
      .prepare(),
  );

const onSale = eq(departures.status, "available");
const from = eq(flights.origin, sql.placeholder("origin"));
const to = eq(flights.destination, sql.placeholder("destination"));
const departureOfFlight = departuresWhere(eq(flights.number, id));
const offersOnRoute = departuresWhere(onSale, from, to);
const offersFrom = departuresWhere(onSale, from);
const offersTo = departuresWhere(onSale, to);
const offersAnywhere = departuresWhere(onSale);

export function departureRecord(db: Db, { flight_number, date }: FlightOnDate) {
  const departure = departureOfFlight(db).get({ id: flight_number, date });
  if (!departure) throw new ToolError(`The schedule has no flight ${flight_number} on ${date}.`);
  return departure;
}

/** The flights on sale that day. A null airport stands for any. */
export function offers(db: Db, search: { origin: string | null; destination: string | null; date: string | null }) {
  const [fromOrigin, fromAnywhere] =
    search.destination === null ? [offersFrom, offersAnywhere] : [offersOnRoute, offersTo];
  return (search.origin === null ? fromAnywhere : fromOrigin)(db).all(search);
}

export type FlightOnDate = { flight_number: string; date: string };
export type User = ReturnType<typeof userRecord>;
export type Reservation = ReturnType<typeof reservationRecord>;
export type Departure = ReturnType<typeof departureRecord>;
export type Leg = Reservation["flights"][number];
export type Passenger = Reservation["passengers"][number];
export type Payment = Reservation["payment_history"][number];
