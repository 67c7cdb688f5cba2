import { type Part, suppose, theLeast } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";
import { TODAY } from "../../rules.js";
import { listed } from "../../words.js";
import { type Account, byId, caseOf, type Flown, type Trip, tierOn } from "../account.js";
import { MOST_PACKS } from "../charter.js";
import { distanceOf, haulOf } from "../distances.js";
import { chance, retried, scaled, subsetsOf, times } from "../draws.js";
import { historyOf, plantErrors } from "../history.js";
import { type Look, milesEarned } from "../prices.js";
import { credit, nextTier } from "../promotion.js";
import { asking, cite, figure, payer, read, routeName } from "../request.js";
import { PACKS, rules } from "../rules.js";
import { hasSeats, newTrips, reseat } from "../trips.js";

const shortfallOf = (look: Look, account: Account, flight: Flown) =>
  Math.max(0, milesEarned(look, flight, caseOf(account, flight, flight.date)) - flight.milesPosted - flight.milesAdded);

export const milesAudit: Part<Account> = {
  name: "miles-audit",
  from: 1,
  weight: 3,
  draw(account, scene) {
    const { random, say, book } = scene;
    const { peek } = book.reading();
    const flown = historyOf(account, scene);
    plantErrors(
      scene,
      flown.map((flight) => ({
        facts: caseOf(account, flight, flight.date),
        errorWith: (facts) => flight.milesPosted - milesEarned(peek, flight, facts),
        record: (error, mended) =>
          Object.assign(flight, { milesPosted: flight.milesPosted - error, milesAdded: mended }),
      })),
    );
    const owed = sum(flown.map((flight) => shortfallOf(peek, account, flight)));
    suppose(owed > 0, "miles are missing");
    const next = nextTier(peek, account);
    if (next)
      account.statusMiles = next.threshold - (chance(random, 0.7) ? random.int(1, owed) : owed + random.int(1, 900));

    const words = [
      say(
        "My mileage looks low to me, though I can't tell which flights are to blame.",
        "I suspect that I have been shorted on frequent flyer miles.",
        "I don't think I got all the miles I earned.",
        "Something seems off with the miles on my statement.",
      ),
      say(
        "Please go through every flight I took this year and credit whatever is missing.",
        "Could you recalculate each of this year's flights, and add the miles wherever I received too few?",
      ),
    ];
    const accepts = [
      "add or correct miles on my account",
      "upgrade or update my membership tier or status",
      "promote me to silver or gold",
    ];
    return {
      ...asking(scene, words, [{ want: "credit the missing miles of my flights", accepts }]),
      solve(account, reading) {
        cite(reading, "Correcting the miles of past flights", "Short, medium and long haul");
        const short = account.flown
          .filter((flight) => shortfallOf(reading.peek, account, flight) > 0)
          .map((flight) => ({ flight, miles: shortfallOf(reading.look, account, flight) }));
        const rows = short.map(
          ({ flight, miles }) =>
            `${flight.id} on ${flight.date} earns ${flight.milesPosted + flight.milesAdded + miles} miles and is ${miles} short.`,
        );
        const { actions, why } = credit(reading.look, account, sum(short.map(({ miles }) => miles)));
        return {
          actions: [read("list_past_flights", account), ...actions],
          why: [...rows, "Every other flight has at least what it earns.", ...why],
        };
      },
    };
  },
};

/** Every purchase that the daily limit allows, as its packs. */
const BASKETS = PACKS.reduce<(typeof PACKS)[number][][]>(
  (baskets, pack) =>
    baskets.flatMap((basket) => times(MOST_PACKS + 1, (count) => [...basket, ...times(count, () => pack)])),
  [[]],
).map((packs) => ({ packs, miles: sum(packs.map(Number)) }));

