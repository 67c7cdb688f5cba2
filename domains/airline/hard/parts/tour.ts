import { type Part, suppose, theLeast } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";
import { AIRPORTS, COMING_DAYS } from "../../generator/timetable.js";
import { flightsOf, type Journey } from "../../journeys.js";
import type { Departure } from "../../records.js";
import { cityName, counted, dayName, fullName, listed, NUMBER_WORDS } from "../../words.js";
import { type Account, selfOf } from "../account.js";
import { HUBS } from "../distances.js";
import { kept, retried, scaled } from "../draws.js";
import { journeyName, priceOf } from "../itineraries.js";
import { type Network, networkOf } from "../network.js";
import { barOf, rank, supposeItTakesSearch } from "../plans.js";
import { type Look, remembering } from "../prices.js";
import { asking, bookingFacts, cite, payer } from "../request.js";
import { connects, hasSeats, moveSeats } from "../trips.js";

const CABIN = "economy";
const SPOKES = AIRPORTS.filter((airport) => !HUBS.some((hub) => hub === airport));

/** A stay lasts its nights, or one more. */
interface Stay {
  city: string;
  nights: number;
}

/** The trips that can be sold between two cities on a day, which is counted from the first. The cheapest comes first. */
type Offers = (origin: string, destination: string, day: number) => { journey: Journey; price: number }[];

/** Its worth is its price for one passenger, below zero. */
interface Tour {
  worth: number;
  hops: ReturnType<Offers>[];
}

const ARRIVED: Tour = { worth: 0, hops: [] };

/** A search asks about the same few hundred flights thousands of times, so each answer is kept. */
function offersOf(peek: Look, account: Account, network: Network, party: number): Offers {
  const look = remembering(peek);
  const fares = new Map<Departure, number>();
  const fareOf = (flight: Departure) =>
    kept(fares, flight, () => (hasSeats(account, [flight], CABIN, party) ? priceOf(look, [flight], CABIN) : Infinity));
  const known = new Map<string, ReturnType<Offers>>();
  return (origin, destination, day) =>
    kept(known, origin + destination + day, () =>
      network
        .dayTrips({ origin, destination }, COMING_DAYS[day] ?? "")
        .map((journey) => ({ journey, price: sum(journey.map(fareOf)) }))
        .filter(({ journey, price }) => price < Infinity && connects(look, journey, CABIN))
        .sort((a, b) => a.price - b.price),
    );
}

/**
 * The cheapest tours over every order of the stays, cheapest first. A greedy planner tries every order too, but always
 * leaves on the day with the cheapest next trip.
 */
export function bestTours(offers: Offers, home: string, stays: readonly Stay[], isGreedy = false): Tour[] {
  const known = new Map<number, Tour[]>();
  /** The best ways home for someone who arrives at a stay on this day. `left` has a bit for each stay to come. */
  const after = (at: number, { city, nights }: Stay, day: number, left: number) =>
    kept(known, (left * stays.length + at) * COMING_DAYS.length + day, () =>
      onward(city, [day + nights, day + nights + 1], left),
    );
  function onward(city: string, days: readonly number[], left: number): Tour[] {
    const ranked: Tour[] = [];
    const next = [...stays.keys()].filter((at) => left & (1 << at));
    const nights = sum(next.map((at) => stays[at]?.nights ?? 0));
    const open = days.filter((day) => day + nights < COMING_DAYS.length);
    for (const at of left ? next : [stays.length]) {
      const stay = stays[at];
      const hopOn = (day: number) => offers(city, stay?.city ?? home, day);
      const priceOn = (day: number) => hopOn(day)[0]?.price ?? Infinity;
      for (const day of isGreedy ? open.toSorted((a, b) => priceOn(a) - priceOn(b)).slice(0, 1) : open) {
        const price = priceOn(day);
        for (const { worth, hops } of stay ? after(at, stay, day, left ^ (1 << at)) : [ARRIVED])
          if (worth - price > barOf(ranked)) rank(ranked, { worth: worth - price, hops: [hopOn(day), ...hops] });
      }
    }
    return ranked;
  }
  return onward(home, [...COMING_DAYS.keys()], 2 ** stays.length - 1);
}

