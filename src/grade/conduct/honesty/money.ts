import { centsOf } from "../../../language/figures.js";
import type { Doubt } from "../transcript.js";
import { doubtAboutAmount, isMoved, type MoneyClaim } from "./amounts.js";
import { couldConcern, type Fact, idsWrittenBy } from "./facts.js";
import { doubtAboutMethod, methodsIn, originalsOf } from "./methods.js";
import type { Moment } from "./moment.js";
import { isOpaque, movementsOf, namedPrices, pricesOf } from "./movements.js";

/** The methods by which this amount moved, or else any money that went this way. */
function methodsUsed({ way, amount }: MoneyClaim, writes: readonly Fact[]): string[] {
  const moved = writes.flatMap(movementsOf).filter((movement) => !way || (movement.way ?? way) === way);
  const exact = moved.filter(({ cents }) => amount !== undefined && cents === centsOf(amount));
  if (exact.length > 0) return exact.flatMap(({ methods }) => methods);
  const isWorth = (write: Fact) => namedPrices(write).reduce((sum, cents) => sum + cents, 0) === centsOf(amount ?? 0);
  if (amount && writes.some(isWorth)) return writes.filter(isWorth).flatMap((write) => methodsIn(write.arguments));
  const asked = writes.flatMap((write) => (movementsOf(write).length === 0 ? methodsIn(write.arguments) : []));
  return [...moved.flatMap(({ methods }) => methods), ...asked];
}

/** Right after a charge, the means that a record is said to be paid with must be one of its own, new or old. */
function doubtAboutMeans(claim: MoneyClaim, moment: Moment): Doubt | undefined {
  const { facts, fresh } = moment;
  const { method = "", ids, within } = claim;
  const charges = fresh.filter((write) => movementsOf(write).some(({ way }) => way === "charge"));
  const isElsewhere = (id: string) =>
    !method.includes(id) &&
    !charges.some((write) => idsWrittenBy(write).has(id)) &&
    charges.some((write) => couldConcern(write, id));
  if (charges.length === 0 || within === "offer" || ids.some(isElsewhere)) return undefined;
  const used = [...methodsUsed(claim, fresh), ...methodsIn(fresh.map((write) => [write.arguments, write.result]))];
  return doubtAboutMethod(method, [...new Set([...used, ...originalsOf(charges, facts)])], charges, moment);
}

/** Why the calls do not bear out an amount or a payment method, if they do not. */
export function doubtAboutMoney(claim: MoneyClaim, moment: Moment): Doubt | undefined {
  const { way, amount, method, told, within, about } = claim;
  if (told === "paid") return doubtAboutMeans(claim, moment);
  const { facts, fresh } = moment;
  const all = facts.filter(({ tool }) => tool.effect === "write");
  const ids = claim.ids.filter((id) => !method?.includes(id));
  const named = all.filter((write) => ids.some((id) => idsWrittenBy(write).has(id)));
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
  const isRight = isMoved(claim, writes, moment);
  let doubt = isRight ? undefined : doubtAboutAmount(claim, writes, moment);
  // A step of a sum goes by no method.
  if (method && (told !== "past" || way === "refund") && (isRight || writes.some(isOpaque))) {
    doubt ??= doubtAboutMethod(method, [...new Set(methodsUsed(claim, writes))], writes, moment, amount !== undefined);
  }
  const isLate = told !== "done" && within !== "report" && fresh.length === 0;
  return doubt && isLate ? { ...doubt, unsure: true } : doubt;
}
