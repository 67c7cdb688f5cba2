import type { Action } from "../../../src/define.js";
import type { Scene } from "../../common/hard/part.js";
import { sum } from "../../common/sum.js";
import { COMING_DAYS, type Timetable } from "../generator/timetable.js";
import { arrivalDay, type Journey, type Route } from "../journeys.js";
import type { Cabin } from "../schema.js";
import { dayName } from "../words.js";
import type { Account } from "./account.js";
import { scaled } from "./draws.js";
import type { Look } from "./prices.js";
import { rules } from "./rules.js";
import { connects, hasSeats, minutesOf } from "./trips.js";

export const journeysOn = (timetable: Timetable, route: Route, days: readonly string[]): Journey[] =>
  days.flatMap((day) => timetable.journeys(route, day));

export const canBeSold = (look: Look, account: Account, journey: Journey, cabin: Cabin, party: number): boolean =>
  hasSeats(account, journey, cabin, party) && connects(look, journey, cabin);

/** What one passenger pays, with the levies. */
export const priceOf = (look: Look, journey: Journey, cabin: Cabin): number =>
  sum(
    journey.map(
      ({ prices, origin, date }) => prices[cabin] + look(rules.airportLevy, { airport: origin, cabin, date }),
    ),
  );

export const journeyName = (journey: Journey): string =>
  `${journey.map(({ flight_number }) => flight_number).join(" and ")} on ${journey[0]?.date}`;

export const searchFor = ({ origin, destination }: Route, journey: Journey): Action => ({
  tool: journey.length > 1 ? "search_onestop_flight" : "search_direct_flight",
  arguments: { origin, destination, date: journey[0]?.date ?? "" },
});

/** When a customer can travel, on days other than `except`. */
export function newWindow(scene: Scene, except?: string) {
  const { random, say } = scene;
  const length = scaled(scene, 1, 4);
  const spans = COMING_DAYS.slice(0, -length).map((_, at) => COMING_DAYS.slice(at, at + length));
  const days = random.pick(spans.filter((span) => !span.includes(except ?? "")));
  const [first, last] = [dayName(days[0] ?? ""), dayName(days.at(-1) ?? "")];
  const leaves = `0${random.int(6, 8)}:${random.pick(["00", "30"])}`;
  const lands = `${random.int(21, 23)}:${random.pick(["00", "30"])}`;
  return {
    days,
    words: say(
      `I can leave on any day from ${first} to ${last}, both included, at ${leaves} or later, and I must land by ${lands} on that same day. Times are Eastern, and a connection is fine.`,
      `Any departure between ${first} and ${last} inclusive would do, with or without a stop, provided that it takes off no earlier than ${leaves} Eastern and gets in that day no later than ${lands} Eastern.`,
    ),
    suits(journey: Journey): boolean {
      const [start, end] = [journey[0], journey.at(-1)];
      if (!start || !end || arrivalDay(end) !== start.date) return false;
      return (
        minutesOf(start.scheduled_departure_time_est) >= minutesOf(leaves) &&
        minutesOf(end.scheduled_arrival_time_est) <= minutesOf(lands)
      );
    },
  };
}
