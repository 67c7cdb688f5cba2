import { daysBetween } from "../../../common/hard/days.js";
import { type Part, suppose } from "../../../common/hard/part.js";
import { TODAY } from "../../rules.js";
import { dollars, listed } from "../../words.js";
import { type Account, byId, caseOf, type Trip } from "../account.js";
import { chance, scaled } from "../draws.js";
import { type Look, shareOf } from "../prices.js";
import { asking, cite, read, routeName } from "../request.js";
import { rules } from "../rules.js";
import { faresOf, isOnSale, moveSeats, newTrips, startOf } from "../trips.js";
import { voucherFor } from "../wallet.js";

export function cancellationOf(look: Look, account: Account, trip: Trip, isIll: boolean) {
  if (!isOnSale(trip)) return { penalty: 0, asVoucher: false };
  const facts = caseOf(account, trip, trip.bookedOn);
  return {
    penalty: isIll && trip.isInsured ? 0 : shareOf(faresOf(trip), look(rules.cancellationPenalty, facts)),
    asVoucher: daysBetween(TODAY, startOf(trip)) < look(rules.cashCutoff, facts),
  };
}

export const cancelTrips: Part<Account> = {
  name: "cancel-trips",
  from: 1,
  draw(account, scene) {
    const { random, say, book } = scene;
    const isIll = chance(random, 0.5);
    const trips = newTrips(account, scene, scaled(scene, 3, 6), () => ({
      ...book.twist(rules.cancellationPenalty, random),
      isDisrupted: chance(random, 0.1),
    }));
    account.trips.push(...trips);
    const { peek } = book.reading();
    const penalties = trips.map((trip) => cancellationOf(peek, account, trip, isIll).penalty).sort((a, b) => a - b);
    const most = 5 * Math.ceil(Math.max(20, penalties[random.int(1, 2)] ?? 0) / 5);
    const names = listed(trips.map(routeName));
    const reason = isIll
      ? say(
          "I have fallen ill, and my doctor wants me to travel less.",
          "I injured my knee last week and should be resting.",
        )
      : say("A project at work has been called off.", "My client has postponed our meetings.");
    const words = [
      reason,
      say(
        `I could do without these trips: ${names}. Cancel each one whose penalty comes to ${dollars(most)} or less for the whole reservation, and keep the others. A voucher is fine where the money can't go back to my card.`,
        `That puts ${names} in doubt. Wherever you would keep no more than ${dollars(most)} of a booking's fares, please cancel it, and leave the rest alone. I'll take the refund in whatever form your rules give it.`,
      ),
      say("I believe they are all insured.", "As far as I remember, I took the insurance every time."),
    ];
    const goal = { want: "cancel the reservations that I named", accepts: ["issue a voucher", "refund my card"] };
    return {
      ...asking(scene, words, [goal], { reason }),
      solve(account, reading) {
        cite(reading, "Cancelling a reservation");
        const why: string[] = [];
        const actions = trips.flatMap(({ id }) => {
          const trip = byId(account.trips, id);
          const { penalty, asVoucher } = cancellationOf(reading.look, account, trip, isIll);
          const amount = faresOf(trip) - penalty;
          const outcome =
            penalty > most ? "it stays" : `$${amount} goes back ${asVoucher ? "as a voucher" : "to the card"}`;
          why.push(`${id} has fares of $${faresOf(trip)} and a penalty of $${penalty}, so ${outcome}.`);
          if (penalty > most) return [];
          trip.isCancelled = true;
          moveSeats(account, trip.legs, trip.cabin, trip.passengers.length);
          if (asVoucher) account.vouchers.push(voucherFor(account, "cancellation", id, amount));
          return {
            tool: "cancel_reservation",
            arguments: { reservation_id: id, amount_usd: amount, as_voucher: asVoucher },
          };
        });
        suppose(actions.length > 0, "a trip is cancelled");
        return { actions: [read("list_reservations", account), ...actions], why };
      },
    };
  },
};
