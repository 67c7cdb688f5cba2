import { eq, sql } from "drizzle-orm";
import { type Db, prepared, ToolError } from "../../../src/define.js";
import { departureRecord, findReservation, userRow } from "../records.js";
import { legs, passengers } from "../schema.js";
import { distanceOf } from "./distances.js";
import { bookings, mileage, payments, refunds, tiers, type vouchers, waivers } from "./schema.js";

const id = sql.placeholder("id");

const bookingOf = prepared((db) => db.select().from(bookings).where(eq(bookings.reservationId, id)).prepare());
const legsOf = prepared((db) =>
  db.select().from(legs).where(eq(legs.reservationId, id)).orderBy(legs.position).prepare(),
);
const passengersOf = prepared((db) =>
  db
    .select({ first_name: passengers.firstName, last_name: passengers.lastName, dob: passengers.dob })
    .from(passengers)
    .where(eq(passengers.reservationId, id))
    .orderBy(passengers.position)
    .prepare(),
);
const paymentsOf = prepared((db) =>
  db
    .select({ purpose: payments.purpose, payment_id: payments.methodId, amount: payments.amount })
    .from(payments)
    .where(eq(payments.reference, id))
    .orderBy(payments.purpose, payments.methodId)
    .prepare(),
);
const refundOf = prepared((db) => db.select().from(refunds).where(eq(refunds.reference, id)).prepare());

export const refundedOn = (db: Db, reference: string): number => refundOf(db).get({ id: reference })?.amount ?? 0;

export function tripRecord(db: Db, reservationId: string) {
  const key = { id: reservationId };
  const [row, booking] = [findReservation(db, reservationId), bookingOf(db).get(key)];
  if (!row || !booking) throw new ToolError(`No reservation has the id ${reservationId}.`);
  const flights = legsOf(db)
    .all(key)
    .map(({ flightNumber: flight_number, date, price }) => {
      const flight = departureRecord(db, { flight_number, date });
      return {
        flight_number,
        date,
        origin: flight.origin,
        destination: flight.destination,
        departs: flight.scheduled_departure_time_est,
        arrives: flight.scheduled_arrival_time_est,
        distance: distanceOf(flight),
        flight_status: flight.status,
        fare_paid: price,
        fare_today: flight.status === "available" ? flight.prices[row.cabin] : null,
      };
    });
  return {
    reservation_id: row.id,
    user_id: row.userId,
    status: row.status ?? "active",
    origin: row.origin,
    destination: row.destination,
    cabin: row.cabin,
    booked_on: row.createdAt.slice(0, 10),
    booking_channel: booking.channel,
    paid_with: booking.methodId,
    insurance: row.insurance,
    flights_or_cabin_changed: booking.isChanged,
    flights,
    passengers: passengersOf(db).all(key),
    checked_bags: row.totalBags,
    pets_in_cabin: booking.cabinPets,
    pets_in_hold: booking.holdPets,
    ...(booking.freightParcels > 0 && {
      freight: { parcels: booking.freightParcels, kg: booking.freightGrams / 1000 },
    }),
    payments_today: paymentsOf(db).all(key),
  };
}

export type TripRecord = ReturnType<typeof tripRecord>;

export function loyaltyRecord(db: Db, userId: string) {
  const { membership } = userRow(db, userId);
  const account = db.select().from(mileage).where(eq(mileage.userId, userId)).get();
  return {
    user_id: userId,
    tier: membership,
    tier_history: db
      .select({ since: tiers.since, tier: tiers.tier })
      .from(tiers)
      .where(eq(tiers.userId, userId))
      .orderBy(tiers.since)
      .all(),
    miles_to_spend: account?.miles ?? 0,
    status_miles: account?.statusMiles ?? 0,
    waivers_used: db
      .select({ date: waivers.date, reference: waivers.reference })
      .from(waivers)
      .where(eq(waivers.userId, userId))
      .orderBy(waivers.date)
      .all(),
  };
}

export const voucherRecord = (voucher: typeof vouchers.$inferSelect) => ({
  voucher_id: voucher.id,
  kind: voucher.kind,
  issued_for: voucher.reference,
  amount: voucher.amount,
  issued_on: voucher.issuedOn,
  extended_to: voucher.extendedTo,
  spent: voucher.isSpent,
});

/** The row that a look-up by id found. */
export function found<Row>(row: Row | undefined, what: string, id: string): Row {
  if (!row) throw new ToolError(`No ${what} has the id ${id}.`);
  return row;
}
