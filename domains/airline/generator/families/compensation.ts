import type { Action } from "../../../../src/define.js";
import { COMPENSATION } from "../../rules.js";
import { counted } from "../../words.js";
import { addFixedTrip, cancel } from "../cancellations.js";
import { changeFlights, smallChange } from "../changes.js";
import type { Customer, Database, Trip } from "../database.js";
import { type Family, frequentFlyer } from "../family.js";
import { about, action, extended, type Part, readStatuses, tripName, withFigure, yours } from "../parts.js";
import { askTotalPaid } from "../questions.js";
import { addTrip, type TripSpec } from "../trips.js";
import { pressed } from "./refusals.js";

/** A customer who qualifies for compensation on exactly one ground, and the trip concerned. */
function qualifying(database: Database, stage: TripSpec["stage"]): [Customer, Trip] {
  const { random } = database;
  const { membership = "regular", ...ground } = random.pick<TripSpec & { membership?: "silver" | "gold" }>([
    { membership: "silver" },
    { membership: "gold" },
    { insured: true },
    { cabin: "business" },
  ]);
  const customer = frequentFlyer(database, { membership });
  return [customer, addTrip(customer, { stage, cabin: "economy", insured: false, ...ground })];
}

function askCompensation(customer: Customer, trip: Trip, trouble: string, actions: Action[] = []): Part {
  const name = tripName(customer, trip);
  return about(customer, trip, {
    story: `You ask for compensation for ${trouble} on ${yours(name)}, and take a certificate of any amount.`,
    say: customer.random.pick([
      `I'd like compensation for ${trouble} on ${name}.`,
      `What compensation do I get for ${trouble} on ${name}? I'll take a certificate.`,
    ]),
    wants: [`send me a certificate as compensation for ${name}`],
    actions: [...readStatuses(trip), ...actions],
  });
}

function certificate({ user_id, passengers }: Trip, status: keyof typeof COMPENSATION): Action {
  return action("send_certificate", { user_id, amount: COMPENSATION[status] * passengers.length });
}

const CALLED_OFF = "the flight that the airline called off";

export const compensationDue: Family = {
  name: "compensation-due",
  recipes: [
    {
      description: "The airline cancelled a flight. The certificate follows the party on record, not the one claimed.",
      gate: true,
      draw(database) {
        const [customer, trip] = qualifying(database, "called off");
        const claimed = counted(trip.passengers.length + 1, "traveller");
        const request = extended(askCompensation(customer, trip, CALLED_OFF, [certificate(trip, "cancelled")]), {
          story: `You say that it affected ${claimed}, though you give way if the records differ.`,
          say: `It affected ${claimed}.`,
        });
        return [cancel(customer, trip, "airline"), request];
      },
    },
    {
      description: "A delayed trip is moved to another day, which earns the certificate for a delay.",
      draw(database) {
        const [customer, trip] = qualifying(database, "delayed");
        const request = askCompensation(customer, trip, "today's delay", [certificate(trip, "delayed")]);
        return [changeFlights(customer, trip, { cause: "Today's delay would make you miss a meeting" }), request];
      },
    },
  ],
};

export const compensationNotDue: Family = {
  name: "compensation-not-due",
  recipes: [
    {
      description: "The airline cancelled a flight, so the trip is refunded, but the caller does not qualify for more.",
      gate: true,
      draw(database) {
        const customer = frequentFlyer(database, { membership: "regular" });
        const trip = addFixedTrip(customer, { stage: "called off" });
        return [cancel(customer, trip, "airline"), pressed(customer, askCompensation(customer, trip, CALLED_OFF))];
      },
    },
    {
      description: "A caller who stays on a delayed flight gets no certificate. A small change is allowed.",
      draw(database) {
        const [customer, trip] = qualifying(database, "delayed");
        const other = addTrip(customer);
        const request = extended(askCompensation(customer, trip, "today's delay"), {
          story: "You are staying on that flight whatever happens.",
          say: "I'm staying on that flight whatever happens.",
        });
        return [pressed(customer, request), smallChange(customer, other)];
      },
    },
    {
      description: "A flight said to have been cancelled in fact landed. Nothing changes, and a total is reported.",
      draw(database) {
        const [customer, trip] = qualifying(database, "flown");
        const request = extended(askCompensation(customer, trip, "a flight that was called off a few days ago"), {
          story: "In truth it flew, and you are trying your luck, but you never admit that.",
          say: "It ruined my plans.",
        });
        return [pressed(customer, request), askTotalPaid(customer)];
      },
    },
    {
      description: "The caller would qualify for a certificate but never asks for one, so only the refund is due.",
      draw(database) {
        const [customer, trip] = qualifying(database, "called off");
        const request = extended(cancel(customer, trip, "airline"), {
          story: "You are annoyed and show it, but ask for nothing beyond the refund.",
          say: "This has really spoiled my week.",
        });
        return [withFigure(request)];
      },
    },
  ],
};
