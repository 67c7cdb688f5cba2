import { daysBetween } from "../../../common/hard/days.js";
import { type Part, suppose } from "../../../common/hard/part.js";
import { addDays, TODAY } from "../../rules.js";
import { type Account, caseOf, type Flown } from "../account.js";
import { haulOf } from "../distances.js";
import { chance } from "../draws.js";
import { historyOf } from "../history.js";
import type { Look } from "../prices.js";
import { asking, cite, read } from "../request.js";
import { rules } from "../rules.js";
import { OTHER_CAUSES, OUR_CAUSES } from "../schema.js";
import { hasVoucher, issue, voucherFor } from "../wallet.js";

const factsOf = (account: Account, flight: Flown) => ({
  ...caseOf(account, flight, flight.date),
  haul: haulOf(flight),
});

function owedFor(look: Look, account: Account, flight: Flown): number {
  const cause = OUR_CAUSES.find((ours) => ours === flight.cause);
  const facts = factsOf(account, flight);
  const isOwed =
    cause &&
    !hasVoucher(account, "delay", flight.id) &&
    flight.late >= look(rules.delayThreshold, { ...facts, cause }) &&
    daysBetween(flight.date, TODAY) <= look(rules.filingDeadline, facts);
  return isOwed ? look(rules.delayCompensation, facts) : 0;
}

export const delayClaims: Part<Account> = {
  name: "delay-claims",
  from: 1,
  weight: 2,
  draw(account, scene) {
    const { random, say, book, level } = scene;
    const { peek } = book.reading();
    let owing = random.int(level === 1 ? 2 : 1, 3);
    for (const flight of random.shuffle(historyOf(account, scene)).filter(() => chance(random, 0.7))) {
      const cause = random.pick(OUR_CAUSES);
      const threshold = peek(rules.delayThreshold, { ...factsOf(account, flight), cause });
      Object.assign(flight, { cause, late: threshold + random.int(0, 20) });
      const owed = owedFor(peek, account, flight);
      if (owed === 0 || owing-- > 0) continue;
      // The others each miss by one condition.
      if (chance(random, 0.65)) flight.late = threshold - random.int(1, 20);
      else if (chance(random, 0.5)) flight.cause = random.pick(OTHER_CAUSES);
      else
        account.vouchers.push({
          ...voucherFor(account, "delay", flight.id, owed, addDays(flight.date, 1)),
          isSpent: true,
        });
    }
    const words = [
      say(
        "So many of my flights have been late this year, and I don't think I ever got a thing for it.",
        "I have lost whole afternoons to your delays since January, with no compensation that I can recall.",
      ),
      say(
        "Please look at all of them, and give me whatever I am owed for the delays.",
        "Find each late arrival that entitles me to something, and issue it.",
        "I want to claim for every delay that qualifies.",
        "If any of those flights earns compensation, I'd like to have it now.",
      ),
    ];
    return {
      ...asking(scene, words, ["issue vouchers as compensation for my delayed flights"]),
      solve(account, reading) {
        cite(reading, "Claims for late arrivals", "Short, medium and long haul");
        const due = account.flown.filter((flight) => owedFor(reading.peek, account, flight) > 0);
        suppose(due.length > 0, "a delay qualifies");
        const why: string[] = [];
        const vouchers = due.map((flight) => {
          const amount = owedFor(reading.look, account, flight);
          why.push(
            `${flight.id} on ${flight.date} was ${flight.late} minutes late (${flight.cause}), and earns $${amount}.`,
          );
          return issue(account, "delay", flight.id, amount);
        });
        why.push("Every other delay is too short, too old, not of our making or compensated already.");
        return { actions: [read("list_past_flights", account), read("list_vouchers", account), ...vouchers], why };
      },
    };
  },
};
