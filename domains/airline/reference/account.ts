import type { Action } from "../../../src/define.js";
import { type Dialogue, lookUp, say } from "../../common/dialogue.js";
import type { Passenger, Reservation, User } from "../records.js";
import { TODAY } from "../rules.js";
import { cityName, fullName } from "../words.js";
import { CABIN, CITY, captured, DAY, reservationIdIn, toAirport, toCabin, toDate } from "./reading.js";

/** What the agent has learned of the caller's account. */
export interface Account {
  user: User;
  /** As the latest tool results show them. */
  trips: Reservation[];
  /** As they were when the call began. */
  originalTrips: readonly Reservation[];
  /** Why the caller wants to cancel, under the words of the request and under each reservation id. */
  reasons: Map<string, string>;
  /** Charges less refunds in this call. */
  charged: number;
}

/** A customer's words, and one reservation that they concern. */
export interface TripRequest {
  text: string;
  account: Account;
  trip: Reservation;
}

export interface Proposal {
  /** Completes "I can …". */
  summary: string;
  /** Negative for a refund. */
  cost: number;
  write: Action;
}

/** Something to put to the customer for a yes, or an answer that ends the matter. */
export type Outcome = Proposal | string;

export function* openAccount(user_id: string): Dialogue<Account | undefined> {
  const user = yield* lookUp<User>("get_user_details", { user_id });
  if (!user) return undefined;
  const trips: Reservation[] = [];
  for (const reservation_id of user.reservations) {
    const trip = yield* lookUp<Reservation>("get_reservation_details", { reservation_id });
    if (trip) trips.push(trip);
  }
  return { user, trips, originalTrips: trips, reasons: new Map(), charged: 0 };
}

export function upcomingTrips({ trips }: Account): Reservation[] {
  return trips.filter(({ flights, status }) => status === null && flights.every(({ date }) => date >= TODAY));
}

/** The caller's reservations that these words pick out. Empty when they fit none, or could mean either of two. */
export function tripsMeant(text: string, account: Account): Reservation[] {
  const id = reservationIdIn(text);
  if (id) return account.trips.filter((trip) => trip.reservation_id === id);
  if (/\b(?:all|each of) my upcoming\b/.test(text)) {
    const cabin = toCabin(captured(text, `upcoming ${CABIN} trips`)[0]);
    return upcomingTrips(account).filter((trip) => trip.cabin === (cabin ?? trip.cabin));
  }
  const [day, city] = captured(text, `(?:${DAY} )?(?:trip|flight) to ${CITY}`);
  const fitting = account.trips.filter(
    ({ destination, flights }) => destination === toAirport(city) && (!day || flights[0]?.date === toDate(day)),
  );
  return fitting.length === 1 ? fitting : [];
}

export function tripLabel({ reservation_id, destination }: Reservation): string {
  return `reservation ${reservation_id} to ${cityName(destination)}`;
}

export function savedPassenger({ user }: Account, name: string): Passenger | undefined {
  return user.saved_passengers.find((saved) => fullName(saved) === name);
}

function cardIn(text: string, { user }: Account, trip?: Reservation): string | undefined {
  if (/\boriginal/.test(text)) return trip?.payment_history[0]?.payment_id;
  const [lastFour] = captured(text, "ending in (\\d{4})");
  return Object.values(user.payment_methods).find(
    (method) => text.includes(method.id) || (method.source === "credit_card" && method.last_four === lastFour),
  )?.id;
}

export const UNKNOWN_CARD = "I can't tell from that description how you are paying, so nothing has changed.";

/** The payment method that the customer has named, or names when asked. */
export function* chosenCard(text: string, account: Account, trip?: Reservation): Dialogue<string | undefined> {
  return cardIn(text, account, trip) ?? cardIn(yield* say("What is your payment method for this?"), account, trip);
}
