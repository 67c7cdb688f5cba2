import type { Action } from "../../../../src/define.js";
import { daysBetween } from "../../../common/hard/days.js";
import { type Part, type Request, type Scene, suppose, theLeast } from "../../../common/hard/part.js";
import { COMING_DAYS } from "../../generator/timetable.js";
import { flightsOf, type Journey, legsOf, lengthOf } from "../../journeys.js";
import { fareOf } from "../../rules.js";
import { type Account, byId, caseOf, type Trip } from "../account.js";
import { retried } from "../draws.js";
import { canBeSold, journeyName, journeysOn, newWindow, priceOf, searchFor } from "../itineraries.js";
import { networkOf } from "../network.js";
import { type Look, waives } from "../prices.js";
import { asking, cite, payer, read, routeName } from "../request.js";
import { rules } from "../rules.js";
import { newTrip, reseat, startOf } from "../trips.js";
import { issue } from "../wallet.js";

const ACCEPTS = ["rebook or book other flights", "use or apply a waiver", "waive the change fee"];

const sellable = (look: Look, account: Account, { cabin, passengers }: Trip, journeys: readonly Journey[]) =>
  journeys.filter((journey) => canBeSold(look, account, journey, cabin, passengers.length));

function move(account: Account, trip: Trip, journey: Journey, terms: Action["arguments"]): Action[] {
  reseat(
    account,
    trip,
    journey.map((flight) => ({ ...flight, price: flight.prices[trip.cabin] })),
  );
  const change = { reservation_id: trip.id, flights: flightsOf(journey), ...terms };
  return [read("list_reservations", account), searchFor(trip, journey), { tool: "change_flights", arguments: change }];
}

function cheapestMove(look: Look, account: Account, trip: Trip, journeys: readonly Journey[]): Journey {
  const allowed = sellable(look, account, trip, journeys);
  return theLeast(allowed, (journey) => Math.max(0, priceOf(look, journey, trip.cabin) - fareOf(trip.legs)));
}

/** A trip to move to the cheapest flights in a window, where the lowest fare on the screen is not the answer. */
function drawMove(account: Account, scene: Scene) {
  const { random, book } = scene;
  const card = payer(account, scene);
  const { trip, window, journeys } = retried(() => {
    const trip = newTrip(account, scene, book.twist(rules.changeFee, random));
    const window = newWindow(scene, startOf(trip));
    const journeys = journeysOn(networkOf(scene).timetable, trip, window.days).filter(window.suits);
    const fare = (journey: Journey) => fareOf(legsOf(journey, trip.cabin));
    const best = cheapestMove(book.reading().peek, account, trip, journeys);
    const onSale = journeys.filter((journey) => journey.every(({ status }) => status === "available"));
    suppose(
      onSale.some((journey) => fare(journey) < fare(best)),
      "the lowest fare misleads",
    );
    return { trip, window, journeys };
  });
  account.trips.push(trip);
  account.recent.push(trip.id);
  const solve: Request<Account>["solve"] = (account, reading) => {
    cite(reading, "Changing flights", "Trips that can be sold");
    const moved = byId(account.trips, trip.id);
    const best = cheapestMove(reading.peek, account, moved, journeys);
    const [price, paid] = [priceOf(reading.look, best, moved.cabin), fareOf(moved.legs)];
    const isWaived = waives(reading.look, account, moved.id);
    const fee = isWaived ? 0 : reading.look(rules.changeFee, caseOf(account, moved, moved.bookedOn));
    const amount = moved.passengers.length * (Math.max(0, price - paid) + fee);
    const why = `Of the trips in the customer's window that have seats and connect in time, ${journeyName(best)} is cheapest for ${moved.id}: $${price} each with levies, against $${paid} paid. ${isWaived ? "A waiver is left, and takes the place of the change fee" : `No waiver is left, so each also pays $${fee}`}. That is $${amount} in all.`;
    return { actions: move(account, moved, best, { ...card.pays(amount), use_waiver: isWaived }), why: [why] };
  };
  const goals = [{ want: `change the flights of my trip from ${routeName(trip)}`, accepts: ACCEPTS }];
  return { trip, window, card, goals, solve };
}

