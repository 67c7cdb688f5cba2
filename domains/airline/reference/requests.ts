import type { Dialogue } from "../../common/dialogue.js";
import type { Reservation } from "../records.js";
import { totalOf } from "../rules.js";
import { dollars, fullName, listed } from "../words.js";
import { type Account, type Outcome, type TripRequest, tripLabel, upcomingTrips } from "./account.js";
import { book } from "./bookings.js";
import { cancel, compensate } from "./cancellations.js";
import { addBags, changeCabin, changeFlights, changePassenger } from "./changes.js";
import { legsLabel } from "./flights.js";
import type { Topic } from "./reading.js";

export function describeTrip(trip: Reservation): string {
  return `On ${tripLabel(trip)}, ${listed(trip.passengers.map(fullName))} will take ${legsLabel(trip.flights)}.`;
}

/** The outcome of a request that concerns no particular reservation, or nothing when it does concern one. */
export function* aboutAccount(topic: Topic, text: string, account: Account): Dialogue<Outcome | undefined> {
  switch (topic) {
    case "booking":
      return yield* book(text, account);
    case "total paid":
      return `You have paid ${dollars(totalOf(upcomingTrips(account).flatMap((trip) => trip.payment_history)))} in all.`;
    case "total charged":
      return `Today's changes come to ${dollars(account.charged)}.`;
    case "insurance":
      return "I can't add insurance, as it is sold only at booking.";
    case "removal":
      return "I can't take passengers or bags off a reservation.";
    case "destination":
      return "I can't change where a reservation starts or ends.";
    default:
      return undefined;
  }
}

export function* aboutTrip(topic: Topic, request: TripRequest): Dialogue<Outcome> {
  switch (topic) {
    case "cancellation":
      return yield* cancel(request);
    case "compensation":
      return yield* compensate(request);
    case "passenger":
      return changePassenger(request);
    case "bags":
      return yield* addBags(request);
    case "flights":
      return yield* changeFlights(request);
    case "cabin":
      return yield* changeCabin(request);
    default:
      return describeTrip(request.trip);
  }
}
