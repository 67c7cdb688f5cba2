import type { Action } from "../../../src/define.js";
import { hasRoom, type Journey, legsOf, lengthOf, type Route } from "../journeys.js";
import type { Leg } from "../records.js";
import { fareOf } from "../rules.js";
import type { Cabin } from "../schema.js";
import type { Customer } from "./database.js";
import { action } from "./parts.js";
import { isBookedOn } from "./trips.js";
import { need, needed } from "./unsuitable.js";

/** How a customer picks among a day's journeys. */
export interface Preference {
  words: string;
  /** Lower is better. */
  score(journey: Journey, cabin: Cabin): number;
  /** Counted from 0. */
  place?: number;
  accepts?(journey: Journey): boolean;
}

const fare = (journey: Journey, cabin: Cabin) => fareOf(legsOf(journey, cabin));

export const CHEAPEST: Preference = { words: "the cheapest option", score: fare };

export const PREFERENCES: readonly Preference[] = [
  CHEAPEST,
  { words: "the second cheapest option", score: fare, place: 1 },
  { words: "the fastest option from takeoff to final landing", score: lengthOf },
  { words: "the cheapest nonstop", score: fare, accepts: (journey) => journey.length === 1 },
  {
    words: "the cheapest option that leaves after 10 am Eastern",
    score: fare,
    accepts: ([first]) => needed(first).scheduled_departure_time_est > "10:00:00",
  },
];

interface Wanted {
  route: Route;
  date: string;
  cabin: Cabin;
  party: number;
  preference: Preference;
}

/** The one journey that a preference singles out from several, and the searches that find it. */
export function choose(customer: Customer, wanted: Wanted): { legs: Leg[]; searches: Action[] } {
  const { route, date, cabin, party, preference } = wanted;
  const { score, place = 0, accepts = () => true } = preference;
  const journeys = customer.database.timetable.journeys(route, date);
  // The customer's own seats could come free earlier in the task, which would change the options.
  need(!journeys.flat().some((flight) => isBookedOn(customer, flight)));
  const options = journeys
    .filter((journey) => hasRoom(journey, cabin, party) && accepts(journey))
    .sort((a, b) => score(a, cabin) - score(b, cabin));
  const scores = options.slice(0, place + 2).map((journey) => score(journey, cabin));
  need(new Set(scores).size === place + 2);
  return {
    legs: legsOf(needed(options[place]), cabin),
    searches: ["search_direct_flight", "search_onestop_flight"].map((tool) => action(tool, { ...route, date })),
  };
}
