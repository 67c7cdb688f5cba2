import { type Part, suppose } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";
import { listed } from "../../words.js";
import { type Account, byId, caseOf, type Trip } from "../account.js";
import { retried, scaled, times } from "../draws.js";
import { bestPackings, packedByHand } from "../packing.js";
import { supposeItTakesSearch } from "../plans.js";
import { bagsPrice, type Look } from "../prices.js";
import { asking, cite, payer, read, routeName } from "../request.js";
import { GOODS, rules } from "../rules.js";
import { newTrip, startOf } from "../trips.js";

/** Weights here are in tenths of a kilogram, so that their sums are exact. */
interface Parcel {
  goods: (typeof GOODS)[number];
  size: number;
}

const CASES = 3;
const kilos = (size: number) => (size / 10).toFixed(1);
const weights = (parcels: readonly Parcel[]) => listed(parcels.map(({ size }) => kilos(size)));

const roomsOf = (look: Look, account: Account, trip: Trip, empties: readonly number[]) =>
  empties.map((empty) => 10 * look(rules.weightLimit, caseOf(account, trip, startOf(trip))) - empty);

/** A parcel in a case is worth the freight that it saves. */
const priced = (look: Look, trip: Trip, parcels: readonly Parcel[]) =>
  parcels.map((parcel) => {
    const rate = look(rules.freightRate, { goods: parcel.goods, channel: trip.channel, date: startOf(trip) });
    return { ...parcel, worth: Math.floor((parcel.size * rate) / 10) };
  });

export const packCases: Part<Account> = {
  name: "pack-cases",
  from: 3,
  weight: 7,
  draw(account, scene) {
    const { random, say, book } = scene;
    const { peek } = book.reading();
    const card = payer(account, scene);
    const trip = newTrip(account, scene);
    account.trips.push(trip);
    const { empties, parcels } = retried(() => {
      const empties = random.shuffle(times(30, (at) => 18 + at)).slice(0, CASES);
      const rooms = roomsOf(peek, account, trip, empties);
      const count = scaled(scene, 12, 14);
      const usual = Math.round((1.75 * sum(rooms)) / count);
      const parcels = random
        .shuffle(times(usual, (at) => Math.round(usual / 2) + at))
        .slice(0, count)
        .map((size, at) => ({ size, goods: GOODS[at % GOODS.length] ?? GOODS[0] }));
      const packing = { things: priced(peek, trip, parcels), rooms, most: count };
      const ranked = bestPackings(packing);
      suppose((ranked[0]?.passedOver ?? 0) >= 3, "it matters that the cases are separate");
      supposeItTakesSearch(ranked, () => packedByHand(packing));
      return { empties, parcels };
    });
    account.plans++;

    const list = GOODS.map((goods) => `${goods} of ${weights(parcels.filter((one) => one.goods === goods))} kg`);
    const tares = listed(empties.map(kilos));
    const words = [
      say(
        `I am moving house on my trip from ${routeName(trip)}, with ${parcels.length} sealed parcels: ${list.join("; ")}. I have three more cases to check, on top of any booked, which weigh ${tares} kg when empty. Any parcels fit in any case, but no case may be so heavy that it pays the overweight surcharge.`,
        `For ${routeName(trip)} I have ${parcels.length} boxes that cannot be split, namely ${list.join("; ")}. Beyond what that booking has, I will check three trunks, whose own weights are ${tares} kilos. Space is no problem, though each packed trunk has to stay within the standard weight limit.`,
      ),
      say(
        "Add the three cases as checked bags, and send the parcels that stay out of them as freight. Choose those so that the freight bill is the lowest possible, to the dollar.",
        "Put the three on the booking as checked bags. Whatever does not go in them you should ship as freight, so please find the packing that leaves the very smallest freight charge.",
      ),
      card.words,
    ];
    const goals = [
      { want: `add checked bags to my trip from ${routeName(trip)}`, accepts: ["pack the cases or trunks"] },
      { want: "send or ship the other parcels as freight", accepts: ["book or add freight for boxes"] },
    ];
    return {
      ...asking(scene, words, goals, card.facts),
      solve(account, reading) {
        cite(reading, "Pricing checked bags", "Sending freight");
        const now = byId(account.trips, trip.id);
        const [things, rooms] = [priced(reading.look, now, parcels), roomsOf(reading.look, account, now, empties)];
        const [best, next] = bestPackings({ things, rooms, most: things.length });
        suppose(best && next && best.worth > next.worth, "one set of parcels is best");
        const [way = []] = best.ways(1);
        const sent = things.filter((thing) => !way.flat().includes(thing));
        suppose(sent.length > 0, "the cases cannot take everything");
        const freight = sum(sent.map(({ worth }) => worth));
        const loads = way.map((load, at) => (sum(load.map(({ size }) => size)) + (empties[at] ?? 0)) / 10);
        const facts = caseOf(account, now, startOf(now));
        const fee = bagsPrice(reading.look, facts, loads, now.passengers.length, now.bags);
        const why = [
          ...way.map(
            (load, at) =>
              `The case of ${kilos(empties[at] ?? 0)} kg has room for ${kilos(rooms[at] ?? 0)} kg, and takes ${weights(load)}.`,
          ),
          `That leaves ${listed(sent.map(({ size, worth }) => `${kilos(size)} kg ($${worth})`))} as freight, for $${freight}. A search of every set shows that the next best costs $${freight + best.worth - next.worth}.`,
          `${now.id} is for ${now.passengers.length} and has ${now.bags} bags, so the cases cost $${fee}.`,
        ];
        now.bags += CASES;
        const reservation_id = now.id;
        const parcels_kg = sent.map(({ size }) => size / 10);
        return {
          actions: [
            read("list_reservations", account),
            { tool: "add_bags", arguments: { reservation_id, bags: CASES, ...card.pays(fee) } },
            { tool: "send_freight", arguments: { reservation_id, parcels_kg, ...card.pays(freight) } },
          ],
          why,
        };
      },
    };
  },
};
