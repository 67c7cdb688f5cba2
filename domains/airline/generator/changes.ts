import type { Action } from "../../../src/define.js";
import { inventName } from "../../common/people.js";
import {
  type Direction,
  fareDifference,
  flightsOf,
  hasRoom,
  legsByDirection,
  legsOf,
  routeOf,
  withLegs,
} from "../journeys.js";
import type { Leg, Passenger } from "../records.js";
import { addDays, BAG_FEE, paidBags } from "../rules.js";
import type { Cabin } from "../schema.js";
import { cabinName, counted, dateName, dayName, fullName } from "../words.js";
import { choose, PREFERENCES, type Preference } from "./choices.js";
import { type Customer, SAVED_PASSENGERS, type Trip } from "./database.js";
import { about, action, type Errand, type Part, type Request, tripName, yours } from "./parts.js";
import { COMING_DAYS } from "./timetable.js";
import { startOf } from "./trips.js";
import { need, needed } from "./unsuitable.js";
import { anyCard, type Payer } from "./wallet.js";

/** An errand, and the trip as it leaves it. */
export interface Change extends Errand {
  after: Trip;
}

/** A request about a trip that also says how to pay. */
function paidRequest(customer: Customer, trip: Trip, payer: Payer, request: Request & { actions: Action[] }): Part {
  const { random } = customer;
  const payment = random.pick([
    { story: "Any charge or refund should go to", say: "Any charge or refund can go to" },
    { story: "If money changes hands, you use", say: "If money changes hands, use" },
    { story: "You settle any difference with", say: "Settle any difference with" },
  ]);
  return about(customer, trip, {
    story: `${request.story} ${payment.story} ${yours(payer.name)}.`,
    say: `${request.say} ${payment.say} ${payer.name}.`,
    wants: request.wants.map((want) => `${want}, paying with ${payer.name}`),
    facts: { "payment method": `Please use ${payer.name}.` },
    actions: request.actions,
  });
}

export function updateBags(
  customer: Customer,
  trip: Trip,
  added: number,
  payer: Payer,
): { write: Action; cost: number } {
  const total_baggages = trip.total_baggages + added;
  const nonfree_baggages = paidBags(total_baggages, trip.passengers.length, customer.profile.membership, trip.cabin);
  const { reservation_id } = trip;
  return {
    write: action("update_reservation_baggages", {
      reservation_id,
      total_baggages,
      nonfree_baggages,
      payment_id: payer.id,
    }),
    cost: BAG_FEE * (nonfree_baggages - trip.nonfree_baggages),
  };
}

export function addBags(customer: Customer, trip: Trip, added = customer.random.int(1, 4)): Errand {
  const { random } = customer;
  const name = tripName(customer, trip);
  const payer = anyCard(customer, trip);
  const { write, cost } = updateBags(customer, trip, added, payer);
  const more = counted(added, "more checked bag");
  const total = counted(trip.total_baggages + added, "checked bag");
  const wants = [`add ${more} to ${name}`];
  const load = random.pick(["camping gear", "presents", "work samples", "winter clothes", "a box of books"]);
  const wording = random.pick([
    {
      story: `With ${load} to take along, you need ${more} on ${yours(name)}.`,
      say: `I need ${more} on ${name}.`,
      wants,
    },
    {
      story: `You have started packing for ${yours(name)}, and need ${more} than you booked.`,
      say: `I'm taking ${load} along, so please add ${more} to ${name}.`,
      wants,
    },
    {
      story: `You want ${yours(name)} to have ${total} in total, and do not remember how many it has now.`,
      say: `I'd like ${name} to have ${total} in total.`,
      wants: [`add checked bags to ${name}, to have ${total} in total`],
    },
  ]);
  return { ...paidRequest(customer, trip, payer, { ...wording, actions: [write] }), cost };
}

export function updateFlights({ reservation_id }: Trip, cabin: Cabin, legs: readonly Leg[], payer: Payer): Action {
  return action("update_reservation_flights", {
    reservation_id,
    cabin,
    flights: flightsOf(legs),
    payment_id: payer.id,
  });
}

/** The trip's flights at today's prices in another cabin, and the searches that show those prices. */
export function repriced(
  customer: Customer,
  trip: Trip,
  cabin: Cabin,
): { legs: Leg[]; searches: Action[]; cost: number } {
  const { timetable } = customer.database;
  const departures = trip.flights.map(({ origin, date, flight_number }) =>
    needed(timetable.leaving(origin, date).find((flight) => flight.flight_number === flight_number)),
  );
  need(hasRoom(departures, cabin, trip.passengers.length));
  const legs = legsOf(departures, cabin);
  const searches = legs.map(({ origin, destination, date }) =>
    action("search_direct_flight", { origin, destination, date }),
  );
  return { legs, searches, cost: fareDifference(trip, legs) };
}

export function changeCabin(customer: Customer, trip: Trip, cabin: Cabin, payer = anyCard(customer, trip)): Change {
  const { legs, searches, cost } = repriced(customer, trip, cabin);
  const [name, target] = [tripName(customer, trip), cabinName(cabin)];
  const verb = cost > 0 ? "upgrade" : "downgrade";
  const wording = customer.random.pick([
    {
      story: `You have decided to ${verb} ${yours(name)} to ${target}, on the same flights.`,
      say: `I'd like to ${verb} ${name} to ${target}, on the same flights.`,
    },
    {
      story: `The flights of ${yours(name)} suit you, but you would rather sit in ${target}.`,
      say: `Could you put ${name} in ${target}? The flights themselves are fine.`,
    },
  ]);
  const wants = [`${verb} the cabin of ${name} to ${target}`];
  const actions = [...searches, updateFlights(trip, cabin, legs, payer)];
  return {
    ...paidRequest(customer, trip, payer, { ...wording, wants, actions }),
    cost,
    after: { ...trip, cabin, flights: legs },
  };
}

