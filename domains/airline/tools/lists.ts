import { eq, sql } from "drizzle-orm";
import { type Db, prepared } from "../../../src/define.js";
import type { Leg, Passenger } from "../records.js";
import { legs, passengers } from "../schema.js";

const slot = sql.placeholder;
const item = { reservationId: slot("id"), position: slot("position") };

const deleteLegs = prepared((db) => db.delete(legs).where(eq(legs.reservationId, item.reservationId)).prepare());
const insertLeg = prepared((db) =>
  db
    .insert(legs)
    .values({ ...item, flightNumber: slot("flight_number"), date: slot("date"), price: slot("price") })
    .prepare(),
);
const deletePassengers = prepared((db) =>
  db.delete(passengers).where(eq(passengers.reservationId, item.reservationId)).prepare(),
);
const insertPassenger = prepared((db) =>
  db
    .insert(passengers)
    .values({ ...item, firstName: slot("first_name"), lastName: slot("last_name"), dob: slot("dob") })
    .prepare(),
);

export function setLegs(db: Db, id: string, list: readonly Leg[]): void {
  deleteLegs(db).run({ id });
  for (const [position, leg] of list.entries()) insertLeg(db).run({ id, position, ...leg });
}

export function setPassengers(db: Db, id: string, list: readonly Passenger[]): void {
  deletePassengers(db).run({ id });
  for (const [position, passenger] of list.entries()) insertPassenger(db).run({ id, position, ...passenger });
}
