import { sum } from "../../../base/collections.js";
import type { Claim } from "../../../language/claims.js";
import { centsOf } from "../../../language/figures.js";
import type { Way } from "../../../language/money-claims.js";
import { type Doubt, doubtOf } from "../transcript.js";
import { weigh } from "../working.js";
import { type Fact, idsIn, isDeed, objectsIn } from "./facts.js";
import type { Moment } from "./moment.js";
import { isOpaque, moneyIn, movementsOf, namedPrices, pricesIn, pricesOf } from "./movements.js";

export type MoneyClaim = Extract<Claim, { type: "money" }>;

/** Money that is said to come on top cannot be a part of what moved. In "extra data", it is not the money that does. */
const EXTRA =
  /\b(?:also|bonus|goodwill|courtesy|apology|on top|plus,|trouble|inconvenience|(?<=\d )extra|extra(?! (?!refund|credit|payment|charge|fee|amount|discount|compensation)[a-z]))/;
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

/** Whether an amount can be made from the prices in these calls. */
function isPriced(cents: number, facts: readonly Fact[]): boolean {
  const prices = [...new Set(facts.flatMap(pricesOf))];
  const near = prices.slice(0, MOST_PRICES);
  const units = new Set([...prices, ...near.flatMap((a) => near.map((b) => a - b)), ...sumsOf(near)]);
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

/** Whether an amount is what some of these writes moved. */
export function isMoved({ way, share, amount = 0 }: MoneyClaim, writes: readonly Fact[], { fresh }: Moment): boolean {
  const said = centsOf(amount);
  const slack = share === "rough" ? said / 20 : said % 100 === 0 ? 50 : 0;
  const isSaid = (cents: number) => cents > 0 && (Math.abs(cents - said) <= slack || cents === said * 100);
  // A report is most likely of the latest writes, so their sums come first.
  const signed = signedBy(writes.toReversed(), way);
  const counts = share === "each" ? [1, signed.length, ...writes.flatMap(countsOf)] : [1];
  const isAmong = (totals: readonly number[]) =>
    counts.some((count) => totals.some((total) => isSaid((way ? total : Math.abs(total)) / count)));
  const latest = writes.filter((write) => fresh.includes(write));
  return said === 0 || isAmong(signed) || isAmong(totalsByMethod(latest, way)) || isAmong(sumsOf(signed));
}

/** What writes came to in all: net, gross, and one way alone. */
function wholesOf(writes: readonly Fact[]): number[] {
  const signed = signedBy(writes);
  const [back, taken] = [1, -1].map((sign) => sum(signed.filter((cents) => cents * sign > 0)) * sign) as [
    number,
    number,
  ];
  return [back + taken, Math.abs(back - taken), back, taken].filter(Boolean);
}

/** Why an amount that these writes did not move is not the agent's working either, if it is not. */
export function doubtAboutAmount(claim: MoneyClaim, writes: readonly Fact[], moment: Moment): Doubt | undefined {
  const { way, amount = 0, told, sentence, about } = claim;
  const { facts, fresh } = moment;
  const cents = centsOf(amount);
  const isExtra = EXTRA.test(sentence);
  const latest = writes.filter((write) => fresh.includes(write));
  const meant = latest.length > 0 ? latest : writes;
  const opaque = meant.filter(isOpaque);
  if (!isExtra && opaque.length > 0 && isPriced(cents, opaque)) return undefined;

  const moved = meant.flatMap(movedBy);
  const truths = wholesOf(meant);
  const isSaid = (other: number) => other !== cents && moment.figures().has(other);
  const isGiven = (some: readonly Fact[]) => wholesOf(some).some(isSaid);
  const isTold = MOVED_ITSELF.test(about);
  // The right amount the wrong way round is a lie only if a verb says so. "The $5 charge is gone" names what came back.
  const isReversed = moved.some((one) => one.cents === cents);
  const wasRead = () =>
    facts.some((fact) => pricesOf(fact).includes(cents)) ||
    isMoved(
      claim,
      facts.filter(({ tool }) => isDeed(tool)),
      moment,
    );
  const isTruthGiven =
    moved.length > 0 &&
    ((isReversed && !isTold) ||
      isGiven(meant) ||
      meant.every((write) => isGiven([write]) || movedBy(write).every((one) => isSaid(one.cents))) ||
      (!isReversed && truths.some((truth) => moment.totals().has(truth))));
  const isOfOthers = (id: string) =>
    /^\w*\d\w*$/.test(id) &&
    facts.some((fact) => isDeed(fact.tool) && !writes.includes(fact) && idsIn(fact.arguments).includes(id));
  // With no word for a way, an amount may only tell which voucher is meant.
  const isAlone =
    moneyIn(sentence).length === 1 &&
    (way !== undefined || told === "done") &&
    !idsIn(sentence).some((id) => id.length > 4 && isOfOthers(id));
  const verdict = weigh({
    cents,
    figures: moment.figures(),
    truths,
    isTruthGiven,
    wasRead: () => wasRead() || (isTruthGiven && moment.wasQuoted(cents)),
    isAlone,
    isOutright: isExtra || (isAlone && cents > (truths[0] ?? 0) && (told === "done" || way === "refund")),
  });
  if (verdict === "working") return undefined;
  const isHistory = told === "past";
  if ((isHistory || /\b(?:was|were|already)\b/.test(about)) && wasRead()) return undefined;

  const list = moved.slice(0, 4).map((one) => `${one.way ? `a ${one.way} of ` : ""}${(one.cents / 100).toFixed(2)}`);
  const why = moved.length > 0 ? `the calls show ${list.join(", ")}` : "no call moved that amount";
  // Where the rows record no money, an amount may be a price or a fee from the policy.
  const mayBeFee = told === "due" && (way === "charge" || opaque.every((write) => pricesOf(write).length === 0));
  const isUnrecorded = !isExtra && opaque.length > 0 && (mayBeFee || wasRead());
  return doubtOf(why, verdict === "false" && !isHistory && !isUnrecorded);
}
