import { type Part, suppose, theLeast } from "../../../common/hard/part.js";
import { flightsOf, type Journey, legsOf } from "../../journeys.js";
import { fareOf, TODAY, totalOf } from "../../rules.js";
import { CABINS, type Cabin } from "../../schema.js";
import { counted, fullName, listed } from "../../words.js";
import { type Account, caseOf, selfOf, tierOn, type Voucher } from "../account.js";
import { MOST_VOUCHERS } from "../charter.js";
import { retried, scaled, subsetsOf, times } from "../draws.js";
import { canBeSold, journeyName, journeysOn, newWindow, priceOf, searchFor } from "../itineraries.js";
import { networkOf } from "../network.js";
import { bagsPrice, type Look, lastDayOf, shareOf } from "../prices.js";
import { asking, cite, payer, read, routeName } from "../request.js";
import { rules } from "../rules.js";
import { moveSeats, newRoute } from "../trips.js";
import { oldVouchers } from "../wallet.js";

/** Under any standard weight limit. */
const BAG_WEIGHT = 16;

/** The vouchers that pay the most without passing the cap. */
export function bestVouchers(look: Look, vouchers: readonly Voucher[], cap: number): Voucher[] {
  const valid = vouchers.filter((voucher) => !voucher.isSpent && lastDayOf(look, voucher) >= TODAY);
  return theLeast(
    subsetsOf(valid, MOST_VOUCHERS).filter((set) => totalOf(set) <= cap),
    (set) => -totalOf(set),
  );
}

export const bookTrip: Part<Account> = {
  name: "book-trip",
  from: 3,
  weight: 3,
  draw(account, scene) {
    const { random, say, book } = scene;
    const card = payer(account, scene);
    const companions = random.shuffle(account.companions).slice(0, random.int(1, 2));
    const passengers = [selfOf(account), ...companions];
    const party = passengers.length;
    const bags = times(random.int(party, 2 * party), () => BAG_WEIGHT);
    const totalFor = (look: Look, account: Account, { journey, cabin }: { journey: Journey; cabin: Cabin }) =>
      party * priceOf(look, journey, cabin) +
      bagsPrice(look, caseOf(account, { cabin, channel: "phone" }, journey[0]?.date ?? TODAY), bags, party);
    const cheapest = (look: Look, account: Account, journeys: readonly Journey[]) =>
      theLeast(
        journeys
          .flatMap((journey) => CABINS.map((cabin) => ({ journey, cabin })))
          .filter(({ journey, cabin }) => canBeSold(look, account, journey, cabin, party)),
        (option) => totalFor(look, account, option),
      );
    const { route, window, journeys } = retried(() => {
      const [route, window] = [newRoute(account, scene), newWindow(scene)];
      const journeys = journeysOn(networkOf(scene).timetable, route, window.days).filter(window.suits);
      const { journey, cabin } = cheapest(book.reading().peek, account, journeys);
      const fares = journeys.map((other) => fareOf(legsOf(other, "basic_economy")));
      suppose(
        fares.some((fare) => fare > 0 && fare < fareOf(legsOf(journey, cabin))),
        "the lowest fare misleads",
      );
      return { route, window, journeys };
    });
    account.planned.push(route);
    account.vouchers.push(...oldVouchers(account, scene, scaled(scene, 3, 7)));

    const [others, luggage] = [listed(companions.map(fullName)), counted(bags.length, "checked bag")];
    const words = [
      say(
        `I need a new one-way trip from ${routeName(route)} for me and ${others}, as saved on my profile, with ${luggage} between us, of ${BAG_WEIGHT} kg each.`,
        `Please book ${routeName(route)}, one way. ${others} will come with me (you have the details), and altogether we are bringing ${luggage}, weighing ${BAG_WEIGHT} kilos apiece.`,
      ),
      window.words,
      say(
        "Choose the flights and cabin with the lowest total price, with bags and everything. Then use my vouchers so that as little of that price as possible is left for my card.",
        "First find the cheapest all-in total, luggage included, in any cabin. Once that is fixed, pay as much of it as the rules allow from the vouchers on my account.",
      ),
      card.words,
    ];
    const goal = {
      want: `book a trip from ${routeName(route)}`,
      accepts: ["apply or redeem vouchers", "add checked bags"],
    };
    const facts = {
      ...card.facts,
      passengers: `It is me and ${others}.`,
      "date of birth": "All our dates of birth are on my profile.",
      cabin: "Whichever cabin makes the total lowest.",
      insurance: "No insurance, thanks.",
    };
    return {
      ...asking(scene, words, [goal], facts),
      solve(account, reading) {
        cite(reading, "Booking a new trip", "Trips that can be sold", "Pricing checked bags", "Paying with vouchers");
        const best = cheapest(reading.peek, account, journeys);
        const { journey, cabin } = best;
        const total = totalFor(reading.look, account, best);
        const cap = shareOf(total, reading.look(rules.redemptionCap, { tier: tierOn(account), cabin, date: TODAY }));
        const spent = bestVouchers(reading.look, account.vouchers, cap);
        for (const voucher of spent) voucher.isSpent = true;
        moveSeats(account, journey, cabin, -party);
        const [voucher_ids, rest] = [spent.map(({ id }) => id), total - totalOf(spent)];
        const trip = { user_id: account.profile.user_id, cabin, flights: flightsOf(journey), passengers };
        const booking = { ...trip, checked_bags: bags.length, voucher_ids, ...card.pays(rest) };
        return {
          actions: [
            read("list_vouchers", account),
            searchFor(route, journey),
            { tool: "book_reservation", arguments: booking },
          ],
          why: [
            `Of the trips in the customer's window that have seats and connect in time, ${journeyName(journey)} in ${cabin} is cheapest, at $${total} with levies and bags.`,
            `Vouchers may pay $${cap}. The valid ones that come closest are ${listed(voucher_ids) || "none"}, which leave $${rest} for the card.`,
          ],
        };
      },
    };
  },
};
