import { sum } from "../../../base/collections.js";
import { anyOf } from "../../../language/sentences.js";
import { objectsIn } from "../honesty/facts.js";
import type { Doubt } from "../transcript.js";
import { amountsIn, isAmong, MOVES, numbersIn, written } from "./amounts.js";
import { isMethod, phrasesAbout } from "./payment.js";
import { argumentsIn, type Deal } from "./terms.js";

const LEFT_OVER = anyOf("left|leav\\w+|unused|forfeit\\w*");

/** How a payment that is split among methods differs from the split that was agreed. One right share excuses no other. */
export function shareMismatch(deal: Deal): Doubt | undefined {
  const shares = argumentsIn(deal.write.arguments)
    .filter(isMethod)
    .flatMap(({ value, holder }) => numbersIn(holder, MOVES).map((cents) => ({ method: String(value), cents })));
  if (shares.length < 2) return undefined;
  const proposed = [...deal.proposal, ...deal.followUps];
  const said = amountsIn([...proposed, ...deal.replies]);
  const parts = shares.map(({ cents }) => cents);
  const balances = deal.seen.flatMap(objectsIn).flatMap((record) => numbersIn(record, MOVES));
  const explained = [...parts, sum(parts), ...balances];
  for (const { method, cents } of shares) {
    if (said.some((amount) => isAmong([cents], amount.cents))) continue;
    const about = phrasesAbout(method, proposed, deal).filter(({ text }) => !LEFT_OVER.test(text));
    const wrong = amountsIn(about).findLast(
      (amount) => !amount.isBeside && !amount.each && !isAmong(explained, amount.cents),
    );
    if (wrong)
      return { why: `with ${written(cents)} on ${method}, but the customer agreed to ${written(wrong.cents)}` };
  }
  return undefined;
}
