import type { Random } from "../../../src/define.js";
import { arrivalDay, type Journey, leavesAfter, type Route } from "../journeys.js";
import type { Departure } from "../records.js";
import type { ScheduledFlight } from "../rows.js";
import { addDays, NOW, TODAY } from "../rules.js";
import type { FlightStatus } from "../schema.js";

/** Flying time in minutes from each hub. Every other pair of airports needs a connection. */
const MINUTES = {
  DEN: { ORD: 150, SEA: 160, SFO: 150, LAX: 145, PHX: 110, ATL: 175, MIA: 235, BOS: 240, PHL: 215 },
  ORD: { SEA: 245, SFO: 260, LAX: 250, PHX: 215, ATL: 115, MIA: 185, BOS: 145, PHL: 125 },
};
/** The first and last hour of each of a route's daily departures. */
const WAVES = [
  [6, 9],
  [11, 15],
  [17, 21],
] as const;
const MINUTES_A_DAY = 24 * 60;

const daysFromToday = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => addDays(TODAY, first + at));

export const AIRPORTS = ["DEN", ...Object.keys(MINUTES.DEN)];
export const PAST_DAYS = daysFromToday(-3, -1);
export const COMING_DAYS = daysFromToday(1, 10);

function clock(minutes: number): string {
  const time = new Date(minutes * 60_000).toISOString().slice(11, 19);
  return minutes < MINUTES_A_DAY ? time : `${time}+1`;
}

function statusOn(random: Random, date: string, departs: number, arrives: number): FlightStatus {
  if (random.next() < 0.04) return "cancelled";
  if (date !== TODAY) return date < TODAY ? "landed" : "available";
  const hasPassed = (minutes: number) => minutes < MINUTES_A_DAY && `${TODAY}T${clock(minutes)}` <= NOW;
  if (hasPassed(departs)) return hasPassed(arrives) ? "landed" : "flying";
  return random.pick(["on time", "delayed"]);
}

function onSale(random: Random) {
  const seats = (most: number) => (random.next() < 0.06 ? 0 : random.int(1, most));
  return {
    available_seats: { basic_economy: seats(18), economy: seats(20), business: seats(12) },
    prices: { basic_economy: random.int(55, 105), economy: random.int(130, 260), business: random.int(420, 880) },
  };
}

function inventFlights(random: Random): ScheduledFlight[] {
  const routes = Object.entries(MINUTES).flatMap(([hub, others]) =>
    Object.entries(others).flatMap(([other, minutes]) => [
      { origin: hub, destination: other, minutes },
      { origin: other, destination: hub, minutes },
    ]),
  );
  const slots = random.shuffle(routes.flatMap((route) => WAVES.map((wave) => ({ ...route, wave }))));
  return slots.map(({ origin, destination, minutes, wave: [first, last] }, at) => {
    const departs = 60 * random.int(first, last) + 5 * random.int(0, 11);
    const arrives = departs + minutes + 5 * random.int(-2, 4);
    const dates = [...PAST_DAYS, TODAY, ...COMING_DAYS].map((date) => {
      const status = statusOn(random, date, departs, arrives);
      return [date, { status, ...(status === "available" && onSale(random)) }] as const;
    });
    return {
      flight_number: `TS${101 + at}`,
      origin,
      destination,
      scheduled_departure_time_est: clock(departs),
      scheduled_arrival_time_est: clock(arrives),
      dates: Object.fromEntries(dates),
    };
  });
}

const NOT_ON_SALE = { basic_economy: 0, economy: 0, business: 0 };

/** Two weeks of flights around today, which every task shares. */
export class Timetable {
  readonly flights: readonly ScheduledFlight[];
  readonly departures: readonly Departure[];
  private readonly byOriginAndDate = new Map<string, Departure[]>();

  constructor(random: Random) {
    this.flights = inventFlights(random);
    this.departures = this.flights.flatMap(({ dates, ...flight }) =>
      Object.entries(dates).map(([date, day]) => ({
        ...flight,
        date,
        available_seats: NOT_ON_SALE,
        prices: NOT_ON_SALE,
        ...day,
      })),
    );
    for (const departure of this.departures) {
      const { origin, date } = departure;
      this.byOriginAndDate.set(`${origin} ${date}`, [...this.leaving(origin, date), departure]);
    }
  }

  leaving(origin: string, date: string): readonly Departure[] {
    return this.byOriginAndDate.get(`${origin} ${date}`) ?? [];
  }

  /** What the two search tools would find if every flight were on sale. */
  journeys({ origin, destination }: Route, date: string): Journey[] {
    return this.leaving(origin, date).flatMap((first) =>
      first.destination === destination
        ? [[first]]
        : this.leaving(first.destination, arrivalDay(first))
            .filter((second) => second.destination === destination && leavesAfter(first, second))
            .map((second) => [first, second]),
    );
  }
}