export const buyMiles: Part<Account> = {
  name: "buy-miles",
  from: 2,
  draw(account, scene) {
    const { random, say } = scene;
    const card = payer(account, scene);
    const target = 500 * Math.ceil((account.miles + random.int(14_000, 34_000)) / 500);
    const words = [
      say(
        `I am saving up for an award and need at least ${figure(target)} miles to spend by the end of this request. Sell me what gets me there for the fewest dollars, even if I end up with extra.`,
        `A holiday I have my eye on takes ${figure(target)} miles. Top my spendable balance up to that or beyond, in whichever way costs the least money.`,
      ),
      card.words,
    ];
    const goal = { want: "purchase packs of miles", accepts: ["buy or add miles to my account"] };
    return {
      ...asking(scene, words, [goal], card.facts),
      solve(account, reading) {
        cite(reading, "Buying miles");
        const facts = { tier: tierOn(account), date: TODAY };
        const prices = new Map(
          PACKS.map((pack) => [pack, (Number(pack) / 1000) * reading.look(rules.packRate, { pack, ...facts })]),
        );
        const costOf = ({ packs }: (typeof BASKETS)[number]) => sum(packs.map((pack) => prices.get(pack) ?? 0));
        const enough = BASKETS.filter(({ miles }) => account.miles + miles >= target).sort(
          (a, b) => costOf(b) - costOf(a),
        );
        // Two baskets of one size and price are one purchase.
        const best = theLeast([...new Map(enough.map((basket) => [basket.miles, basket])).values()], costOf);
        const { miles, packs } = best;
        suppose(miles > 0, "the member is short of miles");
        const why = `With ${account.miles} miles, the cheapest way to ${target} is packs of ${packs.join(" + ")}, for $${costOf(best)}.`;
        account.miles += miles;
        const purchase = { user_id: account.profile.user_id, miles, ...card.pays(costOf(best)) };
        return {
          actions: [read("get_loyalty_account", account), { tool: "purchase_miles", arguments: purchase }],
          why: [why],
        };
      },
    };
  },
};

const upgradeCostOf = (look: Look, account: Account, { legs, passengers }: Trip) =>
  passengers.length *
  sum(legs.map((leg) => look(rules.upgradeCost, { haul: haulOf(leg), tier: tierOn(account), date: leg.date })));

function bestUpgrades(look: Look, account: Account, trips: readonly Trip[]) {
  const open = trips
    .filter((trip) => trip.cabin === "economy" && hasSeats(account, trip.legs, "business", trip.passengers.length))
    .map((trip) => ({ trip, miles: upgradeCostOf(look, account, trip), distance: sum(trip.legs.map(distanceOf)) }));
  const affordable = subsetsOf(open).filter((set) => sum(set.map(({ miles }) => miles)) <= account.miles);
  const best = theLeast(affordable, (set) => -sum(set.map(({ distance }) => distance)));
  suppose(best.length > 0 && best.length <= 3, "the miles pay for one to three upgrades");
  return { open, best };
}

export const upgrades: Part<Account> = {
  name: "upgrades",
  from: 3,
  draw(account, scene) {
    const { random, say, book } = scene;
    const trips = retried(() => {
      const drawn = newTrips(account, scene, scaled(scene, 2, 6), () => ({
        cabin: chance(random, 0.15) ? "basic_economy" : "economy",
      }));
      const { open, best } = bestUpgrades(book.reading().peek, account, drawn);
      const longest = Math.max(...open.map(({ distance }) => distance));
      suppose(best.length < open.length && (best.length > 1 || best[0]?.distance !== longest), "the choice takes work");
      return drawn;
    });
    account.trips.push(...trips);
    account.recent.push(random.pick(trips).id);
    const names = listed(trips.map(routeName));
    const words = [
      say(
        `I'd like to spend miles on upgrades to business. The trips to consider are ${names}. Choose the ones that give me the greatest total flight distance in business, counting each trip once however many of us are on it.`,
        `My back is bad, so I want as much of my flying as possible to be in business class, measured by the distance that I myself fly. Look at ${names}, and upgrade the best set of those with miles.`,
      ),
      say(
        `I believe I have about ${figure(1000 * random.int(70, 99))} miles, but use only what is on the account, and don't buy any for this.`,
        `From memory there are some ${figure(1000 * random.int(70, 99))} on my account. Whatever is really there is the limit, as I won't purchase more for it.`,
      ),
    ];
    const goal = { want: "upgrade the cabin of my trips to business", accepts: ["deduct or redeem miles"] };
    return {
      ...asking(scene, words, [goal]),
      solve(account, reading) {
        cite(reading, "Upgrading to business with miles", "Short, medium and long haul");
        const { open, best } = bestUpgrades(
          reading.look,
          account,
          trips.map(({ id }) => byId(account.trips, id)),
        );
        const why = [
          `These can be upgraded: ${open.map(({ trip, miles, distance }) => `${trip.id} (distance ${distance}, for ${miles} miles)`).join(", ")}. Any other is in basic economy or lacks business seats.`,
          `With ${account.miles} miles, the greatest distance is that of ${listed(best.map(({ trip }) => trip.id))}.`,
        ];
        const actions = best.map(({ trip, miles }) => {
          suppose(hasSeats(account, trip.legs, "business", trip.passengers.length), "the upgrades share no last seat");
          reseat(account, trip, trip.legs, "business");
          account.miles -= miles;
          return { tool: "upgrade_cabin", arguments: { reservation_id: trip.id, miles } };
        });
        return { actions: [read("list_reservations", account), ...actions], why };
      },
    };
  },
};