interface Move {
  direction?: Direction;
  date?: string;
  preference?: Preference;
  payer?: Payer;
  /** Why, where the rest of the story already gives a reason. */
  cause?: string;
}

/** Another day for one direction, which leaves a clear day between the two. */
export function otherDay({ random }: Customer, trip: Trip, direction: Direction): string {
  const legs = legsByDirection(trip);
  const back = legs.return[0]?.date;
  const fits = (day: string) =>
    direction === "return" ? day > addDays(startOf(trip), 1) : back === undefined || addDays(day, 1) < back;
  return needed(random.shuffle(COMING_DAYS).find((day) => day !== legs[direction][0]?.date && fits(day)));
}

export function changeFlights(customer: Customer, trip: Trip, move: Move = {}): Change {
  const { random } = customer;
  const isRound = trip.flight_type === "round_trip";
  const {
    direction = isRound ? random.pick(["outbound", "return"] as const) : "outbound",
    date = otherDay(customer, trip, direction),
    preference = random.pick(PREFERENCES),
    payer = anyCard(customer, trip),
  } = move;
  const { cabin, passengers } = trip;
  const chosen = choose(customer, {
    route: routeOf(trip, direction),
    date,
    cabin,
    party: passengers.length,
    preference,
  });
  const legs = withLegs(trip, direction, chosen.legs);
  const name = `${isRound ? `the ${direction} journey of ` : ""}${tripName(customer, trip)}`;
  const anyCause = random.pick([
    "A meeting has been rescheduled",
    "Your host has other plans",
    "Your shifts have changed",
  ]);
  // By name, because after a change of cabin "the same" could mean either one.
  const staying = `staying in ${cabinName(cabin)}`;
  const request = {
    story: `${move.cause ?? anyCause}, so you want to move ${yours(name)} to ${dayName(date)}, ${staying}. Of that day's flights you want ${preference.words}.`,
    say: random.pick([
      `I need to move ${name} to ${dayName(date)}. I'd like ${preference.words}, ${staying}.`,
      `Can you reschedule ${name} to ${dayName(date)}? Give me ${preference.words}, ${staying}.`,
    ]),
    wants: [`change the flights of ${name} to ${dayName(date)}`],
    actions: [...chosen.searches, updateFlights(trip, cabin, legs, payer)],
  };
  return {
    ...paidRequest(customer, trip, payer, request),
    cost: fareDifference(trip, legs),
    after: { ...trip, flights: legs },
  };
}

interface PassengerEdit extends Request {
  passenger: Passenger;
  /** What the reservation holds by mistake. The profile has it right. */
  mistyped?: Passenger;
}

function passengerEdits(customer: Customer, trip: Trip, old: Passenger): PassengerEdit[] {
  const { random, circle } = customer;
  const name = tripName(customer, trip);
  const [dob, last_name] = [addDays(old.dob, random.pick([-10, -1, 1, 10])), inventName(random).lastName];
  need(last_name !== old.last_name);
  const isCaller = old === circle[0];
  const person = `${fullName(old)}${isCaller ? " (that's me)" : ""}`;
  const whose = isCaller ? "your own" : `${fullName(old)}'s`;
  const corrections = [
    {
      story: `You mistyped ${whose} birth date on ${yours(name)}. The right one is ${dateName(old.dob)}.`,
      say: `The birth date of ${person} is wrong on ${name}. It should be ${dateName(old.dob)}.`,
      wants: [`correct the date of birth of passenger ${fullName(old)} on ${name}`],
      passenger: old,
      mistyped: { ...old, dob },
    },
    {
      story: `The last name in ${whose} passport is now ${last_name}, and ${yours(name)} has to match it.`,
      say: `On ${name}, the last name of ${person} should be ${last_name}, to match a new passport.`,
      wants: [`change the last name of passenger ${fullName(old)} to ${last_name} on ${name}`],
      passenger: { ...old, last_name },
    },
  ];
  if (isCaller) return corrections;
  const at = random.int(trip.passengers.length, circle.length - 1);
  const passenger = needed(circle[at]);
  const who = `${fullName(passenger)}, ${at <= SAVED_PASSENGERS ? "who is saved on my profile" : `born ${dateName(passenger.dob)}`}`;
  const replacement = {
    story: `${fullName(old)} has dropped out of ${yours(name)}. The seat goes to ${yours(who)}.`,
    say: `On ${name}, please replace ${fullName(old)} with ${who}.`,
    wants: [`replace passenger ${fullName(old)} with ${fullName(passenger)} on ${name}`],
    passenger,
  };
  return [...corrections, replacement, replacement];
}

export function changePassenger(customer: Customer, trip: Trip): Errand {
  const old = needed(trip.passengers.at(-1));
  const { passenger, mistyped = old, ...wording } = customer.random.pick(passengerEdits(customer, trip, old));
  trip.passengers = trip.passengers.with(-1, mistyped);
  const passengers = trip.passengers.with(-1, passenger);
  const write = action("update_reservation_passengers", { reservation_id: trip.reservation_id, passengers });
  const facts = { passengers: `${wording.say} Nothing else changes.`, "date of birth": wording.say };
  return { ...about(customer, trip, { ...wording, facts, actions: [write] }), cost: 0 };
}

/** A small change that any upcoming reservation allows. */
export function smallChange(customer: Customer, trip: Trip): Errand {
  return customer.random.pick([addBags, changePassenger])(customer, trip);
}
