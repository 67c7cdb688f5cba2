import type { Action } from "../../../src/define.js";
import { totalOf } from "../rules.js";
import type { Customer, Trip } from "./database.js";
import {
  about,
  action,
  dropped,
  type Errand,
  type Part,
  readStatuses,
  tripName,
  type Wording,
  yours,
} from "./parts.js";
import { addTrip, type TripSpec } from "./trips.js";

const REASONS = {
  plans: [
    { story: "the conference you were going to was put off", say: "The conference I was going to was put off." },
    { story: "a new job leaves you no time to travel", say: "My new job leaves me no time to travel." },
    { story: "you have decided to drive instead", say: "I've decided to drive instead." },
  ],
  covered: [
    { story: "you are ill and your doctor has told you not to fly", say: "I'm ill, and my doctor told me not to fly." },
    { story: "you are about to have surgery", say: "I'm about to have surgery." },
    { story: "a severe storm is forecast", say: "A severe storm is forecast." },
  ],
  mistake: [{ story: "you picked the wrong date", say: "I picked the wrong date." }],
  airline: [
    { story: "the airline has called off one of the flights", say: "The airline called off one of the flights." },
  ],
} satisfies Record<string, Wording[]>;

type ReasonKind = keyof typeof REASONS;

export function reasonOf({ random }: Customer, kind: ReasonKind): Wording {
  return random.pick(REASONS[kind]);
}

export const cancelAction = ({ reservation_id }: Trip): Action => action("cancel_reservation", { reservation_id });

export function cancel(customer: Customer, trip: Trip, kind: ReasonKind): Errand {
  const { random } = customer;
  const name = tripName(customer, trip);
  const reason = reasonOf(customer, kind);
  const request = random.pick([`I need to cancel ${name}.`, `Please cancel ${name} and refund it.`]);
  const part = about(customer, trip, {
    story: random.pick([
      `You want to cancel ${yours(name)} and get your money back, because ${reason.story}.`,
      `Since ${reason.story}, you want ${yours(name)} cancelled and refunded.`,
    ]),
    say: random.pick([request, `${request} ${reason.say}`]),
    wants: [`cancel ${name}`],
    facts: { reason: reason.say },
    actions: [...readStatuses(trip), cancelAction(trip)],
  });
  return { ...part, cost: -totalOf(trip.payment_history) };
}

export function refusedCancellation(customer: Customer, trip: Trip, kind: ReasonKind): Part {
  return dropped(cancel(customer, trip, kind));
}

/** A trip that meets none of the conditions for cancelling, unless `spec` makes it. */
export function addFixedTrip(customer: Customer, spec: TripSpec = {}): Trip {
  return addTrip(customer, { cabin: customer.random.pick(["basic_economy", "economy"]), insured: false, ...spec });
}

/** A trip that meets exactly one condition for cancelling, and a reason that goes with it. */
export function addCancellableTrip(customer: Customer, spec: TripSpec = {}): [Trip, ReasonKind] {
  const { random } = customer;
  const [ground, kind] = random.pick<[TripSpec, ReasonKind]>([
    [{ bookedHoursAgo: random.int(2, 22) }, "plans"],
    [{ cabin: "business" }, "plans"],
    [{ insured: true }, "covered"],
  ]);
  return [addFixedTrip(customer, { ...spec, ...ground }), kind];
}
