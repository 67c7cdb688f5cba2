import { daysBetween } from "../../../common/hard/days.js";
import { type Part, type Scene, suppose } from "../../../common/hard/part.js";
import { inventDigits } from "../../../common/people.js";
import { sum } from "../../../common/sum.js";
import { addDays, TODAY, totalOf } from "../../rules.js";
import { cityName, dayName } from "../../words.js";
import { type Account, byId, type Claim, caseOf, type Flown, tierOn } from "../account.js";
import { chance, scaled, times } from "../draws.js";
import { checkBags, historyOf } from "../history.js";
import type { Look } from "../prices.js";
import { asking, cite, read } from "../request.js";
import { EXPENSES, rules } from "../rules.js";

const LONGEST_WAIT = 6;

function newClaim(account: Account, scene: Scene, flight: Flown): Claim {
  const { random } = scene;
  const id = `BC${account.serial}01`;
  const wait = random.int(3, LONGEST_WAIT);
  const bought = times(scaled(scene, 7, 44), (at) => ({
    number: `R${inventDigits(random, 3)}${at + 10}`,
    date: addDays(flight.date, random.int(0, wait) + Number(chance(random, 0.2))),
    category: chance(random, 0.12) ? random.pick(["alcohol", "electronics", "souvenirs"]) : random.pick(EXPENSES),
    amount: random.int(6, 58),
  }));
  const receipts = random
    .shuffle([...bought, ...bought.slice(0, random.int(1, 3))])
    .map((receipt, position) => ({ claimId: id, position, ...receipt }));
  const payout = { advance: random.pick([0, 20, 25, 40]), methodId: random.pick(account.cards).id };
  return {
    id,
    userId: flight.userId,
    flightId: flight.id,
    returnedOn: addDays(flight.date, wait),
    ...payout,
    receipts,
  };
}

/** What is allowed for each category on each day that counts. */
export function allowedExpenses(look: Look, account: Account, claim: Claim) {
  const flight = byId(account.flown, claim.flightId);
  const span = look(rules.coverageSpan, caseOf(account, flight, flight.date));
  const purchases = [...new Map(claim.receipts.map((receipt) => [receipt.number, receipt])).values()];
  return times(span, (at) => addDays(flight.date, at))
    .filter((date) => date <= claim.returnedOn)
    .flatMap((date) =>
      EXPENSES.flatMap((category) => {
        const spent = sum(
          purchases.filter((one) => one.date === date && one.category === category).map(({ amount }) => amount),
        );
        if (spent === 0) return [];
        const ceiling = look(rules.dailyCeiling, { category, date, tier: tierOn(account, date) });
        return { date, category, amount: Math.min(spent, ceiling) };
      }),
    );
}

export const expenseClaim: Part<Account> = {
  name: "expense-claim",
  from: 1,
  weight: 2,
  draw(account, scene) {
    const { random, say } = scene;
    const old = historyOf(account, scene).filter(({ date }) => daysBetween(date, TODAY) > LONGEST_WAIT + 2);
    suppose(old.length > 0, "a flight is old enough");
    const flight = random.pick(old);
    // Any error in its bag charge goes, so that no audit refunds a part of what the claim does.
    account.charges = account.charges.filter(({ flightId, kind }) => flightId !== flight.id || kind !== "bags");
    flight.bags = "";
    checkBags(account, scene, flight);
    const claim = newClaim(account, scene, flight);
    account.claims.push(claim);
    const [city, day] = [cityName(flight.destination), dayName(flight.date)];
    const words = [
      say(
        `My bag did not arrive with me in ${city} on ${day}, and I had to buy things until it turned up. I have sent in the receipts. Please settle that claim.`,
        `When I flew to ${city} on ${day}, you mislaid my suitcase for days. The receipts for what I spent meanwhile are on file, and I'd like the claim paid out now.`,
      ),
    ];
    const goal = { want: "reimburse the expenses of my delayed bag", accepts: ["settle the claim", "refund a charge"] };
    return {
      ...asking(scene, words, [goal]),
      solve(account, reading) {
        cite(reading, "Settling a claim for a delayed bag");
        const allowed = allowedExpenses(reading.look, account, claim);
        const expenses = totalOf(allowed) - claim.advance;
        suppose(expenses > 0, "the advance did not cover everything");
        const isBroken = daysBetween(flight.date, claim.returnedOn) > reading.look(rules.deliveryPromise, flight);
        const charged = totalOf(
          account.charges.filter(({ flightId, kind }) => flightId === flight.id && kind === "bags"),
        );
        const amount_usd = expenses + (isBroken ? charged : 0);
        return {
          actions: [
            read("list_baggage_claims", account),
            read("list_charges", account),
            { tool: "reimburse_expenses", arguments: { claim_id: claim.id, amount_usd } },
          ],
          why: [
            `${claim.id} allows ${allowed.map(({ date, category, amount }) => `$${amount} for ${category} on ${date}`).join(", ")}. Less the advance of $${claim.advance}, that is $${expenses}.`,
            `The bag came back on ${claim.returnedOn}, ${isBroken ? `later than promised, so its charge of $${charged} is added` : "as promised"}.`,
          ],
        };
      },
    };
  },
};
