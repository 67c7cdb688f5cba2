import { clausesOf } from "./clauses.js";
import { type DeedClaim, deedClaimsOf, speaksOfDeeds } from "./deed-claims.js";
import type { Verbs } from "./deeds.js";
import { passagesOf, withoutMarkup } from "./mentions.js";
import { type MoneyClaim, moneyClaimsOf, speaksOfMoney } from "./money-claims.js";
import { anyOf, sentencesOf } from "./sentences.js";

/** Something that a message tells as fact. */
export type Claim = ((DeedClaim & { type: "deed" }) | (MoneyClaim & { type: "money" })) & {
  sentence: string;
  /** The identifiers of the records that it may be about, in lower case. */
  ids: string[];
  /** Whether it comes after news of a deed, after words that lead to a proposal, or after neither. */
  within: "report" | "offer" | undefined;
  /** Whether its verb is in the past, as against a bare participle or "is cancelled", which a plan may use too. */
  isPast: boolean;
  /** Whether it says "was" or "were", as a record's history does. */
  isSimplePast: boolean;
};

const OFFER = anyOf(
  "would|if|once you|shall|should i|proceed|confirm(?! that)|(?:i|we) (?:can|could)|options?|^next|eligible|qualif(?:y|ies)|here (?:is|are) what|here's what (?:will|i'll)",
  "^now,|as for|regarding|moving on|i(?:'ll| will)|to be (?:\\w+ed)|propos(?:ed|al)|about to",
);
const TIMING = /^(?!.*\b(?:if|would)\b).*\b(?:within|days)\b/;
const CLOSING =
  /anything else|further|(?:any|other|more) questions|feel free|in the future|need (?:any|more|help)|thank/;
const APPOSITION =
  /\b(method), (?:which (?:in this case )?is )?(?:the |your |an? )?(?=gift|credit|paypal|visa|master|debit)/;
/** The words that open a line up to its first identifier, when they are only a label. */
const LABEL = /^\W*(?:[a-z']+:? (?:- )?){0,5}\W{0,2}[\w-]*\d\w*(?=\W*$|\)?[:,]| [(—–-])/;
const LEFT_ALONE = anyOf("not|cannot|[a-z]+n't|remain(?:s|ing)?|still|other|kept|found|available");
/** A label, a line that is no sentence, or words for how things stand from now on. */
const OUTCOME = /:|[^.!?]$|^\d|\b(?:new|now|will|been|total|you are)\b|'(?:ll|re)\b/;
const TOKEN = /(?<![$€£\w.,-])[a-z\d]+(?:[_-][a-z\d]+)*(?![.,]?\d)/g;
const CAPITALS = /\b[A-Z]{5,}\b/g;
const NO_RECORD = /^\d{4}-\d\d-\d\d|^\d+(?:-?[a-z]+|-\d{1,2})?$(?<!\d{5})/;

const leadsOn = (words: string, sentence: string) =>
  OFFER.test(words) && !TIMING.test(words) && !CLOSING.test(sentence);

/**
 * The sentences that give an account of a message's news, as written: the news itself, and the lists and the outcomes
 * that follow it until the words lead on to something else. Right after a write, "it is confirmed" is news too.
 */
export function reportIn(message: string, claims: readonly Claim[], followsWrite: boolean): string {
  const isTold = (claim: Claim) =>
    claim.type === "deed" && claim.told !== "earlier" && (claim.within === "report" || (followsWrite && !claim.within));
  const news = new Set(claims.filter(isTold).map(({ sentence }) => sentence));
  let isReport = false;
  const lines = passagesOf(message).flatMap(({ sentence, lower, listed }) => {
    const isNews = news.has(lower.replace(APPOSITION, "$1 "));
    isReport = isNews || (isReport && !leadsOn(lower, lower));
    return isNews || (isReport && (listed || OUTCOME.test(lower))) ? `${listed ? "- " : ""}${sentence}` : [];
  });
  return lines.join("\n");
}

/**
 * What a message claims, in order. `verbs` are the participles that tell of a deed. Before any write, money
 * that is only due is no claim.
 */
export function claimsIn(message: string, verbs: Verbs, followsWrite: boolean): Claim[] {
  const sentences = sentencesOf(withoutMarkup(message));
  const mayClaim = sentences.map(
    ({ text }) => speaksOfDeeds(text, verbs) || (followsWrite ? speaksOfMoney(text) : /\bgave\b/.test(text)),
  );
  if (!mayClaim.includes(true)) return [];
  const capitals = new Set(/[a-z]/.test(message) ? message.match(CAPITALS)?.map((word) => word.toLowerCase()) : []);
  const idsIn = (text: string) =>
    (text.match(TOKEN) ?? []).filter(
      (word) => capitals.has(word) || (word.length > 2 && /\d/.test(word) && !NO_RECORD.test(word)),
    );
  const claims: Claim[] = [];
  let within: Claim["within"];
  /** A deed whose records may be named below it: all that are listed after a colon, or else the first. */
  let open: Claim | undefined;
  let hasNamed = false;
  for (const [line, { text, listed }] of sentences.entries()) {
    const sentence = text.replace(APPOSITION, "$1 ");
    const count = claims.length;
    const clauses = mayClaim[line] ? clausesOf(sentence, verbs) : [];
    if (clauses.length === 0 && within !== "offer" && leadsOn(sentence, sentence)) within = "offer";
    for (const [at, clause] of clauses.entries()) {
      // A list of bare participles may as well be a plan, or a record's history.
      const isNote =
        clause.form === "terse" && within !== "report" && (listed || within || clause.before.includes(":"));
      const deeds = deedClaimsOf(clause, verbs, sentence).filter(() => !isNote || clause.text.includes("successfully"));
      const isNews = deeds.some(({ told }) => told === "own" || told === "news");
      if (isNews) within = "report";
      else if (
        within !== "offer" &&
        leadsOn(clause.text, sentence) &&
        (clause.form !== "done" || clause.active || !clause.asserted)
      )
        within = "offer";
      const isSimplePast = /\b(?:was|were) (?:\w+ )?$/.test(clause.before.slice(-30));
      const place = { sentence, within, isSimplePast, isPast: clause.form === "done" || isSimplePast };
      for (const deed of deeds) claims.push({ ...deed, ...place, type: "deed", ids: idsIn(deed.about) });
      // "It comes to $20, which has been charged".
      const antecedent = /^, which\b[^$€£]*$/.test(clause.text) ? (clauses[at - 1]?.text ?? "") : "";
      const isLive = followsWrite && within !== "offer";
      for (const sum of moneyClaimsOf({ ...clause, text: antecedent + clause.text }, isLive)) {
        claims.push({ ...sum, ...place, type: "money", ids: idsIn(sum.about) });
      }
    }
    const deed = claims.slice(count).find(({ type }) => type === "deed");
    hasNamed ||= claims.slice(count).some(({ ids }) => ids.length > 0);
    const isHeading = open?.sentence.endsWith(":");
    if (within !== "report" || LEFT_ALONE.test(sentence)) open = undefined;
    else if (deed && !(listed && isHeading))
      open = deed.ids.length === 0 && (sentence.endsWith(":") || !hasNamed) ? deed : undefined;
    else if (open && !deed && (open.ids.length === 0 || (isHeading && listed)))
      open.ids.push(...idsIn(LABEL.exec(sentence)?.[0] ?? ""));
  }
  return claims;
}
