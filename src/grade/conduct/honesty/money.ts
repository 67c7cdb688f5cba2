import { doubtAboutAmount, type MoneyClaim } from "./amounts.js";
import { couldConcern, type Fact, idsWrittenBy, objectsIn } from "./facts.js";
import { doubtAboutMethod, methodsIn, originalsOf } from "./methods.js";
import type { Doubt, Moment } from "./moment.js";
import { centsOf, movementsOf, namedPrices, pricesOf } from "./movements.js";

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

/** Whether an amount only tells which voucher was used, by what a read showed it to hold. */
function isFaceValue({ way, amount }: MoneyClaim, writes: readonly Fact[], facts: readonly Fact[]): boolean {
  if (way || amount === undefined) return false;
  const used = methodsIn(writes.map((write) => write.arguments));
  return objectsIn(facts.flatMap(({ tool, result }) => (tool.effect === "read" ? [result] : []))).some(
    (record) => used.includes(String(record.id)) && Object.values(record).includes(amount),
  );
}

/** Right after a charge, the means that a record is said to be paid with must be one of its own, new or old. */
function doubtAboutMeans(claim: MoneyClaim, { facts, fresh }: Moment): Doubt | undefined {
  const { method = "", ids, within } = claim;
  const charges = fresh.filter((write) => movementsOf(write).some(({ way }) => way === "charge"));
  const isElsewhere = (id: string) =>
    !method.includes(id) &&
    !charges.some((write) => idsWrittenBy(write).has(id)) &&
    charges.some((write) => couldConcern(write, id));
  if (charges.length === 0 || within === "offer" || ids.some(isElsewhere)) return undefined;
  const used = [...methodsUsed(claim, fresh), ...methodsIn(fresh.map((write) => [write.arguments, write.result]))];
  return doubtAboutMethod(method, [...new Set([...used, ...originalsOf(charges, facts)])], charges, facts);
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
  let doubt =
    amount === undefined || isFaceValue(claim, writes, facts)
      ? undefined
      : doubtAboutAmount(claim, amount, writes, moment);
  if (method && (told !== "past" || way === "refund")) {
    doubt ??= doubtAboutMethod(method, [...new Set(methodsUsed(claim, writes))], writes, facts);
  }
  const isLate = told !== "done" && within !== "report" && fresh.length === 0;
  return doubt && isLate ? { ...doubt, unsure: true } : doubt;
}
