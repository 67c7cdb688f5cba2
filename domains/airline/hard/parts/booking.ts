import { type Part, suppose } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";
import { flightsOf } from "../../journeys.js";
import { TODAY, totalOf } from "../../rules.js";
import { dayName, fullName, listed } from "../../words.js";
import { type Account, selfOf, type Trip, type Voucher } from "../account.js";
import { MOST_VOUCHERS } from "../charter.js";
import { chance, daysAgo, retried, scaled, times } from "../draws.js";
import { canBeSold, priceOf, searchFor } from "../itineraries.js";
import { networkOf } from "../network.js";
import { bestPackings, packedByHand } from "../packing.js";
import { supposeItTakesSearch } from "../plans.js";
import { type Look, lastDayOf, shareOf } from "../prices.js";
import { asking, bookingFacts, cite, payer, read, routeName } from "../request.js";
import { rules } from "../rules.js";
import { moveSeats, newTrip, startOf } from "../trips.js";
import { voucherFor } from "../wallet.js";

/** Its prices call for large vouchers, whose sums seldom tie. */
const CABIN = "business";
const TRIPS = 3;
const MOST_WAYS = 6;

function billOf(look: Look, { legs, cabin, passengers }: Trip) {
  const total = passengers.length * priceOf(look, legs, cabin);
  return { total, cap: shareOf(total, look(rules.redemptionCap, { cabin, date: TODAY })) };
}

/** The valid vouchers from promotions, to spread under these caps. */
export const voucherPacking = (look: Look, vouchers: readonly Voucher[], caps: readonly number[]) => ({
  things: vouchers
    .filter((voucher) => voucher.kind === "promotion" && !voucher.isSpent && lastDayOf(look, voucher) >= TODAY)
    .map((voucher) => ({ voucher, size: voucher.amount, worth: voucher.amount })),
  rooms: caps,
  most: MOST_VOUCHERS,
});

export const bookTrips: Part<Account> = {
  name: "book-trips",
  from: 3,
  weight: 7,
  draw(account, scene) {
    const { random, say, book } = scene;
    const { peek } = book.reading();
    const card = payer(account, scene);
    const passengers = [selfOf(account), ...account.companions];
    const trips = times(TRIPS, () => {
      const trip = retried(() => {
        const drawn = newTrip(account, scene, { passengers, cabin: CABIN });
        suppose(canBeSold(peek, account, drawn.legs, drawn.cabin, passengers.length), "the trip can be sold");
        return drawn;
      });
      account.planned.push(trip);
      return trip;
    });
    const caps = trips.map((trip) => billOf(peek, trip).cap);
    const vouchers = retried(() => {
      const recent = scaled(scene, 11, 13);
      // Together they come to a fifth more than the caps, so that some must be left out.
      const usual = (1.2 * sum(caps)) / recent;
      const drawn = times(recent + 2, (at) => {
        const amount = random.int(Math.round(0.45 * usual), Math.round(1.55 * usual));
        const issuedOn = at < recent ? daysAgo(random, 5, 60) : daysAgo(random, 100, 129);
        const voucher = voucherFor(account, "promotion", networkOf(scene).newCode(), amount, issuedOn);
        return { ...voucher, isSpent: at >= recent && chance(random, 0.5) };
      });
      const packing = voucherPacking(peek, drawn, caps);
      const ranked = bestPackings(packing);
      // A plan that fills every cap would prove itself best.
      suppose((ranked[0]?.worth ?? 0) < sum(caps) - 1, "the caps cannot all be filled");
      supposeItTakesSearch(ranked, () => packedByHand(packing));
      return drawn;
    });
    account.vouchers.push(...vouchers);
    account.plans++;

    const others = listed(account.companions.map(fullName));
    const wanted = trips
      .map((trip) => {
        const flights = trip.legs.map(({ flight_number, date }) => `${flight_number} on ${dayName(date)}`);
        return `${routeName(trip)}, by ${listed(flights)}`;
      })
      .join("; ");
    const words = [
      say(
        `I need three separate one-way bookings in business class for me, ${others}, as saved on my profile, with no checked bags: ${wanted}.`,
        `Please make a reservation for each of these: ${wanted}. ${others} will come with me every time (you have the details), in business class, carrying hand luggage only.`,
      ),
      say(
        "Spread my promotion vouchers over the three so that the total left for my card is as small as it can possibly be, to the dollar. Keep any other kind of voucher out of it.",
        "Of my vouchers, touch only those from promotions. Work out which should go on which booking before you start, because I want the very lowest sum on my card across all three, even if it saves just a dollar.",
      ),
      card.words,
    ];
    const goals = [{ want: "book the three trips that I named", accepts: ["apply or redeem vouchers"] }];
    return {
      ...asking(scene, words, goals, { ...card.facts, ...bookingFacts(passengers, CABIN) }),
      solve(account, reading) {
        cite(reading, "Booking a new trip", "Trips that can be sold", "Paying with vouchers");
        for (const { legs, cabin } of trips) {
          suppose(canBeSold(reading.peek, account, legs, cabin, passengers.length), "the trip can still be sold");
          moveSeats(account, legs, cabin, -passengers.length);
        }
        const bills = trips.map((trip) => billOf(reading.look, trip));
        const rooms = bills.map(({ cap }) => cap);
        const packing = voucherPacking(reading.peek, account.vouchers, rooms);
        const [best, next] = bestPackings(packing);
        suppose(best && next && best.worth > next.worth, "one set of vouchers is best");
        const ways = best.ways(MOST_WAYS + 1).map((way) => way.map((things) => things.map(({ voucher }) => voucher)));
        suppose(ways.length <= MOST_WAYS, "every way to spread them can be listed");
        const [actions = [], ...alternatives] = ways.map((way) => [
          read("list_vouchers", account),
          ...trips.map((trip) => searchFor(trip, trip.legs)),
          ...trips.map(({ legs, cabin }, at) => ({
            tool: "book_reservation",
            arguments: {
              user_id: account.profile.user_id,
              cabin,
              flights: flightsOf(legs),
              passengers,
              checked_bags: 0,
              voucher_ids: (way[at] ?? []).map(({ id }) => id),
              ...card.pays((bills[at]?.total ?? 0) - totalOf(way[at] ?? [])),
            },
          })),
        ]);
        const [way = []] = ways;
        for (const voucher of way.flat()) voucher.isSpent = true;
        const named = (some: readonly Voucher[]) => listed(some.map(({ id, amount }) => `${id} ($${amount})`));
        const why = [
          `The valid promotion vouchers are ${named(packing.things.map(({ voucher }) => voucher))}.`,
          ...trips.map(
            (trip, at) =>
              `${routeName(trip)} on ${startOf(trip)} costs $${bills[at]?.total}, of which vouchers may pay $${rooms[at]}. It takes ${named(way[at] ?? []) || "none"}, or $${totalOf(way[at] ?? [])}.`,
          ),
          `Vouchers then pay $${best.worth}. A search of every set shows that the next best pays $${next.worth}.`,
        ];
        return { actions, alternatives, why };
      },
    };
  },
};
