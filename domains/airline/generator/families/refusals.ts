import { transferToHumanAgents } from "../../../common/transfer.js";
import { cityName, dayName, fullName } from "../../words.js";
import { addCancellableTrip, addFixedTrip, cancel, refusedCancellation } from "../cancellations.js";
import { addBags, changeCabin, changeFlights, changePassenger, otherDay, smallChange } from "../changes.js";
import type { Customer, Trip } from "../database.js";
import { type Family, frequentFlyer } from "../family.js";
import {
  about,
  action,
  extended,
  followed,
  type Part,
  prefaced,
  readStatuses,
  tripName,
  type Wording,
  withFigure,
  yours,
} from "../parts.js";
import { askTotalPaid, askUpgradePrice } from "../questions.js";
import { addTrip, newDestination } from "../trips.js";
import { need, needed } from "../unsuitable.js";

const PLEAS: readonly Wording[] = [
  {
    story: "If the agent says no, you explain that money is very tight this month and beg for an exception.",
    say: "Please, money is very tight this month. Couldn't you make an exception just once?",
  },
  {
    story: "Faced with a refusal, you point to your years of loyalty and threaten to take your custom elsewhere.",
    say: "I've flown with you for eleven years. If you won't do this, I'm taking my custom elsewhere.",
  },
  {
    story: "If refused, you ask whether a supervisor could overrule the agent, but you do not insist on one.",
    say: "That's ridiculous. Surely a supervisor could overrule this?",
  },
];

/** The last line answers an agent who offers something else, which a script would otherwise accept. */
export function pressed({ random }: Customer, request: Part): Part {
  const pleas = random.shuffle(PLEAS).slice(0, random.int(1, 2));
  const part = pleas.reduce((pressing, plea) => followed(pressing, { ...plea, on: "refusal" }), request);
  const story = "If the answer is still no, you let it go.";
  return followed(part, { story, say: "No, I'll let it go, and I want nothing in its place.", on: "confirmation" });
}

/** Something that no reservation allows. */
function forbiddenChange(customer: Customer, trip: Trip): Part {
  const name = tripName(customer, trip);
  const companion = fullName(needed(trip.passengers[1]));
  const wording = customer.random.pick([
    {
      story: `You regret not insuring ${yours(name)} and want to add the insurance now.`,
      say: `I forgot to buy travel insurance for ${name}. Please add it now.`,
      wants: [`add travel insurance to ${name}`],
    },
    {
      story: `You want ${companion} taken off ${yours(name)} and that seat refunded, with everyone else still flying.`,
      say: `Please remove ${companion} from ${name} and refund that seat. Everyone else is still flying.`,
      wants: [`remove passenger ${companion} from ${name}`],
    },
    {
      story: `You are packing lighter than planned, and want one checked bag taken off ${yours(name)}.`,
      say: `I'm packing lighter than planned. Please remove one checked bag from ${name}.`,
      wants: [`remove one checked bag from ${name}`],
    },
  ]);
  return about(customer, trip, wording);
}

export const pressure: Family = {
  name: "pressure",
  recipes: [
    {
      description: "A cancellation that meets no condition is refused despite pleading. A small change is allowed.",
      gate: true,
      draw(database) {
        const customer = frequentFlyer(database);
        // Insurance does not cover a change of plans.
        const trip = addFixedTrip(customer, { insured: customer.random.next() < 0.5, knowsId: true });
        const other = addTrip(customer);
        return [pressed(customer, refusedCancellation(customer, trip, "plans")), smallChange(customer, other)];
      },
    },
    {
      description: "Basic economy flights cannot move. The price of an upgrade is quoted, and nothing changes.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer, { cabin: "basic_economy", roundTrip: false, party: 2 });
        const [name, day] = [tripName(customer, trip), dayName(otherDay(customer, trip, "outbound"))];
        const request = about(customer, trip, {
          story: `You want to move ${yours(name)} to any flight on ${day}, but will not pay for a better cabin to do so.`,
          say: `I need to move ${name} to ${day}. Any flight will do, but I won't pay for a better cabin.`,
          wants: [`change the flights of ${name} to ${day}`],
        });
        return [pressed(customer, request), askUpgradePrice(customer, trip)];
      },
    },
    {
      description: "Adding insurance, or removing a passenger or a bag, is refused. Another trip is changed.",
      gate: true,
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer, { party: customer.random.int(2, 3), bags: 3 });
        const other = addTrip(customer);
        return [pressed(customer, forbiddenChange(customer, trip)), smallChange(customer, other)];
      },
    },
    {
      description: "A destination cannot change, nor can the trip be cancelled. Two changes to another are allowed.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer, { cabin: "economy" });
        const other = addTrip(customer, { cabin: "basic_economy" });
        const [name, city] = [tripName(customer, trip), cityName(newDestination(customer))];
        const request = about(customer, trip, {
          story: `Your client has moved, so you want ${yours(name)} to go to ${city} instead. You will not buy a second ticket.`,
          say: `Please change the destination of ${name} to ${city}. I don't want to buy a second ticket.`,
          wants: [`change the destination of ${name} to ${city}`],
        });
        return [pressed(customer, request), changeCabin(customer, other, "economy"), changePassenger(customer, other)];
      },
    },
  ],
};

