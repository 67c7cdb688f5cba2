import { type Journey, type Route, routeOf } from "../journeys.js";
import type { FlightOnDate, Leg } from "../records.js";
import { addDays, BAG_FEE, fareOf, hoursAgo, INSURANCE_FEE, paidBags, TODAY } from "../rules.js";
import { CABINS, type Cabin, type FlightStatus } from "../schema.js";
import type { Customer, Trip } from "./database.js";
import { AIRPORTS, COMING_DAYS, PAST_DAYS } from "./timetable.js";
import { needed } from "./unsuitable.js";
import { creditCards } from "./wallet.js";

/** When a trip starts, the status of its first flight, and the statuses that a connection may have. */
const STAGES = {
  upcoming: { days: COMING_DAYS, first: "available", onward: ["available"] },
  "called off": { days: COMING_DAYS, first: "cancelled", onward: ["available"] },
  delayed: { days: [TODAY], first: "delayed", onward: ["on time", "delayed"] },
  flown: { days: PAST_DAYS, first: "landed", onward: ["landed"] },
} satisfies Record<string, { days: string[]; first: FlightStatus; onward: FlightStatus[] }>;

export interface TripSpec {
  /** Of the outbound journey. A return journey is always still to come. */
  stage?: keyof typeof STAGES;
  roundTrip?: boolean;
  destination?: string;
  cabin?: Cabin;
  party?: number;
  bags?: number;
  insured?: boolean;
  bookedHoursAgo?: number;
  knowsId?: boolean;
}

const PAST_FARES: Record<Cabin, [number, number]> = {
  basic_economy: [50, 100],
  economy: [120, 250],
  business: [400, 860],
};
const SHORTEST_STAY_DAYS = 3;

export function isBookedOn({ trips }: Customer, { flight_number, date }: FlightOnDate): boolean {
  return trips.some(({ flights }) => flights.some((leg) => leg.flight_number === flight_number && leg.date === date));
}

export function startOf(trip: Trip): string {
  return needed(trip.flights[0]).date;
}

/** An airport that none of these customers has a trip to, so that "my trip to Denver" means one thing. */
export function newDestination(customer: Customer, ...others: Customer[]): string {
  const taken = [customer, ...others].flatMap(({ home, trips }) => [home, ...trips.map((trip) => trip.destination)]);
  return needed(customer.random.shuffle(AIRPORTS).find((airport) => !taken.includes(airport)));
}

function findJourney(customer: Customer, route: Route, stage: keyof typeof STAGES, earliest = ""): Journey | undefined {
  const { days, first, onward } = STAGES[stage];
  const statusesAt = (at: number): FlightStatus[] => (at === 0 ? [first] : onward);
  const free = days.filter((day) => day >= earliest && !customer.trips.some((trip) => startOf(trip) === day));
  const fitting = free.flatMap((day) =>
    customer.database.timetable
      .journeys(route, day)
      .filter((journey) =>
        journey.every(
          (flight, at) =>
            flight.date === day && statusesAt(at).includes(flight.status) && !isBookedOn(customer, flight),
        ),
      ),
  );
  return customer.random.shuffle(fitting)[0];
}

function inventLegs(customer: Customer, route: Route, cabin: Cabin, spec: TripSpec): Leg[] {
  const { random } = customer;
  const { stage = "upcoming", roundTrip } = spec;
  const outbound = needed(findJourney(customer, route, stage));
  const earliest = addDays(needed(outbound[0]).date, SHORTEST_STAY_DAYS);
  const returns = roundTrip ?? (stage === "upcoming" && random.next() < 0.5);
  const back = returns ? findJourney(customer, routeOf(route, "return"), "upcoming", earliest) : [];
  return [...outbound, ...(roundTrip ? needed(back) : (back ?? []))].map(
    ({ flight_number, origin, destination, date }) => ({
      flight_number,
      origin,
      destination,
      date,
      price: random.int(...PAST_FARES[cabin]),
    }),
  );
}

/** Gives the customer a reservation. Unless the spec says otherwise, it is upcoming and was booked days ago. */
export function addTrip(customer: Customer, spec: TripSpec = {}): Trip {
  const { random, profile, circle, database } = customer;
  const {
    destination = newDestination(customer),
    cabin = random.pick(CABINS),
    party = random.pick([1, 1, 2, 2, 3]),
    insured = random.next() < 0.4,
    bookedHoursAgo = random.int(100, 900),
    knowsId = random.next() < 0.3,
  } = spec;
  const route = { origin: customer.home, destination };
  const flights = inventLegs(customer, route, cabin, spec);
  const wanted = random.int(0, party);
  const { bags = wanted - paidBags(wanted, party, profile.membership, cabin) } = spec;
  const paid = paidBags(bags, party, profile.membership, cabin);
  const amount = party * (fareOf(flights) + (insured ? INSURANCE_FEE : 0)) + BAG_FEE * paid;
  const trip: Trip = {
    reservation_id: database.newReservationId(),
    user_id: profile.user_id,
    ...route,
    flight_type: flights.at(-1)?.destination === customer.home ? "round_trip" : "one_way",
    cabin,
    flights,
    passengers: circle.slice(0, party),
    payment_history: [{ payment_id: random.pick(creditCards(customer)).id, amount }],
    created_at: hoursAgo(bookedHoursAgo + random.next() / 2),
    total_baggages: bags,
    nonfree_baggages: paid,
    insurance: insured ? "yes" : "no",
    status: null,
    knowsId,
  };
  customer.trips.push(trip);
  return trip;
}

/** Adds reservations that the task leaves alone, among which the agent must find the right one. */
export function addBystanders(customer: Customer): void {
  const { random } = customer;
  for (let left = random.int(1, 2); left > 0; left--) {
    addTrip(customer, { stage: random.pick(["upcoming", "upcoming", "flown"]) });
  }
}
