import { type Scene, suppose } from "../../common/hard/part.js";
import { AIRPORTS, COMING_DAYS } from "../generator/timetable.js";
import { arrivalDay, type Journey, type Route } from "../journeys.js";
import type { Departure } from "../records.js";
import { fareOf, TODAY } from "../rules.js";
import { CABINS, type Cabin } from "../schema.js";
import { type Account, byId, selfOf, type Trip } from "./account.js";
import { chance, daysAgo, retried } from "./draws.js";
import { networkOf } from "./network.js";
import type { Look } from "./prices.js";
import { rules } from "./rules.js";
import { CHANNELS } from "./schema.js";

export const minutesOf = (time: string) => 60 * Number(time.slice(0, 2)) + Number(time.slice(3, 5));

export function connects(look: Look, [first, second]: Journey, cabin: Cabin): boolean {
  if (!first || !second) return true;
  const wait = minutesOf(second.scheduled_departure_time_est) - minutesOf(first.scheduled_arrival_time_est);
  return wait >= look(rules.connectionTime, { hub: second.origin === "DEN" ? "DEN" : "ORD", cabin, date: first.date });
}

/** From the first take-off to the last landing, as text that sorts by time. */
function spanOf(journey: Journey): [string, string] {
  const [first, last] = [journey[0], journey.at(-1)];
  if (!first || !last) return ["", ""];
  return [first.date + first.scheduled_departure_time_est, arrivalDay(last) + last.scheduled_arrival_time_est];
}

function newRoute(taken: readonly Route[], { random }: Scene): Route {
  const [origin = "", destination = ""] = random.shuffle(AIRPORTS);
  suppose(!taken.some((route) => route.origin === origin && route.destination === destination), "the route is new");
  return { origin, destination };
}

interface Wanted extends Partial<Pick<Trip, "cabin" | "channel" | "passengers">> {
  /** The day of booking. */
  date?: string;
  /** Whether the airline has cancelled one of its flights. */
  isDisrupted?: boolean;
  /** Trips that are drawn and not yet on the account. */
  beside?: readonly Trip[];
}

/** A reservation that is not on the account yet. It overlaps no other, and its fares were no higher than today's. */
export function newTrip(account: Account, scene: Scene, wanted: Wanted = {}): Trip {
  const { random } = scene;
  const network = networkOf(scene);
  const { peek } = scene.book.reading();
  const { cabin = random.pick([...CABINS, "economy"]), channel = random.pick(CHANNELS) } = wanted;
  const taken = [...account.trips, ...account.planned, ...(wanted.beside ?? [])];
  const busy = taken.map(({ legs }) => spanOf(legs));
  const isFree = ([start, end]: [string, string]) => busy.every(([from, until]) => end < from || until < start);
  const { route, journey } = retried(() => {
    const route = newRoute(taken, scene);
    const days = wanted.isDisrupted ? COMING_DAYS.slice(1, 6) : [random.pick(COMING_DAYS)];
    const fitting = days
      .flatMap((day) => network.timetable.journeys(route, day))
      .filter((flights) => flights.some(({ status }) => status === "cancelled") === Boolean(wanted.isDisrupted))
      .filter((flights) => isFree(spanOf(flights)) && connects(peek, flights, cabin));
    suppose(fitting.length > 0, "a journey fits");
    return { route, journey: random.pick(fitting) };
  });
  const usual = { basic_economy: 80, economy: 190, business: 640 }[cabin];
  return {
    id: network.newCode(),
    ...route,
    cabin,
    channel,
    bookedOn: wanted.date && wanted.date < TODAY ? wanted.date : daysAgo(random, 2, 125),
    methodId: random.pick(account.cards).id,
    isInsured: chance(random, 0.3),
    passengers: wanted.passengers ?? [selfOf(account), ...account.companions.slice(0, random.pick([0, 1, 1, 2]))],
    legs: journey.map((flight) => ({ ...flight, price: (flight.prices[cabin] || usual) - random.int(0, 25) })),
    bags: random.int(0, 2),
    isChanged: false,
    isCancelled: false,
  };
}

export function newTrips(account: Account, scene: Scene, count: number, wanted: (at: number) => Wanted): Trip[] {
  const beside: Trip[] = [];
  for (let at = 0; at < count; at++) beside.push(newTrip(account, scene, { ...wanted(at), beside }));
  return beside;
}

/** Where there is one, a trip that an earlier request may have changed. */
export function tripToBuildOn(account: Account, scene: Scene): Trip {
  if (account.recent.length > 0) return byId(account.trips, scene.random.pick(account.recent));
  const trip = newTrip(account, scene);
  account.trips.push(trip);
  return trip;
}

export const startOf = ({ legs }: Trip): string => legs[0]?.date ?? "";
export const faresOf = ({ legs, passengers }: Trip): number => passengers.length * fareOf(legs);
export const isOnSale = ({ legs }: Trip): boolean => legs.every(({ status }) => status === "available");

const seatKey = ({ flight_number, date }: Departure, cabin: Cabin) => `${flight_number} ${date} ${cabin}`;

export const hasSeats = ({ seats }: Account, journey: Journey, cabin: Cabin, party: number): boolean =>
  journey.every(
    (flight) =>
      flight.status === "available" && flight.available_seats[cabin] + (seats[seatKey(flight, cabin)] ?? 0) >= party,
  );

export function moveSeats({ seats }: Account, journey: Journey, cabin: Cabin, count: number): void {
  for (const key of journey.map((flight) => seatKey(flight, cabin))) seats[key] = (seats[key] ?? 0) + count;
}

/** Puts a trip on these flights in this cabin. */
export function reseat(account: Account, trip: Trip, legs: Trip["legs"], cabin = trip.cabin): void {
  moveSeats(account, trip.legs, trip.cabin, trip.passengers.length);
  moveSeats(account, legs, cabin, -trip.passengers.length);
  Object.assign(trip, { legs, cabin, isChanged: true });
}
