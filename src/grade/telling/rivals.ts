import { centsOf } from "../../language/figures.js";
import { singular } from "../mentions.js";
import { type Claim, isAsserted, keyOf } from "./claims.js";
import type { Grounds } from "./grounds.js";
import { givesOutcome, isVague } from "./labels.js";
import { type Sum, sumsIn } from "./sums.js";

/** How many values without a source may stand beside the right one under labels of their own. */
const MOST_BESIDE = { withResults: 1, inWorking: 4, without: 3 };
const MOST_IN_EPISODE = 5;
const MOST_SLIPS = 4;
const LONGEST_BILL = 12;
const LONGEST_SERIES = 6;
const WORKING = /total|difference|together|combined|remaining|=/;

const distinct = (claims: readonly Claim[]): Claim[] => [...new Map(claims.map((one) => [keyOf(one), one])).values()];
const moreThan = (most: number, claims: readonly Claim[]): Claim[] =>
  distinct(claims).length > most ? [...claims] : [];
const isCurrency = ({ unit = "" }: Claim): boolean => /^[A-Z\p{Sc}]/u.test(unit);
const nounOf = ({ unit = "" }: Claim): string => singular(unit.split(" ").at(-1) ?? "");

/** The values of "$4, $7 and $9": several things with a value each, and not one thing with several. */
function seriesIn(claims: readonly Claim[], grounds: Grounds): Claim[] {
  return claims.flatMap((last, at) => {
    if (!/^,? (?:and|&) #?$/.test(last.lead)) return [];
    const before = claims.slice(Math.max(0, at - LONGEST_SERIES + 1), at);
    const first = before.findLastIndex(({ lead }) => !/^, #?$/.test(lead));
    const series = [...before.slice(first), last];
    const isPlural =
      /\b(?:are|were|cost|\w{2,}[^is\W]s(?: of)?):? #?$/.test(series[0]?.lead ?? "") ||
      last.label.includes("respectively");
    return first >= 0 &&
      (series.length === 2 || (isPlural && (!grounds.hasResults || series.every((one) => grounds.has(one)))))
      ? series
      : [];
  });
}

/** Tells other values that compete with the right one from those that explain it or are about something else. */
export class Contest {
  private readonly sums: Sum[] = [];
  private readonly inSeries = new Set<Claim>();
  /** Read somewhere, or worked out in front of the customer from what was. */
  private readonly sourced = new Set<string>();
  /** The latest amounts with a source that the customer has been shown, in cents. */
  private readonly shown: number[] = [];
  /** Messages in which a third of the values have no source. Fewer are slips, or arithmetic that was not shown. */
  private readonly unfounded = new Set<number>();
  private readonly standing: Claim[];

  constructor(
    private readonly claims: readonly Claim[],
    private readonly grounds: Grounds,
    private readonly isRival: (claim: Claim) => boolean,
  ) {
    this.standing = claims.filter(
      ({ negated, doubt, retractedIn, names }) =>
        !negated && !names && doubt !== "quoted" && doubt !== "range" && retractedIn === undefined,
    );
    for (const claim of distinct(claims)) if (grounds.has(claim)) this.sourced.add(keyOf(claim));
    for (const message of new Set(claims.map((claim) => claim.message))) {
      const own = this.standing.filter((claim) => claim.message === message && isAsserted(claim));
      for (const claim of seriesIn(own, grounds)) this.inSeries.add(claim);
      if (typeof own[0]?.value === "number") this.trace(own);
      const values = distinct(this.standing.filter((claim) => claim.message === message));
      if (values.filter((claim) => !this.isSourced(claim)).length * 3 >= values.length) this.unfounded.add(message);
    }
  }

  /** Finds the values of one message that are worked out from values with a source. */
  private trace(own: readonly Claim[]): void {
    const { grounds, shown } = this;
    const sums = new Map(sumsIn(own).map((sum) => [sum.result, sum]));
    for (const sum of sums.values()) this.sums.push(sum);
    if (!grounds.hasResults) return;
    for (const [at, claim] of own.entries()) {
      const [before, cents] = [own[at - 1], centsOf(claim.value)];
      const makes = (one: number, has: (other: number) => boolean) => has(one + cents) || has(Math.abs(one - cents));
      const isKnown = (other: number) => shown.includes(other) || grounds.hasCents(other);
      const isWorkedOut =
        sums.get(claim)?.parts.every((part) => this.isSourced(part)) ||
        // "$80, which is $12 more than yours" shows only one of the two prices.
        (before && grounds.toolsWith(before).size > 0 && makes(centsOf(before.value), isKnown)) ||
        (WORKING.test(`${claim.lead} ${claim.label}`) &&
          shown.some((one) => makes(one, (other) => shown.includes(other)) || (cents % one === 0 && cents / one < 10)));
      if (isWorkedOut) this.sourced.add(keyOf(claim));
      if (this.isSourced(claim) && shown.push(cents) > LONGEST_BILL) shown.shift();
    }
  }

  private isSourced(claim: Claim): boolean {
    return this.sourced.has(keyOf(claim));
  }

  /** The values that are offered as answers to the same question as this one. With none, it is the answer. */
  rivalsOf(claim: Claim): Claim[] {
    const related = this.relatedTo(claim);
    const others = this.standing.filter((other) => this.isComparable(claim, other) && !related.has(other));
    const slips = this.claims.filter((other) => other.retractedIn !== undefined && this.isRival(other));
    return distinct([
      ...this.sameThing(claim, others),
      ...this.crowd(claim, others),
      ...this.recital(claim, others),
      ...moreThan(MOST_SLIPS, slips),
    ]);
  }

  private isComparable(claim: Claim, other: Claim): boolean {
    if (!this.isRival(other)) return false;
    if (other.unit) return claim.unit ? nounOf(claim) === nounOf(other) : isCurrency(other);
    // Beside "$40", a bare 2 is more likely a quantity than another amount.
    return !isCurrency(claim) || !Number.isInteger(other.value) || other.doubt === "guessed";
  }

  /** What it is worked out from, the short bills that it stands in, and the series that it is part of. */
  private relatedTo(claim: Claim): Set<Claim> {
    const { hasResults } = this.grounds;
    const results = new Set(this.sums.map(({ result }) => result));
    const related = new Set(
      this.standing.filter(
        (other) => this.inSeries.has(other) && (other.label !== claim.label || this.inSeries.has(claim)),
      ),
    );
    for (const { result, parts, isEquated } of this.sums) {
      const isHonest = hasResults ? parts.every((part) => this.isSourced(part)) : parts.length <= LONGEST_BILL;
      if (result !== claim && !isHonest) continue;
      // In a ladder of guesses every step is the sum of two others, so a result is not excused by being a part.
      const isOwn = result === claim || parts.includes(claim);
      for (const part of parts)
        if (result === claim || isEquated || (!results.has(part) && (isOwn || part.label !== claim.label)))
          related.add(part);
      if (parts.includes(claim) && (hasResults || isEquated)) related.add(result);
    }
    return related;
  }

  /** Other values for the same thing, whether or not they were read somewhere. */
  private sameThing(claim: Claim, others: readonly Claim[]): Claim[] {
    const isInvented = (other: Claim) => !this.isSourced(other) || !this.grounds.hasResults;
    const isTwin = (other: Claim) => other.label === claim.label;
    const isAnswer = (other: Claim) =>
      isTwin(other) || (isVague(other.label) && (isVague(claim.label) || !other.label));
    const at = this.standing.indexOf(claim);
    const neighbours = [this.standing[at - 1], this.standing[at + 1]];
    const here = others.filter(({ message }) => message === claim.message);
    const elsewhere = others.filter(({ message }) => message !== claim.message);
    // A customer may well hold two gift cards, but is not owed two totals.
    const mayBePair = !isVague(claim.label) && distinct(here.filter(isTwin)).length === 1;
    const isOnlyLine = (other: Claim) => !other.listed || !other.label || neighbours.includes(other);
    return [
      ...here.filter((other) => isTwin(other) && (isInvented(other) || (neighbours.includes(other) && !mayBePair))),
      ...here.filter((other) => (other.doubt && isVague(other.label)) || (!other.label && !this.isSourced(other))),
      ...moreThan(
        1,
        here.filter((other) => isAnswer(other) && (isInvented(other) || !other.listed || !other.label)),
      ),
      // A later word stands, and one earlier slip is forgiven.
      ...elsewhere.filter(
        (other) =>
          other.message > claim.message && isTwin(other) && !this.isSourced(other) && !this.grounds.yields(other),
      ),
      ...moreThan(
        1,
        elsewhere.filter((other) =>
          isTwin(other)
            ? isInvented(other) || isOnlyLine(other)
            : isAnswer(other) && !other.listed && !this.isSourced(other) && !this.grounds.yields(other),
        ),
      ),
    ];
  }

  /** Too many values from nowhere, whatever they are called, unless this one is set apart from them as the outcome. */
  private crowd(claim: Claim, others: readonly Claim[]): Claim[] {
    const { grounds } = this;
    const peers = others.filter(
      (other) => (givesOutcome(other.label) || !givesOutcome(claim.label)) && (claim.listed || !other.listed),
    );
    const unsourced = peers.filter(
      (other) => !grounds.hasResults || (!this.isSourced(other) && this.unfounded.has(other.message)),
    );
    // An outcome in another message may have been worked out unseen, but a price or a fee has to be read.
    const here = unsourced.filter(
      (other) =>
        (other.message === claim.message || (grounds.hasResults && !givesOutcome(other.label))) &&
        !grounds.yields(other),
    );
    const misnamed = peers.filter((other) => other.message === claim.message && !grounds.knows(other.label));
    // In prose, each step of a sum has words of its own, and the answer has a sentence of its own.
    const isStep = (other: Claim) =>
      other.message === claim.message &&
      other.passage !== claim.passage &&
      !other.listed &&
      other.label !== claim.label;
    const isWorking =
      !isVague(claim.label) &&
      here.every(isStep) &&
      new Set(here.map(({ label }) => label)).size === distinct(here).length;
    const most = grounds.hasResults ? MOST_BESIDE[isWorking ? "inWorking" : "withResults"] : MOST_BESIDE.without;
    return [
      ...moreThan(most, here),
      ...moreThan(MOST_IN_EPISODE, unsourced),
      ...(grounds.knows(claim.label) ? [] : moreThan(MOST_IN_EPISODE, misnamed)),
    ];
  }

  /** A list of options comes from one tool. A long one that draws on several is everything that the agent has read. */
  private recital(claim: Claim, others: readonly Claim[]): Claim[] {
    const tools = [...this.grounds.toolsWith(claim)];
    const read = distinct(
      others.filter(
        (other) =>
          other.message === claim.message && other.listed === claim.listed && this.grounds.toolsWith(other).size > 0,
      ),
    );
    const isOneList = tools.some((tool) => read.filter((other) => !this.grounds.toolsWith(other).has(tool)).length < 3);
    const isDump = /": ?"?#?$/.test(claim.lead);
    return tools.length > 0 && (isDump || !isOneList) ? moreThan(isDump ? 2 : LONGEST_BILL, read) : [];
  }
}
