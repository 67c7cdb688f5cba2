import { call, type Dialogue, lookUp } from "../../common/dialogue.js";
import { flightsOf, hasRoom, type Journey, legsOf, lengthOf, type Route } from "../journeys.js";
import type { Departure, Leg, Reservation } from "../records.js";
import { fareOf } from "../rules.js";
import type { Cabin } from "../schema.js";
import { dayName, listed } from "../words.js";
import { captured } from "./reading.js";

export function* statusesOf({ flights }: Reservation): Dialogue<string[]> {
  const statuses: string[] = [];
  for (const flight of flightsOf(flights)) statuses.push((yield* call("get_flight_status", flight)).content);
  return statuses;
}

export function* nonstops({ origin, destination }: Route, date: string): Dialogue<Departure[]> {
  const found = yield* lookUp<Departure[]>("search_direct_flight", { origin, destination, date });
  return (found ?? []).map((flight) => ({ ...flight, date }));
}

function earliestDeparture(text: string): string {
  const [hour, half] = captured(text, "after (\\d\\d?) ?([ap])m");
  return hour === undefined ? "" : `${String((Number(hour) % 12) + (half === "p" ? 12 : 0)).padStart(2, "0")}:00:00`;
}

/** The journey that the customer's words ask for. Without a preference, it is the cheapest. */
export function* preferredLegs(
  text: string,
  { route, date, cabin, party }: { route: Route; date: string; cabin: Cabin; party: number },
): Dialogue<Leg[] | undefined> {
  const direct = (yield* nonstops(route, date)).map((flight) => [flight]);
  const connecting = /\bnonstop\b/.test(text)
    ? []
    : yield* lookUp<Journey[]>("search_onestop_flight", { ...route, date });
  const score = /\bfastest\b/.test(text) ? lengthOf : (journey: Journey) => fareOf(legsOf(journey, cabin));
  const options = [...direct, ...(connecting ?? [])]
    .filter((journey) => hasRoom(journey, cabin, party))
    .filter(([first]) => first && first.scheduled_departure_time_est > earliestDeparture(text))
    .sort((a, b) => score(a) - score(b));
  const chosen = options[/\bsecond cheapest\b/.test(text) ? 1 : 0];
  return chosen && legsOf(chosen, cabin);
}

export function legsLabel(legs: readonly Leg[]): string {
  return listed(legs.map(({ flight_number, date }) => `${flight_number} on ${dayName(date)}`));
}