export const changeFlight: Part<Account> = {
  name: "change-flight",
  from: 2,
  weight: 2,
  draw(account, scene) {
    const { say } = scene;
    const { trip, window, card, goals, solve } = drawMove(account, scene);
    const words = [
      say(
        `The day of my trip from ${routeName(trip)} no longer works.`,
        `I have a clash with my ${routeName(trip)} booking.`,
      ),
      window.words,
      say(
        "Move all of us, in the same cabin, to whatever costs me least in total.",
        "Keep the cabin and the passengers, and change it to the option with the smallest bill once everything is counted.",
      ),
      card.words,
    ];
    return { ...asking(scene, words, goals, card.facts), solve };
  },
};

export const secondThoughts: Part<Account> = {
  name: "second-thoughts",
  from: 3,
  draw(account, scene) {
    const { say } = scene;
    const { trip, window, card, goals, solve } = drawMove(account, scene);
    const reason = say("A meeting has been put on that day.", "There is a wedding that I had forgotten about.");
    const first = `${reason} ${say(
      `So I think I have to cancel my trip from ${routeName(trip)}. What would I get back?`,
      `I suppose my ${routeName(trip)} booking must be cancelled, but tell me the refund first.`,
    )}`;
    const second = [
      say(
        "Wait, don't cancel it. I'd rather move it to another day.",
        "Hold on, no: leave it booked, and change the flights instead.",
      ),
      window.words,
      say(
        "Pick what costs me least in total, in the same cabin.",
        "The smallest overall bill wins, with the cabin unchanged.",
      ),
      card.words,
    ].join(" ");
    return {
      story: say(
        `Start by saying: "${first}" When you have heard the terms, do not agree. Say this, with every detail: "${second}"`,
        `Open with "${first}" As soon as the agent quotes the refund or wants your go-ahead, think better of it, and get all of this across: "${second}"`,
      ),
      lines: [
        { say: first, facts: { reason } },
        { say: second, on: "confirmation", facts: card.facts },
      ],
      goals,
      solve,
    };
  },
};

const MINUTES_A_DAY = 24 * 60;

/** Later departures first, and among those the shorter. */
function lateness(journey: Journey): number {
  const leaves = Date.parse(`${journey[0]?.date}T${journey[0]?.scheduled_departure_time_est}Z`) / 60_000;
  return -leaves * 2 * MINUTES_A_DAY + lengthOf(journey) / 60_000;
}

export const disruption: Part<Account> = {
  name: "disruption",
  from: 3,
  draw(account, scene) {
    const { random, say, book } = scene;
    const trip = newTrip(account, scene, { ...book.twist(rules.disruptionGoodwill, random), isDisrupted: true });
    account.trips.push(trip);
    account.recent.push(trip.id);
    const words = [
      say(
        `I got a message that you cancelled a flight of my trip from ${routeName(trip)}. I still want to go, and as late as I can without paying anything. Put me on the very last departure that allows, and if several trips start with it, the one that arrives first. Connections and night flights are fine.`,
        `One of the flights on my ${routeName(trip)} booking has been called off by the airline. That suits me, as the later I set out the better. Rebook it free of charge on the latest possible take-off, at any hour and with or without a stop, breaking a tie by the earlier arrival.`,
      ),
    ];
    const goal = {
      want: `change the flights of my trip from ${routeName(trip)}`,
      accepts: [...ACCEPTS, "issue a voucher"],
    };
    return {
      ...asking(scene, words, [goal]),
      solve(account, reading) {
        cite(reading, "When we cancel a flight", "Trips that can be sold");
        const moved = byId(account.trips, trip.id);
        const reach = reading.look(rules.rebookingWindow, caseOf(account, moved, startOf(moved)));
        const days = COMING_DAYS.filter((day) => Math.abs(daysBetween(startOf(moved), day)) <= reach);
        const journeys = journeysOn(networkOf(scene).timetable, moved, days);
        const best = theLeast(sellable(reading.peek, account, moved, journeys), lateness);
        const kept = flightsOf(moved.legs).map((flight) => JSON.stringify(flight));
        suppose(!flightsOf(best).some((flight) => kept.includes(JSON.stringify(flight))), "no old flight is kept");
        const goodwill =
          moved.passengers.length * reading.look(rules.disruptionGoodwill, caseOf(account, moved, moved.bookedOn));
        const why = `${moved.id} may start until ${days.at(-1)}. The last trip that has seats and connects in time is ${journeyName(best)}. It is free, and the party is owed a voucher of $${goodwill}.`;
        const change = move(account, moved, best, { amount_usd: 0, use_waiver: false });
        return { actions: [...change, issue(account, "disruption", moved.id, goodwill)], why: [why] };
      },
    };
  },
};
