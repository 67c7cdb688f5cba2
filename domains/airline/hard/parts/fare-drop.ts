import { daysBetween } from "../../../common/hard/days.js";
import { type Part, suppose } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";
import { TODAY } from "../../rules.js";
import { type Account, caseOf, type Trip } from "../account.js";
import { chance, daysAgo, scaled } from "../draws.js";
import type { Look } from "../prices.js";
import { asking, cite, read } from "../request.js";
import { rules } from "../rules.js";
import { isOnSale, newTrips } from "../trips.js";
import { hasVoucher, issue, voucherFor } from "../wallet.js";

function owedFor(look: Look, account: Account, trip: Trip): number {
  if (trip.isCancelled || trip.isChanged || !isOnSale(trip) || hasVoucher(account, "fare_drop", trip.id)) return 0;
  const drop = trip.passengers.length * sum(trip.legs.map(({ price, prices }) => price - prices[trip.cabin]));
  if (drop <= 0) return 0;
  if (daysBetween(trip.bookedOn, TODAY) > look(rules.guaranteePeriod, caseOf(account, trip, trip.bookedOn))) return 0;
  return Math.max(0, drop - look(rules.deductible, caseOf(account, trip, TODAY)));
}

export const fareDrop: Part<Account> = {
  name: "fare-drop",
  from: 2,
  draw(account, scene) {
    const { random, say, book } = scene;
    const { peek } = book.reading();
    const trips = newTrips(account, scene, scaled(scene, 3, 8), () => ({ date: daysAgo(random, 12, 75) }));
    account.trips.push(...trips);
    let owing = random.int(1, 3);
    for (const trip of trips) {
      for (const leg of trip.legs) leg.price = leg.prices[trip.cabin] + random.int(-15, 55);
      const owed = owedFor(peek, account, trip);
      if (owed === 0 || owing-- > 0) continue;
      if (chance(random, 0.5)) trip.isChanged = true;
      else account.vouchers.push(voucherFor(account, "fare_drop", trip.id, random.int(10, 60), daysAgo(random, 2, 11)));
    }
    const words = [
      say(
        "I saw an advert for a sale, and I hate to think that I paid more for my upcoming trips than they cost today.",
        "Your prices seem to have come down since I bought my tickets.",
      ),
      say(
        "Please check all my reservations, and give me whatever I can get back without changing any of them.",
        "If a lower fare entitles me to something on any booking that I hold, I claim it. The bookings themselves stay as they are.",
      ),
    ];
    return {
      ...asking(scene, words, ["issue vouchers for the fares that have dropped"]),
      solve(account, reading) {
        cite(reading, "When a fare drops after booking");
        const why: string[] = [];
        const actions = account.trips.flatMap((trip) => {
          const amount = owedFor(reading.look, account, trip);
          if (amount === 0) return [];
          why.push(`${trip.id}, booked on ${trip.bookedOn}, has dropped by $${amount} more than its deductible.`);
          return issue(account, "fare_drop", trip.id, amount);
        });
        suppose(actions.length > 0, "a fare has dropped");
        why.push("Every other reservation has dropped too little, is too old, was changed or has had its voucher.");
        return { actions: [read("list_reservations", account), read("list_vouchers", account), ...actions], why };
      },
    };
  },
};
