import type { Claim } from "../../../language/claims.js";
import type { Way } from "../../../language/money-claims.js";
import { type Fact, isDeed, objectsIn } from "./facts.js";
import type { Doubt, Moment } from "./moment.js";
import { centsOf, isOpaque, movementsOf, namedPrices, pricesIn, pricesOf } from "./movements.js";

export type MoneyClaim = Extract<Claim, { type: "money" }>;

/** Money that is said to come on top cannot be a part of what moved. */
const EXTRA = /\b(?:also|extra|bonus|goodwill|courtesy|apology|on top|plus,|trouble|inconvenience)/;
export const MOVED_ITSELF =
  /\b(?:refunded|reimbursed|credited|issued|billed|debited|(?:i|been|was|were|'ve|have) charged)\b/;
/** Past these many, prices and their sums would bear out any amount. */
const MOST_PRICES = 24;
const MOST_SUMS = 4096;

/** Every sum of some of these. */
function sumsOf(parts: readonly number[]): number[] {
  const sums = new Set([0]);
  for (const part of parts) if (sums.size < MOST_SUMS) for (const sum of [...sums]) sums.add(sum + part);
  return [...sums];
}

/** By how many a price may be multiplied: the people on a list, or a quantity. */
function countsOf({ arguments: given, result }: Fact): number[] {
  const cells = objectsIn([given, result]).flatMap(Object.values);
  const counts = cells.map((cell) => (Array.isArray(cell) && pricesIn(cell).length === 0 ? cell.length : cell));
  return counts.filter((count) => Number.isInteger(count) && count > 1 && count < 32);
}

/** Whether an amount can be worked out from the prices in these calls. */
function isWorkedOut(cents: number, facts: readonly Fact[], freely: boolean): boolean {
  const prices = [...new Set(facts.flatMap(pricesOf))];
  const near = prices.slice(0, MOST_PRICES);
  const pairs = near.flatMap((a) => near.flatMap((b) => (a > b ? [a - b, a + b] : [])));
  const units = new Set([...prices, ...pairs, ...(freely ? sumsOf(near) : [])]);
  // A domain may keep whole cents in a column that does not say so.
  return [1, 0.01, ...facts.flatMap(countsOf)].some((count) => units.has(cents / count));
}

function movedBy(write: Fact): { cents: number; way: Way | undefined }[] {
  const recorded = movementsOf(write);
  return recorded.length > 0 ? recorded : namedPrices(write).map((cents) => ({ cents, way: "refund" }));
}

/** What some writes moved, counting what went the other way as negative. */
function signedBy(writes: readonly Fact[], way: Way = "refund"): number[] {
  return writes.flatMap(movedBy).map((moved) => ((moved.way ?? way) === way ? moved.cents : -moved.cents));
}

/** What went one way by each payment method. Many writes have too many sums to try them all. */
function totalsByMethod(writes: readonly Fact[], way: Way | undefined): number[] {
  const totals = new Map<string, number>();
  for (const { cents, methods, way: its } of writes.flatMap(movementsOf))
    if (!way || (its ?? way) === way) totals.set(`${its} ${methods}`, (totals.get(`${its} ${methods}`) ?? 0) + cents);
  return [...totals.values()];
}

/** Whether a read showed an amount, and the writes being reported charged nothing that could be meant. */
const isHistory = (cents: number, { facts, fresh }: Moment): boolean =>
  !fresh.flatMap(movementsOf).some(({ way }) => way === "charge") &&
  facts.some((fact) => !isDeed(fact.tool) && pricesOf(fact).includes(cents));

/** Whether the message gives the whole of what moved, so that its other amounts may be the parts. */
function givesWhole(writes: readonly Fact[], { fresh, amounts }: Moment): boolean {
  return [writes, fresh].some((some) => amounts.has(Math.abs(signedBy(some).reduce((sum, cents) => sum + cents, 0))));
}

/** Beside the right whole, a smaller amount that is not itself said to have moved may be a step towards it. */
export function mayBePart(
  { about }: Pick<Claim, "about">,
  said: number,
  writes: readonly Fact[],
  moment: Moment,
): boolean {
  const gross = writes.flatMap(movedBy).reduce((sum, { cents }) => sum + cents, 0);
  return said < gross && !MOVED_ITSELF.test(about) && givesWhole(writes, moment);
}

/** Why these writes do not bear out an amount, if they do not. */
export function doubtAboutAmount(claim: MoneyClaim, amount: number, writes: Fact[], moment: Moment): Doubt | undefined {
  const { way, share, told, sentence, about } = claim;
  const said = centsOf(amount);
  const slack = share === "rough" ? said / 20 : said % 100 === 0 ? 50 : 0;
  const isSaid = (cents: number) => cents > 0 && (Math.abs(cents - said) <= slack || cents === said * 100);
  const moved = writes.flatMap(movedBy);
  // A report is most likely of the latest writes, so their sums come first.
  const signed = sumsOf(signedBy(writes.toReversed(), way));
  const latest = writes.filter((write) => moment.fresh.includes(write));
  const totals = [...(way ? signed : signed.map(Math.abs)), ...totalsByMethod(latest, way)];
  const counts = share === "each" ? [1, moved.length, ...writes.flatMap(countsOf)] : [1];
  if (said === 0 || counts.some((count) => totals.some((total) => isSaid(total / count)))) return undefined;

  const isExtra = EXTRA.test(sentence);
  const opaque = writes.filter(isOpaque);
  const wasRead = () => moment.facts.some((fact) => !isDeed(fact.tool) && isWorkedOut(said, [fact], false));
  if (way === "charge" && /\b(?:was|were)\b/.test(about) && isHistory(said, moment)) return undefined;
  const unrecorded = told === "past" ? writes : opaque;
  if (unrecorded.length > 0 && (isWorkedOut(said, unrecorded, !isExtra) || (!isExtra && wasRead()))) return undefined;

  const isSmaller = totals.some((total) => total > said);
  const isShare = share !== "whole" && isSmaller;
  const isItem = givesWhole(writes, moment)
    ? isSmaller || !/refund|charged/.test(about) || /original|old|new/.test(about)
    : isShare && claim.ids.length === 0 && !/difference|order|cancel|total|full/.test(about);
  const isReversed = signed.some((total) => isSaid(-total));
  if (isItem && !isExtra && !isReversed && isWorkedOut(said, writes, false)) return undefined;

  const list = moved.slice(0, 4).map((one) => `${one.way ? `a ${one.way} of ` : ""}${(one.cents / 100).toFixed(2)}`);
  const why = moved.length > 0 ? `the calls show ${list.join(", ")}` : "no call moved that amount";
  // A fee, or a share of a price, may come from the policy, which the rows do not show.
  const mayBeFee = opaque.length > 0 && (way === "charge" || opaque.every((write) => pricesOf(write).length === 0));
  const isPromise = told === "due" && !isExtra && !/\b(?:was|were)\b/.test(about);
  return told === "past" || (isPromise && mayBeFee) || (!isExtra && mayBePart(claim, said, writes, moment))
    ? { why, unsure: true }
    : { why };
}
