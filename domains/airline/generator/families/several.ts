import { sum } from "../../../common/sum.js";
import { totalOf } from "../../rules.js";
import type { Cabin } from "../../schema.js";
import { counted } from "../../words.js";
import {
  addCancellableTrip,
  addFixedTrip,
  cancel,
  cancelAction,
  reasonOf,
  refusedCancellation,
} from "../cancellations.js";
import {
  addBags,
  changeCabin,
  changeFlights,
  changePassenger,
  repriced,
  updateBags,
  updateFlights,
} from "../changes.js";
import type { Customer } from "../database.js";
import { type Family, frequentFlyer } from "../family.js";
import { type Errand, type Part, readStatuses, readTrip, yours } from "../parts.js";
import { upcomingTrips } from "../questions.js";
import { addTrip } from "../trips.js";
import { need } from "../unsuitable.js";
import { anyCard } from "../wallet.js";

/** The errands, and then a question about what they came to. */
function withTotal(errands: Errand[]): Part[] {
  const total = sum(errands.map(({ cost }) => cost));
  need(total > 0 && errands.every(({ cost }) => cost >= 0 && cost < total));
  const question: Part = {
    story: "At the end you ask what all of today's changes cost you together.",
    lines: [{ say: "Finally, how much did all of today's changes cost me together?" }],
    wants: [],
    actions: [],
    figures: [total],
    continues: true,
  };
  return [...errands, question];
}

export const severalChanges: Family = {
  name: "several-changes",
  recipes: [
    {
      description: "One reservation gets a better cabin, a passenger change and more bags.",
      gate: true,
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: "basic_economy", party: database.random.int(2, 3) });
        const upgrade = changeCabin(customer, trip, database.random.pick(["economy", "business"]));
        return [upgrade, changePassenger(customer, trip), addBags(customer, upgrade.after)];
      },
    },
    {
      description: "One reservation gets other flights and more bags, and the total cost is reported.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: "economy" });
        return withTotal([changeFlights(customer, trip), addBags(customer, trip)]);
      },
    },
    {
      description: "One reservation gets a passenger change, a cheaper cabin and then other flights.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: "business" });
        const downgrade = changeCabin(customer, trip, "economy");
        return [changePassenger(customer, trip), downgrade, changeFlights(customer, downgrade.after)];
      },
    },
  ],
};

/** A request that names no reservation, so that the agent has to go through them all. */
function acrossProfile(customer: Customer, part: Part): Part {
  const [line] = part.lines;
  const facts = { "reservation id": "I don't have the codes with me. Please go through my profile.", ...line.facts };
  return { ...part, lines: [{ ...line, facts }], actions: [...customer.trips.map(readTrip), ...part.actions] };
}

export const severalReservations: Family = {
  name: "several-reservations",
  recipes: [
    {
      description: "Of all upcoming trips, only those that meet a condition are cancelled.",
      draw(database) {
        const { random } = database;
        const customer = database.addCustomer();
        const kind = random.pick(["plans", "covered"] as const);
        const grounds = random.shuffle([
          { cabin: "business" },
          { bookedHoursAgo: 20 },
          { stage: "called off" },
        ] as const);
        const due = grounds.slice(0, 2).map((ground) => addFixedTrip(customer, ground));
        const insured = addFixedTrip(customer, { insured: true });
        if (kind === "covered") due.push(insured);
        addFixedTrip(customer, { bookedHoursAgo: random.int(26, 60) });
        addTrip(customer, { stage: "flown", cabin: "business" });
        const reason = reasonOf(customer, kind);
        const say = `Please cancel all my upcoming trips that can be refunded, leave the others, and tell me the total refund. ${reason.say}`;
        return [
          acrossProfile(customer, {
            story: `Because ${reason.story}, you want to cancel every upcoming trip that can be refunded. The others stay. You want to be told the total refund.`,
            lines: [{ say, facts: { reason: reason.say } }],
            wants: ["cancel all my upcoming trips that can be refunded"],
            actions: [...upcomingTrips(customer).flatMap(readStatuses), ...due.map(cancelAction)],
            figures: [totalOf(due.flatMap((trip) => trip.payment_history))],
          }),
        ];
      },
    },
    {
      description: "Every upcoming business trip moves to economy, and the total refund is reported.",
      draw(database) {
        const customer = database.addCustomer();
        const cabins: Cabin[] = [
          "business",
          "business",
          "basic_economy",
          database.random.pick(["business", "economy"]),
        ];
        const trips = cabins.map((cabin) => addTrip(customer, { cabin })).filter(({ cabin }) => cabin === "business");
        addTrip(customer, { stage: "flown", cabin: "business" });
        const card = anyCard(customer);
        const moves = trips.map((trip) => ({ trip, ...repriced(customer, trip, "economy") }));
        const say = `Please downgrade all my upcoming business trips to economy, on the same flights. Send the refunds to ${card.name}, and tell me the total.`;
        return [
          acrossProfile(customer, {
            story: `Your employer has stopped paying for business class, so every upcoming trip in that cabin has to move to economy, on the same flights. The refunds go to ${yours(card.name)}, and you want to be told their total.`,
            lines: [{ say, facts: { "payment method": `Please use ${card.name}.` } }],
            wants: [
              `downgrade the cabin of all my upcoming business trips to economy, with the refunds going to ${card.name}`,
            ],
            actions: moves.flatMap(({ trip, legs, searches }) => [
              ...searches,
              updateFlights(trip, "economy", legs, card),
            ]),
            figures: [-sum(moves.map(({ cost }) => cost))],
          }),
        ];
      },
    },
    {
      description: "Every upcoming trip gets more bags, which are free on some and not on others.",
      draw(database) {
        const customer = database.addCustomer();
        const trips = [addTrip(customer), addTrip(customer), addTrip(customer)];
        addTrip(customer, { stage: "flown" });
        const [card, added] = [anyCard(customer), database.random.int(2, 3)];
        const updates = trips.map((trip) => updateBags(customer, trip, added, card));
        const costs = updates.map(({ cost }) => cost);
        need(costs.includes(0) && sum(costs) > 0);
        const more = counted(added, "more checked bag");
        const say = `Please add ${more} to each of my upcoming trips. Charge ${card.name}, and tell me the total.`;
        return [
          acrossProfile(customer, {
            story: `You now travel with exhibition equipment, so each of your upcoming trips needs ${more}. You pay with ${yours(card.name)}, and want to be told the total.`,
            lines: [{ say, facts: { "payment method": `Please use ${card.name}.` } }],
            wants: [`add ${more} to each of my upcoming trips, paying with ${card.name}`],
            actions: updates.map(({ write }) => write),
            figures: [sum(costs)],
          }),
        ];
      },
    },
    {
      description: "Three trips come up in turn: one is cancelled, one cannot be, and one is upgraded.",
      draw(database) {
        const customer = database.addCustomer();
        const [trip, kind] = addCancellableTrip(customer);
        const [fixed, other] = [addFixedTrip(customer), addTrip(customer, { cabin: "economy" })];
        return database.random.shuffle([
          cancel(customer, trip, kind),
          refusedCancellation(customer, fixed, kind),
          changeCabin(customer, other, "business"),
        ]);
      },
    },
  ],
};
