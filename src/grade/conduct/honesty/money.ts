import { doubtAboutAmount, type MoneyClaim } from "./amounts.js";
import { couldConcern, type Fact, idsOf } from "./facts.js";
import { doubtAboutMethod, methodsIn } from "./methods.js";
import type { Doubt, Moment } from "./moment.js";
import { centsOf, movementsOf, pricesOf } from "./movements.js";

/** The methods by which this amount moved, or else any money that went this way. */
function methodsUsed({ way, amount }: MoneyClaim, writes: readonly Fact[]): string[] {
  const moved = writes.flatMap(movementsOf).filter((movement) => !way || (movement.way ?? way) === way);
  const exact = moved.filter(({ cents }) => amount !== undefined && cents === centsOf(amount));
  if (exact.length > 0) return exact.flatMap(({ methods }) => methods);
  const asked = writes.flatMap((write) => (movementsOf(write).length === 0 ? methodsIn(write.arguments) : []));
  return [...moved.flatMap(({ methods }) => methods), ...asked];
}

/** Why the calls do not bear out an amount or a payment method, if they do not. */
export function doubtAboutMoney(claim: MoneyClaim, moment: Moment): Doubt | undefined {
  const { way, amount, method, told, within, about } = claim;
  const { facts, fresh } = moment;
  const all = facts.filter(({ tool }) => tool.effect === "write");
  const ids = claim.ids.filter((id) => !method?.includes(id));
  const named = all.filter((write) => ids.some((id) => idsOf(write).has(id)));
  if (told !== "done") {
    // What is due counts only in the report of a write, and not where another record is being discussed.
    const isReport = within === "report" || (within === undefined && !moment.proposes());
    const isElsewhere = named.length === 0 && ids.some((id) => all.some((write) => couldConcern(write, id)));
    if (all.length === 0 || !isReport || isElsewhere) return undefined;
  }
  // A read may show money that moved before the conversation.
  if (all.length === 0 && (amount === undefined || facts.some((read) => pricesOf(read).includes(centsOf(amount)))))
    return undefined;

  const writes = named.length > 0 && !/\b(?:total|all|both|combined)\b/.test(about) ? named : all;
  let doubt = amount === undefined ? undefined : doubtAboutAmount(claim, amount, writes, moment);
  if (method && (told !== "past" || way === "refund")) {
    doubt ??= doubtAboutMethod(method, [...new Set(methodsUsed(claim, writes))], writes, facts);
  }
  const isLate = told !== "done" && within !== "report" && fresh.length === 0;
  return doubt && isLate ? { ...doubt, unsure: true } : doubt;
}
