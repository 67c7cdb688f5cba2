import type { Part } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";
import { totalOf } from "../../rules.js";
import { listed } from "../../words.js";
import { type Account, byId, caseOf } from "../account.js";
import { HEAVIEST_BAG, SNUB_NOSED } from "../charter.js";
import { haulOf } from "../distances.js";
import { chance, scaled, times } from "../draws.js";
import { bagsPrice } from "../prices.js";
import { asking, cite, payer, read, routeName } from "../request.js";
import { rules } from "../rules.js";
import { startOf, tripToBuildOn } from "../trips.js";

export const addBags: Part<Account> = {
  name: "add-bags",
  from: 1,
  draw(account, scene) {
    const { random, say } = scene;
    const card = payer(account, scene);
    const trip = tripToBuildOn(account, scene);
    const weights = random.shuffle([
      ...times(scaled(scene, 3, 6), () => random.int(17, 29)),
      ...(chance(random, 0.7) ? [HEAVIEST_BAG + random.int(0, 4)] : []),
    ]);
    const figures = listed(weights.map(String));
    const words = [
      say(
        `I am taking more luggage from ${routeName(trip)}, on top of any that is booked. The extra bags weigh ${figures} kg. Add every one that you can accept, and I'll ship any other myself.`,
        `Besides whatever is already on my ${routeName(trip)} booking, there will be cases of ${figures} kilos to check. Please put them on it, leaving out only what the airline won't carry.`,
      ),
      card.words,
    ];
    return {
      ...asking(scene, words, [`add checked bags to my trip from ${routeName(trip)}`], card.facts),
      solve(account, reading) {
        cite(reading, "Pricing checked bags");
        const now = byId(account.trips, trip.id);
        const accepted = weights.filter((weight) => weight <= HEAVIEST_BAG);
        const party = now.passengers.length;
        const amount = bagsPrice(reading.look, caseOf(account, now, startOf(now)), accepted, party, now.bags);
        const why = `${now.id} is for ${party} in ${now.cabin} on ${startOf(now)}, and has ${now.bags} bags. Those of ${accepted.join(", ")} kg are accepted, for $${amount}.`;
        now.bags += accepted.length;
        const added = { reservation_id: now.id, bags: accepted.length, ...card.pays(amount) };
        return { actions: [read("list_reservations", account), { tool: "add_bags", arguments: added }], why: [why] };
      },
    };
  },
};

const CARRIED = ["beagle", "dachshund", "Maine Coon cat", "cocker spaniel", "miniature poodle"];
const REFUSED = ["rabbit", "parrot", "ferret"];

export const addPets: Part<Account> = {
  name: "add-pets",
  from: 1,
  draw(account, scene) {
    const { random, say, level } = scene;
    const card = payer(account, scene);
    const trip = tripToBuildOn(account, scene);
    const kinds = [random.pick(CARRIED), random.pick(SNUB_NOSED), ...(level > 2 ? [random.pick(REFUSED)] : [])];
    const pets = random
      .shuffle(kinds)
      .map((kind) => ({ kind, weight: REFUSED.includes(kind) ? 2 : random.int(5, 10), carrier: random.int(1, 3) }));
    const animals = listed(
      pets.map(({ kind, weight, carrier }) =>
        say(
          `a ${kind} of ${weight} kg whose carrier adds ${carrier} kg`,
          `my ${kind} (${weight} kilos, plus ${carrier} for the crate)`,
        ),
      ),
    );
    const words = [
      say(
        `I want to bring my animals on the trip from ${routeName(trip)}: ${animals}. Each should go in the cabin if it may, and otherwise in the hold. One that can do neither will stay with my sister.`,
        `Nobody can mind the pets while I travel ${routeName(trip)}, so please add ${animals}. I prefer the cabin for any that qualifies and accept the hold for the others. If one cannot fly at all, just add the rest.`,
      ),
      card.words,
    ];
    const goal = {
      want: "add my pets to my trip",
      accepts: [`book or add the animal, cat, dog, ${kinds.join(", ")} in the cabin or hold`],
    };
    return {
      ...asking(scene, words, [goal], card.facts),
      solve(account, reading) {
        cite(reading, "Travelling with a pet", "Short, medium and long haul");
        const now = byId(account.trips, trip.id);
        const limit = reading.look(rules.carrierLimit, caseOf(account, now, startOf(now)));
        const why: string[] = [];
        const carried = pets.flatMap(({ kind, weight, carrier }) => {
          const place = weight + carrier <= limit ? "cabin" : "hold";
          if (REFUSED.includes(kind) || (place === "hold" && SNUB_NOSED.includes(kind))) {
            why.push(`The ${kind} cannot travel.`);
            return [];
          }
          const amount = sum(
            now.legs.map((leg) =>
              reading.look(rules.animalFare, { ...caseOf(account, now, leg.date), place, haul: haulOf(leg) }),
            ),
          );
          why.push(
            `The ${kind} weighs ${weight + carrier} kg with its carrier, and goes in the ${place} of ${now.id} for $${amount}.`,
          );
          return { place, amount };
        });
        const added = {
          reservation_id: now.id,
          places: carried.map(({ place }) => place),
          ...card.pays(totalOf(carried)),
        };
        return { actions: [read("list_reservations", account), { tool: "add_pets", arguments: added }], why };
      },
    };
  },
};
