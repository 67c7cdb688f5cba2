import type { Departure, FlightOnDate, Leg, Reservation } from "./records.js";
import { addDays, fareOf } from "./rules.js";
import type { Cabin } from "./schema.js";

/** The way from one airport to another: a nonstop flight or a connection. */
export type Journey = readonly Departure[];

export type Route = { origin: string; destination: string };

export function arrivalDay({ date, scheduled_arrival_time_est: arrival }: Departure): string {
  return arrival.endsWith("+1") ? addDays(date, 1) : date;
}

/** Whether a flight that leaves on the day `first` lands can follow it. τ²-bench compares the times as text. */
export function leavesAfter(first: Departure, second: Departure): boolean {
  return second.scheduled_departure_time_est >= first.scheduled_arrival_time_est;
}

export function lengthOf(journey: Journey): number {
  const starts = journey.map((flight) => Date.parse(`${flight.date}T${flight.scheduled_departure_time_est}Z`));
  const ends = journey.map((flight) =>
    Date.parse(`${arrivalDay(flight)}T${flight.scheduled_arrival_time_est.slice(0, 8)}Z`),
  );
  return Math.max(...ends) - Math.min(...starts);
}

export function hasRoom(journey: Journey, cabin: Cabin, party: number): boolean {
  return journey.every((flight) => flight.status === "available" && flight.available_seats[cabin] >= party);
}

/** The journey's legs at today's prices. */
export function legsOf(journey: Journey, cabin: Cabin): Leg[] {
  return journey.map(({ flight_number, origin, destination, date, prices }) => ({
    flight_number,
    origin,
    destination,
    date,
    price: prices[cabin],
  }));
}

export function flightsOf(legs: readonly FlightOnDate[]): FlightOnDate[] {
  return legs.map(({ flight_number, date }) => ({ flight_number, date }));
}

export type Direction = "outbound" | "return";

export function legsByDirection({ flights, destination }: Reservation): Record<Direction, Leg[]> {
  const turn = flights.findIndex((leg) => leg.destination === destination) + 1;
  return { outbound: flights.slice(0, turn), return: flights.slice(turn) };
}

export function routeOf({ origin, destination }: Route, direction: Direction): Route {
  return direction === "outbound" ? { origin, destination } : { origin: destination, destination: origin };
}

/** A reservation's legs with those of one direction replaced. */
export function withLegs(reservation: Reservation, direction: Direction, legs: Leg[]): Leg[] {
  const after = { ...legsByDirection(reservation), [direction]: legs };
  return [...after.outbound, ...after.return];
}

/** What it costs to move a reservation's party to these legs. Negative for a refund. */
export function fareDifference({ passengers, flights }: Reservation, legs: readonly Leg[]): number {
  return passengers.length * (fareOf(legs) - fareOf(flights));
}
