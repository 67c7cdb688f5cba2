import { and, eq, sql } from "drizzle-orm";
import { type Db, prepared, ToolError } from "../../../src/define.js";
import { departureRecord, type FlightOnDate, type Leg } from "../records.js";
import { type Cabin, departures } from "../schema.js";

const seatAdder = (seats: "basicSeats" | "economySeats" | "businessSeats") =>
  prepared((db) =>
    db
      .update(departures)
      .set({ [seats]: sql`${departures[seats]} + ${sql.placeholder("seats")}` })
      .where(
        and(
          eq(departures.flightNumber, sql.placeholder("flight_number")),
          eq(departures.date, sql.placeholder("date")),
          eq(departures.status, "available"),
        ),
      )
      .prepare(),
  );

const addSeats = {
  basic_economy: seatAdder("basicSeats"),
  economy: seatAdder("economySeats"),
  business: seatAdder("businessSeats"),
};

/** Sells seats on a flight, and returns the leg at today's price. */
export function takeSeats(db: Db, flight: FlightOnDate, cabin: Cabin, seats: number): Leg {
  const { flight_number, date, origin, destination, status, available_seats, prices } = departureRecord(db, flight);
  if (status !== "available")
    throw new ToolError(`${flight_number} on ${date} is not on sale: its status is ${status}.`);
  if (available_seats[cabin] < seats) {
    throw new ToolError(
      `${flight_number} on ${date} has ${available_seats[cabin]} of the ${seats} ${cabin} seats needed.`,
    );
  }
  addSeats[cabin](db).run({ flight_number, date, seats: -seats });
  return { flight_number, origin, destination, date, price: prices[cabin] };
}

/** Puts seats back on sale. A flight that is no longer on sale stays as it is. */
export function releaseSeats(db: Db, { flight_number, date }: FlightOnDate, cabin: Cabin, seats: number): void {
  addSeats[cabin](db).run({ flight_number, date, seats });
}
