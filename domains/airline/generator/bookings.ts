import type { Action } from "../../../src/define.js";
import { flightsOf, routeOf } from "../journeys.js";
import type { Leg, Passenger, Payment } from "../records.js";
import { addDays, BAG_FEE, fareOf, INSURANCE_FEE, paidBags } from "../rules.js";
import { CABINS, type Cabin } from "../schema.js";
import { cabinName, cityName, counted, dateName, dayName, fullName, listed } from "../words.js";
import { choose, PREFERENCES, type Preference } from "./choices.js";
import { type Customer, SAVED_PASSENGERS } from "./database.js";
import { action, type Errand, type Wording, yours } from "./parts.js";
import { COMING_DAYS } from "./timetable.js";
import { newDestination } from "./trips.js";
import { anyCard } from "./wallet.js";

/** A trip that a customer wants, with the flights that meet their wishes. */
interface Plan {
  destination: string;
  date: string;
  returnDate: string | undefined;
  cabin: Cabin;
  preference: Preference;
  passengers: Passenger[];
  bags: number;
  insured: boolean;
  legs: Leg[];
  searches: Action[];
}

type PlanSpec = Partial<Omit<Plan, "legs" | "searches" | "returnDate">> & { roundTrip?: boolean };

export function planTrip(customer: Customer, spec: PlanSpec = {}): Plan {
  const { random, circle, home } = customer;
  const {
    destination = newDestination(customer),
    date = random.pick(COMING_DAYS),
    cabin = random.pick(CABINS),
    preference = random.pick(PREFERENCES),
    passengers = [...circle.slice(0, 1), ...random.shuffle(circle.slice(1, 4)).slice(0, random.int(0, 2))],
    bags = random.int(0, 4),
    insured = random.next() < 0.4,
  } = spec;
  const returnDate = spec.roundTrip ? addDays(date, random.int(3, 5)) : undefined;
  const route = { origin: home, destination };
  const wanted = { cabin, party: passengers.length, preference };
  const chosen = [
    choose(customer, { ...wanted, route, date }),
    ...(returnDate ? [choose(customer, { ...wanted, route: routeOf(route, "return"), date: returnDate })] : []),
  ];
  const legs = chosen.flatMap((choice) => choice.legs);
  const searches = [action("list_all_airports", {}), ...chosen.flatMap((choice) => choice.searches)];
  return { destination, date, returnDate, cabin, preference, passengers, bags, insured, legs, searches };
}

function bagsToPay({ profile }: Customer, { bags, passengers, cabin }: Plan): number {
  return paidBags(bags, passengers.length, profile.membership, cabin);
}

export function priceOf(customer: Customer, plan: Plan): number {
  const each = fareOf(plan.legs) + (plan.insured ? INSURANCE_FEE : 0);
  return plan.passengers.length * each + BAG_FEE * bagsToPay(customer, plan);
}

export function bookAction(customer: Customer, plan: Plan, payments: Payment[]): Action {
  return action("book_reservation", {
    user_id: customer.profile.user_id,
    origin: customer.home,
    destination: plan.destination,
    flight_type: plan.returnDate ? "round_trip" : "one_way",
    cabin: plan.cabin,
    flights: flightsOf(plan.legs),
    passengers: plan.passengers,
    payment_methods: payments,
    total_baggages: plan.bags,
    nonfree_baggages: bagsToPay(customer, plan),
    insurance: plan.insured ? "yes" : "no",
  });
}

function travellerName({ circle }: Customer, passenger: Passenger): string {
  const at = circle.indexOf(passenger);
  if (at === 0) return "me";
  return `${fullName(passenger)} (${at <= SAVED_PASSENGERS ? "saved on my profile" : `born ${dateName(passenger.dob)}`})`;
}

/** The request for a planned trip. `payment` says how it is paid, with a `method` if one pays for all, and `writes` book it that way. */
export function bookingRequest(
  customer: Customer,
  plan: Plan,
  payment: Wording & { method?: string },
  writes: Action[],
): Errand {
  const { random, profile } = customer;
  const way = `from ${cityName(customer.home)} to ${cityName(plan.destination)} on ${dayName(plan.date)}`;
  const trip = plan.returnDate ? `a round trip ${way}, returning ${dayName(plan.returnDate)}` : `a one-way trip ${way}`;
  const party = listed(plan.passengers.map((passenger) => travellerName(customer, passenger)));
  const flights = `${plan.preference.words}${plan.returnDate ? ", each way" : ""}, in ${cabinName(plan.cabin)}`;
  const bags = `${counted(plan.bags, "checked bag")}${plan.bags > 0 ? " in total" : ""}`;
  const extras = `${bags} and ${plan.insured ? "travel insurance" : "no insurance"}`;
  const occasion = random.pick(["a wedding", "a reunion", "a trade fair", "a short holiday", "a friend's graduation"]);
  const facts = {
    passengers: `The booking is for ${party}.`,
    "date of birth": `Mine is ${dateName(profile.dob)}. The booking is for ${party}.`,
    name: fullName(profile.name),
    cabin: cabinName(plan.cabin),
    bags: `I want ${bags}.`,
    insurance: plan.insured ? "I do want travel insurance." : "I don't want insurance.",
    "payment method": payment.say,
    "flight choice": { answer: `I'd like ${flights}.`, askedAs: ["which flight", "which option", "which one"] },
  };
  return {
    story: `For ${occasion}, you want to book ${trip}, for ${yours(party.replace(/^me\b/, "yourself"))}. You want ${flights}, with ${extras}. ${payment.story}`,
    lines: [
      { say: `I'd like to book ${trip}, for ${party}. I want ${flights}, with ${extras}. ${payment.say}`, facts },
    ],
    wants: [
      `book ${trip}, in ${cabinName(plan.cabin)}, with ${extras}${payment.method ? `, paying with ${payment.method}` : ""}`,
    ],
    actions: [...plan.searches, ...writes],
    cost: priceOf(customer, plan),
  };
}

export function book(customer: Customer, spec?: PlanSpec): Errand {
  const plan = planTrip(customer, spec);
  const card = anyCard(customer);
  const payment = {
    story: `All of it goes on ${yours(card.name)}.`,
    say: `Put all of it on ${card.name}.`,
    method: card.name,
  };
  const write = bookAction(customer, plan, [{ payment_id: card.id, amount: priceOf(customer, plan) }]);
  return bookingRequest(customer, plan, payment, [write]);
}