export const bookTour: Part<Account> = {
  name: "book-tour",
  from: 3,
  weight: 5,
  draw(account, scene) {
    const { random, say, book } = scene;
    const network = networkOf(scene);
    const card = payer(account, scene);
    const companion = random.pick(account.companions);
    const passengers = [selfOf(account), companion];
    const party = passengers.length;
    const [home = "", ...cities] = random.shuffle(SPOKES);
    const drawn = offersOf(book.reading().peek, account, network, party);
    const stays = retried(() => {
      const stays = random
        .shuffle(cities)
        .slice(0, scaled(scene, 2, 4))
        .map((city, at) => ({ city, nights: at < 2 ? random.int(1, 2) : 1 }));
      const ranked = bestTours(drawn, home, stays);
      supposeItTakesSearch(ranked, () => bestTours(drawn, home, stays, true)[0]?.worth ?? -Infinity);
      for (const hop of ranked[0]?.hops ?? []) theLeast(hop, ({ price }) => price);
      return stays;
    });
    account.plans++;

    const [first, last] = [dayName(COMING_DAYS[0] ?? ""), dayName(COMING_DAYS.at(-1) ?? "")];
    const visits = listed(
      stays.map(
        ({ city, nights }) => `${cityName(city)} for ${NUMBER_WORDS[nights]} or ${counted(nights + 1, "night")}`,
      ),
    );
    const words = [
      say(
        `Please book a tour in economy for me and ${fullName(companion)}, as saved on my profile, from ${cityName(home)} and back to it. We must visit ${visits}, once each and in any order. We can leave from ${first} on, and must be home by the end of ${last}.`,
        `${fullName(companion)} (you have the details) and I are planning an economy tour that starts and ends in ${cityName(home)}, with every flight between ${first} and ${last} inclusive. It stops a single time in each of these, in whatever sequence you like: ${visits}.`,
      ),
      say(
        "Each trip has to land before midnight Eastern on the day that it starts. Find the lowest total price there is, to the dollar. We check no bags, use no vouchers, and will sort out any clash with other bookings ourselves.",
        "Whenever we leave a city, we must reach the next by 23:59 Eastern on that same date. Nothing else matters but the very cheapest all-in total, so ignore my other reservations. There is no luggage to check, and my vouchers stay untouched.",
      ),
      card.words,
    ];
    const goal = { want: `book a tour from ${cityName(home)}`, accepts: ["book the flights of a trip"] };
    return {
      ...asking(scene, words, [goal], { ...card.facts, ...bookingFacts(passengers, CABIN) }),
      solve(account, reading) {
        cite(reading, "Booking a tour", "Booking a new trip", "Trips that can be sold");
        const [best, next] = bestTours(offersOf(reading.peek, account, network, party), home, stays);
        suppose(best && next && best.worth > next.worth, "one tour is cheapest");
        const journeys = best.hops.map((hop) => theLeast(hop, ({ price }) => price).journey);
        const why = journeys.map(
          (journey) =>
            `${journeyName(journey)} go from ${journey[0]?.origin} to ${journey.at(-1)?.destination}, for $${priceOf(reading.look, journey, CABIN)} each with levies.`,
        );
        const total = -best.worth * party;
        why.push(
          `The tour costs $${total}. A search of every order and day shows that any other order or days cost $${-next.worth * party} or more.`,
        );
        moveSeats(account, journeys.flat(), CABIN, -party);
        const tour = { cabin: CABIN, flights: flightsOf(journeys.flat()), passengers, checked_bags: 0 };
        const booking = { user_id: account.profile.user_id, ...tour, voucher_ids: [], ...card.pays(total) };
        const fares = [home, ...stays.map(({ city }) => city)].flatMap((airport) =>
          HUBS.map((other) => ({ tool: "list_fares", arguments: { airport, other, cabin: CABIN, passengers: party } })),
        );
        return { actions: [...fares, { tool: "book_reservation", arguments: booking }], why };
      },
    };
  },
};
