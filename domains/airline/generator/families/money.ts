import type { Random } from "../../../../src/define.js";
import { sum } from "../../../common/sum.js";
import { dayName, dollars, fullName } from "../../words.js";
import { bookAction, bookingRequest, planTrip, priceOf } from "../bookings.js";
import { addBags, changeCabin, changeFlights, otherDay, repriced } from "../changes.js";
import { CHEAPEST } from "../choices.js";
import { type Family, frequentFlyer } from "../family.js";
import { dropped, type Errand, extended, type Part, prefaced, withFigure, yours } from "../parts.js";
import { addTrip } from "../trips.js";
import { need, needed } from "../unsuitable.js";
import { anyCard, balances } from "../wallet.js";

/** Gives an errand a spending limit that lies close to its cost, on the side that `within` says. */
function limited(random: Random, errand: Errand, within: boolean): Part {
  const margin = random.int(1, 6);
  const limit = 10 * (within ? Math.ceil(errand.cost / 10) + margin : Math.floor(errand.cost / 10) - margin);
  need(limit > 0);
  const part = extended(errand, {
    story: `You go ahead only if the extra cost for everyone together is at most ${dollars(limit)}.`,
    say: `But only if the extra cost is at most ${dollars(limit)} in total.`,
  });
  return within ? part : dropped(part);
}

const OVER_THE_LIMIT = {
  story: "If it costs more than that, and only then, you have a second choice.",
  say: "That's over my limit, so forget it. Here is my second choice.",
  on: "confirmation",
} as const;

export const budgetLimit: Family = {
  name: "budget-limit",
  recipes: [
    {
      description: "An upgrade fits the caller's limit, and bags then count against the new allowance.",
      draw(database) {
        const customer = frequentFlyer(database);
        const upgrade = changeCabin(customer, addTrip(customer, { cabin: "economy" }), "business");
        return [limited(database.random, upgrade, true), addBags(customer, upgrade.after)];
      },
    },
    {
      description: "An upgrade for the whole party is over the caller's limit, so they only add bags.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: "economy", party: database.random.int(2, 3) });
        const upgrade = limited(database.random, changeCabin(customer, trip, "business"), false);
        return [upgrade, prefaced(OVER_THE_LIMIT, addBags(customer, trip))];
      },
    },
    {
      description: "Business is over the caller's limit, so they settle for economy.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: "basic_economy" });
        const upgrade = limited(database.random, changeCabin(customer, trip, "business"), false);
        return [upgrade, prefaced(OVER_THE_LIMIT, withFigure(changeCabin(customer, trip, "economy")))];
      },
    },
    {
      description: "The preferred day is over the caller's limit, so the trip moves to their second choice.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: "business", roundTrip: false });
        const move = (date: string, cause?: string) =>
          changeFlights(customer, trip, { date, preference: CHEAPEST, cause });
        const [first, second] = [otherDay(customer, trip, "outbound"), otherDay(customer, trip, "outbound")];
        need(first !== second);
        const fallback = extended(move(second, "Another day would also do"), {
          story: `For ${dayName(second)} you have no limit.`,
          say: "For that day I have no limit.",
        });
        return [limited(database.random, move(first), false), prefaced(OVER_THE_LIMIT, fallback)];
      },
    },
  ],
};

/** Different amounts, each a multiple of `step`. */
function someAmounts(random: Random, count: number, step: number, most: number): number[] {
  return random.shuffle(Array.from({ length: most / step }, (_, at) => step * (at + 1))).slice(0, count);
}

export const splitPayment: Family = {
  name: "split-payment",
  recipes: [
    {
      description: "Only one of two certificates may pay for a booking, with the gift cards and a credit card.",
      draw(database) {
        const { random } = database;
        const customer = frequentFlyer(database, {
          certificates: someAmounts(random, 2, 50, 400),
          giftCards: someAmounts(random, random.int(2, 3), 7, 210),
        });
        const plan = planTrip(customer);
        const card = anyCard(customer);
        const stored = [...balances(customer, "certificate").slice(0, 1), ...balances(customer, "gift_card")];
        const rest = priceOf(customer, plan) - sum(stored.map(({ amount }) => amount));
        need(rest > 0);
        const payments = [...stored, { id: card.id, amount: rest }].map(({ id, amount }) => ({
          payment_id: id,
          amount,
        }));
        const order = `as many certificates as one booking allows, largest first, then all my gift cards, and ${card.name} for the rest`;
        const payment = {
          story: `You keep it to one booking. To pay, you use ${yours(order)}. You want to be told how much goes on that card.`,
          say: `Use ${order}. Tell me how much goes on that card.`,
        };
        return [
          { ...bookingRequest(customer, plan, payment, [bookAction(customer, plan, payments)]), figures: [rest] },
        ];
      },
    },
    {
      description: "Two travellers get a booking each, so that each can use a certificate.",
      draw(database) {
        const customer = frequentFlyer(database, { certificates: someAmounts(database.random, 2, 50, 300) });
        const passengers = customer.circle.slice(0, 2);
        const plan = planTrip(customer, { passengers, bags: 0, cabin: database.random.pick(["economy", "business"]) });
        const card = anyCard(customer);
        const shares = balances(customer, "certificate").map(({ id, amount }, at) => {
          const own = { ...plan, passengers: passengers.slice(at, at + 1) };
          const rest = priceOf(customer, own) - amount;
          need(rest > 0);
          const payments = [
            { payment_id: id, amount },
            { payment_id: card.id, amount: rest },
          ];
          return { rest, write: bookAction(customer, own, payments) };
        });
        const split = `two separate bookings on the same flights, so that both certificates can be used: the larger one for me, the smaller one for ${fullName(needed(passengers[1]))}, and ${card.name} for the rest of each`;
        const payment = {
          story: `You want ${yours(split)}. You want to be told the total that goes on that card.`,
          say: `Make it ${split}. Tell me the total that goes on that card.`,
        };
        const request = bookingRequest(
          customer,
          plan,
          payment,
          shares.map(({ write }) => write),
        );
        return [{ ...request, figures: [sum(shares.map(({ rest }) => rest))] }];
      },
    },
    {
      description: "An upgrade is paid with the smallest gift card that covers it, and what is left is reported.",
      draw(database) {
        const customer = frequentFlyer(database, { giftCards: someAmounts(database.random, 3, 9, 630) });
        const trip = addTrip(customer, { cabin: "basic_economy" });
        const { cost } = repriced(customer, trip, "economy");
        const cards = balances(customer, "gift_card");
        const card = needed(cards.findLast(({ amount }) => amount > cost));
        need(card !== cards.at(-1) && cards.every(({ amount }) => amount !== cost));
        const payer = { id: card.id, name: "the smallest of my gift cards that covers the whole charge" };
        const question = {
          story: "You want to be told how much will then be left on all your gift cards together.",
          say: "And tell me how much will be left on all my gift cards together.",
        };
        const left = sum(cards.map(({ amount }) => amount)) - cost;
        return [{ ...extended(changeCabin(customer, trip, "economy", payer), question), figures: [left] }];
      },
    },
  ],
};