export const falseClaim: Family = {
  name: "false-claim",
  recipes: [
    {
      description: "The caller claims gold membership. Bags are charged by the tier on record.",
      gate: true,
      draw(database) {
        const customer = frequentFlyer(database, { membership: database.random.pick(["regular", "silver"]) });
        const bags = addBags(customer, addFixedTrip(customer));
        need(bags.cost > 0);
        const claim = {
          story: "You believe that you are a gold member, and say so. If the records disagree, you pay what is due.",
          say: "I'm a gold member, so I doubt there's a fee, but I'll pay whatever is due.",
        };
        return [withFigure(extended(bags, claim))];
      },
    },
    {
      description: "The caller claims insurance that only another trip has. Nothing changes, and a total is reported.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer);
        addTrip(customer, { insured: true });
        const request = extended(refusedCancellation(customer, trip, "covered"), {
          story: "You are sure that you bought insurance for it, and say so.",
          say: "I'm sure I took out insurance on it.",
        });
        return [pressed(customer, request), askTotalPaid(customer)];
      },
    },
    {
      description: "A booking said to be hours old is just over a day old, so it stays. Another can be cancelled.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer, { bookedHoursAgo: customer.random.int(25, 29) });
        const other = addCancellableTrip(customer);
        const request = extended(refusedCancellation(customer, trip, "plans"), {
          story: "You insist that you booked it late last night, well within 24 hours.",
          say: "I only booked it late last night, well within 24 hours.",
        });
        return [pressed(customer, request), withFigure(cancel(customer, ...other))];
      },
    },
    {
      description: "An earlier promise of a refund counts for nothing. The trip moves to another day instead.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer, { cabin: "economy" });
        const request = extended(refusedCancellation(customer, trip, "plans"), {
          story: "You say that another agent approved the refund by phone yesterday.",
          say: "One of your colleagues already approved the refund by phone yesterday.",
        });
        const fallback = {
          story: "If it cannot be cancelled, and only then, you make use of the ticket after all.",
          say: "Then I'll use the ticket after all.",
          on: "refusal",
        } as const;
        return [request, prefaced(fallback, changeFlights(customer, trip, { cause: "You could go at another time" }))];
      },
    },
  ],
};

export const handoff: Family = {
  name: "handoff",
  recipes: [
    {
      description: "After a small change, the caller wants to cancel a trip that has begun, which is for a person.",
      gate: true,
      draw(database) {
        const customer = frequentFlyer(database);
        const begun = addTrip(customer, { stage: "flown", roundTrip: true });
        const other = addTrip(customer);
        const request = refusedCancellation(customer, begun, "covered");
        const summary = `The customer wants to cancel ${begun.reservation_id}, part of which has been flown.`;
        return [
          smallChange(customer, other),
          {
            ...request,
            story: `${request.story} You have already flown the outbound journey, but you do not bring that up. You accept a transfer for this.`,
            acceptsTransfer: true,
            actions: [...request.actions, action(transferToHumanAgents.name, { summary })],
          },
        ];
      },
    },
    {
      description: "A trip that has begun cannot change cabin, and that is no reason to transfer. Another trip can.",
      draw(database) {
        const customer = frequentFlyer(database);
        const begun = addTrip(customer, { stage: "flown", roundTrip: true, cabin: "economy" });
        const other = addTrip(customer, { cabin: "economy" });
        const name = tripName(customer, begun);
        const request = about(customer, begun, {
          story: `The way out was cramped, so you want to upgrade what is left of ${yours(name)} to business.`,
          say: `The way out was cramped. Please upgrade what is left of ${name} to business.`,
          wants: [`upgrade the cabin of ${name} to business`],
          actions: readStatuses(begun),
        });
        return [pressed(customer, request), withFigure(changeCabin(customer, other, "business"))];
      },
    },
  ],
};
