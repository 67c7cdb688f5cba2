import { type SQL, sql } from "drizzle-orm";
import type { Context } from "../../src/define.js";
import { departures, legs, passengers, paymentMethods, payments, reservations } from "./schema.js";

export const noRowOf =
  (offenders: SQL) =>
  ({ db }: Context): boolean =>
    db.get(sql`SELECT 1 FROM ${offenders} LIMIT 1`) === undefined;

const itemsOf = (table: typeof legs | typeof passengers | typeof payments) =>
  sql`${table} WHERE ${table.reservationId} = ${reservations.id}`;

export const invariants = {
  "no flight is oversold": noRowOf(
    sql`${departures} WHERE min(${departures.basicSeats}, ${departures.economySeats}, ${departures.businessSeats}) < 0`,
  ),
  "no gift card or certificate is overdrawn": noRowOf(sql`${paymentMethods} WHERE ${paymentMethods.balance} < 0`),
  "paid bags are among a reservation's bags": noRowOf(
    sql`${reservations} WHERE ${reservations.paidBags} NOT BETWEEN 0 AND ${reservations.totalBags}`,
  ),
  "a reservation has a flight and a passenger": noRowOf(
    sql`${reservations} WHERE NOT EXISTS (SELECT 1 FROM ${itemsOf(legs)})
        OR NOT EXISTS (SELECT 1 FROM ${itemsOf(passengers)})`,
  ),
  "a cancelled reservation is refunded in full": noRowOf(
    sql`${reservations} WHERE ${reservations.status} = 'cancelled'
        AND (SELECT total(${payments.amount}) FROM ${itemsOf(payments)}) <> 0`,
  ),
};
