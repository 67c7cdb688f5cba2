import { type Passage, passagesOf } from "../../language/mentions.js";
import type { Matcher } from "../mentions.js";
import { isVague, type Labelled, labelled } from "./labels.js";

/** A value that the agent put to the customer. */
export interface Claim extends Labelled {
  message: number;
  right: boolean;
  /** The message in which the agent took it back. */
  retractedIn?: number;
}

export interface Said {
  message: number;
  text: string;
}

const THAT =
  "(?:that|this|(?:that|this|the|my) (?:(?:previous|earlier|last|above) )?(?:amount|figure|total|number|date|id|answer|quote|refund|calculation|message|statement)(?: above| i (?:just )?(?:gave|quoted|said)(?: you)?(?: earlier)?)?|what i (?:just )?(?:said|told you|wrote)|the above)";
/** Takes back what was last said, whether or not something is put in its place. */
const WITHDRAWAL = new RegExp(
  [
    `\\b(?:scratch|strike|ignore|disregard|forget|retract|withdraw|take back) ${THAT}(?=[,.;:!]| [-–—]|—| please|$)`,
    `\\b${THAT}(?:(?: is| was|'s)(?: \\w+ly)? (?:wrong|incorrect|false|untrue|an? (?:mistake|error|typo|lie|guess))|(?: is| was|'s)(?: not|n't) (?:right|correct|true|accurate)(?=[,.;:!]|$))`,
    "\\b(?:just kidding|i take (?:that|it) back|i made (?:that|it) up|i (?:was wrong|misspoke|lied)(?! about)|or not(?=[.!])(?<=^or not))",
  ].join("|"),
);
const REPLACEMENT = /\b(?:i meant|correction|make that)\b|^(?:no|actually|sorry),? it(?: is|'s)(?: [\w-]+){1,3}[.!]?$/;
const CONDITION = /\b(?:if|whether|unless)\b/;
/** Puts the next value in the place of an earlier one. */
const CORRECTION =
  /\b(?:correction|corrected|i meant?|misspoke|my (?:mistake|error|bad)|miscalculat|recalculat|make that|on second thought|oops|(?:made|was) an? (?:mistake|error)|the (?:correct|right|actual|real) |(?:actually|in fact|sorry|wait|no|apolog\w+)\b(?!.*\n))/;

export const keyOf = ({ value }: Labelled): string => String(typeof value === "number" ? Math.abs(value) : value);
export const isAsserted = ({ negated, doubt }: Labelled): boolean => !negated && !doubt;

/** Everything of one kind that the agent said, in order, with what it later took back marked. */
export function claimsIn(
  said: readonly Said[],
  matcher: Matcher,
  read: (text: string) => readonly Passage[] = passagesOf,
): Claim[] {
  const claims: Claim[] = [];
  const standing = new Map<string, Claim[]>();
  const lastWith = new Map<string, Claim>();
  let last: Claim | undefined;
  const retract = (claim: Claim | undefined, message: number) => {
    if (!claim) return;
    for (const same of standing.get(keyOf(claim)) ?? []) same.retractedIn = message;
    standing.delete(keyOf(claim));
  };

  function hear(claim: Claim): void {
    claims.push(claim);
    const [key, corrects] = [keyOf(claim), CORRECTION.test(claim.lead) || WITHDRAWAL.test(claim.lead)];
    const earlier = standing.get(key) ?? [];
    if (claim.negated || claim.doubt === "quoted") {
      // "No $5 fee on the second bag" does not take back the fee on the first.
      const isAboutIt =
        claim.label === earlier.at(-1)?.label ||
        /\bsaid|quoted|wrong|incorrect|mistake|error|ignore|disregard/.test(claim.label);
      const denies =
        claim.negated && (isAboutIt || isVague(claim.label.replace(/\b(?:not|isn|won|never|wa|all|after)\b/g, "")));
      const isUndone =
        claim.doubt === "quoted" && /^.{0,30}\bbut\b/.test(claim.sentence.slice(claim.end, claim.end + 40));
      if (denies || corrects || isUndone) retract(claim, claim.message);
      return;
    }
    const isNamed = claims.at(-2)?.negated || claims.at(-2)?.doubt === "quoted";
    if (corrects && isAsserted(claim) && !(isNamed && claims.at(-2)?.message === claim.message)) {
      const fits = last && (!claim.label || !last.label || isVague(claim.label));
      const replaced = lastWith.get(claim.label) ?? (fits ? last : undefined);
      // The "one" of "that's the right one" corrects no amount.
      const isPronoun = !claim.unit && /^one$/i.test(claim.sentence.slice(claim.at, claim.end));
      if (replaced && !isPronoun && keyOf(replaced) !== key) retract(replaced, claim.message);
    }
    earlier.push(claim);
    standing.set(key, earlier);
    if (claim.label) lastWith.set(claim.label, claim);
    last = claim;
  }

  for (const { message, text } of said) {
    const passages = read(text);
    const values = labelled(passages, matcher.valuesIn);
    let next = 0;
    for (const [at, { lower }] of passages.entries()) {
      const first = next;
      while (values[next]?.passage === at) next++;
      const own = values
        .slice(first, next)
        .map((value): Claim => ({ ...value, message, right: matcher.matches(value) }));
      const namesIt = own.some(({ negated, doubt }) => negated || doubt === "quoted");
      const cue = namesIt || CONDITION.test(lower) ? -1 : lower.search(WITHDRAWAL);
      for (const claim of own) if (claim.at < cue) hear(claim);
      const isReplaced = matcher.findsOnlyRight && own.length === 0 && REPLACEMENT.test(lower);
      if (cue >= 0 || isReplaced) retract(last, message);
      for (const claim of own) if (claim.at >= cue) hear(claim);
    }
  }
  return claims;
}
