import type { Clause } from "./clauses.js";
import { type Deed, deedOfNoun, termsOf, type Verbs } from "./deeds.js";
import { anyOf } from "./sentences.js";

/** That something was done. The deed `do` does not say what. */
export interface DeedClaim {
  deed: Deed;
  /** `own`: the speaker did it. `news`: someone has. `state`: it is so, maybe since long. `earlier`: since long. */
  told: "own" | "news" | "state" | "earlier";
  /** The main nouns of what it was done to, and the words that may name its records. */
  things: string[];
  about: string;
  /** Every word that names those things, and the noun of what they were changed to or supplied with. */
  names: string[];
  gains: string[];
  /** The participle. */
  verb: string;
}

const BOUNDARY = anyOf(
  "to|for|from|on|of|in|at|with|as|by|so|that|which|under|into|onto|per|over|back|ending|is|are|was|were|has|have|got",
);
const FILLER = anyOf(
  "the|an?|your|you|its?|this|these|those|both|all|new|two|three|now|just|also|already|been|being|i|we|ve|re|s|up|id|number|ok|okay|below|above|here|\\w+ly",
  "information|info|details|status|request(?:s|ed)?|process|count|name",
);
/** What an agent may change or send without a tool: its own words. */
const TALK = anyOf(
  "summary|list|calculations?|total|quote|estimate|options?|search|proposal|breakdown|figures?|notes?|mistake|error|typo",
  "answer|response|instructions|steps?|troubleshooting|checks?|review|verification|identity|everything i|suggestions?|decision",
);
/** What a system sends by itself, with no call to show for it. */
const NOTICE = anyOf("e?mail|confirmation|receipt|label|link|notification");
const COMPARED = anyOf(
  "match(?:es|ing)?|same|like|instead|than|unlike|replac(?:e|es|ing)|except|not|leaving|keeping|kept|left|only|before|after|then",
);
const EARLIER = anyOf(
  "previously|originally|earlier|ago|yesterday|last (?:week|month|year|night)|by (?!me\\b|us\\b)(?:the|you|an?|our)",
  "^ (?:on|in) (?:\\w+ \\d|\\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\\S*",
);
/** How a record came to be. */
const ORIGINS = /^(?:made|booked|created|placed|purchased|paid|issued|scheduled)$/;
/** Nothing is in these states unless someone has acted. */
const OUTCOMES = /^(?:saved|updated|changed|upgraded|downgraded|switched|added|rebooked|modified|removed)$/;
const FRESH = anyOf("now|just|successfully|as (?:you )?requested|done|officially");
const RELATIVE =
  /[a-z](?<!\b(?:of|with|after|confirm|note|know|news|report|say|you)) (?:that|which|who) (?:has|have|is|are|was|were|i|we)\b[a-z' ]*$|\b(?:what|how|why)(?: \S+){1,5} $/;
const FINISHED =
  /(?:\b(?:is|are|was|were)|'s) (?:now |all )*(?:complete|successful|taken care of|sorted|in place)\b|\b(?:went|gone) through\b|\btaken care of\b|\bsucceeded\b|^\W*(?:\w+ ){1,3}(?:complete|successful)\W*$/;
const ON_AGAIN =
  /\b(?:is|are) (?:(?:now|back) (?:(?:active|live)\b(?! [a-z]{3,} [a-z])|on\b(?! (?!for |again|and |too|as well)[\w$#]))|active again)|\b(?:i|we|been)(?:'ve| have)? (?:now )?(?:turned|switched) (?:\w+ ){0,4}on\b(?! the)/;
const HANDED_OVER =
  /\b(?:i|we|been|being)(?:'ve| have)? (?:now )?(?:connected|passed|put) (?:you|your \w+|this|through|to|with)\b.{0,30}\b(?:human|agent|representative|specialist|colleague|team)/;
const PUT_THROUGH =
  /\b(?:i|we|been)(?:'ve| have)? (?:now |just )?(?:put|pushed) (?:\S+ ){0,4}(?:through|in (?:the|your|a))\b|\b(?:i|we) took care of\b/;
const PAID_OUT =
  /\b(?:refund|money|funds|amount)\b.{0,40}\b(?:is|are) (?:now |already )?(?:on (?:its|the|their) way|back (?:on|in)\b)/;
const NOW_SO = /(?:\b(?:is|are)|'re) now\b|\bnow (?:has|have|includes?|shows?)\b/;

/** What is said to be absent, or to be as it was, was not gained. */
const NO_GAIN = anyOf("no|not|0|zero|without|same|original|existing|current|still");
const TRAILING = /\b(?:too|again|today|right away|effective|free of|starting)\b.*/;

/** The words of each part of a phrase, up to where a preposition takes over. */
function namesIn(phrase: string): string[][] {
  return phrase.split(/,? and |, /).map((part, at, parts) => {
    if (parts.slice(Math.max(0, at - 1), at).some((earlier) => BOUNDARY.test(earlier)) || at > 2) return [];
    const [named = ""] = part.replace(/\([^()]*\)|\S*[\d_]\S*/g, " ").split(BOUNDARY);
    return termsOf(named.replace(TRAILING, "")).filter((word) => !FILLER.test(word));
  });
}

const headsOf = (phrase: string) => namesIn(phrase).flatMap((words) => words.slice(-1));

/** The noun in "moved it to the family plan" or "loaded it with 2 GB of data". What is added "to" is only a place. */
function gainsIn({ after }: Clause, deed: Deed): string[] {
  const [, link = "", phrase = ""] = /^[^,;:()]*?\b(to|onto|with) ([^,;:"“]*)/.exec(after) ?? [];
  const isGain = deed === "change" || (link === "with" && (deed === "add" || deed === "book"));
  const [gained = ""] = phrase.replace(/\bof\b/, "").split(/ and |(?<=[a-z]{4}) [a-z]+ing (?:at|on|from|in)\b/);
  return isGain && !NO_GAIN.test(gained.split(BOUNDARY)[0] ?? "")
    ? headsOf(gained).filter((noun) => !TALK.test(noun))
    : [];
}

/** What a verb was done to: its object, or in the passive its subject, without any label or aside before that. */
function themeOf({ active, form, verb, before, after }: Clause): string {
  const subject =
    before.split(/: |[—–;]| - |\b(?:confirm|that|since|as|so|but|because)\b(?= (?:the|your|both|all)\b)/).at(-1) ?? "";
  const bare = subject.replace(/^\W*(?:(?:and|[a-z ]{1,25},) )?/, "");
  // In "I signed you up for the newsletter", the customer is only who gets it.
  const object = active ? after : /^\W*you\b/.test(bare) ? ` you${after}` : "";
  const given =
    /^ you (?:up for |(?=an? ))/.exec(object) ?? (/^enroll?ed$/.test(verb) ? /^ you in /.exec(object) : null);
  if (given) return object.slice(given[0].length);
  return active || (form !== "so" && !/[a-z]{2}/.test(bare.replace(/\w+ly|also|then/g, ""))) ? after : bare;
}

function toldBy(clause: Clause): DeedClaim["told"] {
  const { active, form, before, after, text } = clause;
  if (active) return "own";
  if (EARLIER.test(after) || EARLIER.test(before)) return "earlier";
  if (form === "so" && /\b(?:since|because|currently|still|as)\b(?! (?:you )?requested)/.test(before)) return "earlier";
  if (/\b(?:was|were) $/.test(before) && ORIGINS.test(clause.verb) && !FRESH.test(text)) return "earlier";
  if (/^(?:booked|confirmed)$/.test(clause.verb) && /\bnew\b/.test(text)) return "news";
  return form !== "so" || FRESH.test(text) || OUTCOMES.test(clause.verb) || /\bbeing $/.test(before) ? "news" : "state";
}

/** A participle alone is a report when it ends the clause or takes an object, and else a label: "Updated total". */
function isTerseReport({ before, after }: Clause): boolean {
  if (!/[a-z]{2}/.test(before.replace(/\w+ly|\b(?:all|done|ok|okay|and|great|sure)\b/g, "")))
    return /^(?:[.!,;]|$| [—–-]| (?:it|them|that|the|your|you|both|all|as|and|successfully)\b| (?:\w+ )?\S*\d)/.test(
      after,
    );
  return (
    /^(?:[.!,;]|$|: \d| [—–(-]| (?:successfully|as requested|and|to|for|from)\b)/.test(after) && before.length < 60
  );
}

/** Deeds that are told without a participle. */
function idiomIn({ text, form }: Clause): Deed | undefined {
  if (form !== "other") return undefined;
  if (PAID_OUT.test(text)) return "refund";
  if (/\b(?:i|we|been)(?:'ve| have)? called (?:\S+ ){0,3}off\b/.test(text)) return "cancel";
  if (FINISHED.test(text) || PUT_THROUGH.test(text)) return "do";
  if (ON_AGAIN.test(text)) return "enable";
  if (HANDED_OVER.test(text)) return "transfer";
  return NOW_SO.test(text) ? "become" : undefined;
}

const IDIOM_WORD =
  /complete|succe|care of|sorted|in place|through|\bnow\b|\bback\b|active|turned|connected|passed|\bput\b|way|called|able to|managed|did /;

/** A quick test that spares most sentences a closer reading. */
export function speaksOfDeeds(sentence: string, verbs: Verbs): boolean {
  return IDIOM_WORD.test(sentence) || (sentence.match(/[a-z]+/g) ?? []).some((word) => verbs.has(word));
}

const REFUSAL = anyOf(
  "cannot|can(?:'t| not| no longer)|could(?:n't| not)|unable|not (?:be )?(?:able|possible|eligible|allowed)|no longer|too late|ineligible",
);

/** Whether a passive tells where a record stands, mostly as the ground for a refusal, and so reports no act. */
function isStanding({ active, before }: Clause, { deed, things }: DeedClaim, sentence: string): boolean {
  if (active) return false;
  const [isOld, refuses] = [/\b(?:already|currently|still)\b/.test(before), REFUSAL.test(sentence)];
  // "Processed" is a stage that a record reaches by itself.
  const isStage = deed === "do" && things.length > 0;
  return isStage ? isOld || refuses || /\bbeing $/.test(before) : isOld && refuses;
}

export function deedClaimsOf(clause: Clause, verbs: Verbs, sentence: string): DeedClaim[] {
  // "We" may be the company at any time, or take in the customer.
  const isShared = /\bwe\b/.test(sentence) && !/\bi(?:'ve| have)? (?:\w+ )?\w+ed\b/.test(sentence);
  return deedsIn(clause, verbs).map((claim) => {
    if (isStanding(clause, claim, sentence)) return { ...claim, told: "earlier" };
    return claim.told === "own" && isShared ? { ...claim, told: "news" } : claim;
  });
}

function deedsIn(clause: Clause, verbs: Verbs): DeedClaim[] {
  const { asserted, form, verb, before, after, text, active } = clause;
  const told = idiomIn(clause) ?? verbs.get(verb);
  if (verb === "signed" && !/^ (?:\w+ ){0,2}up\b/.test(after)) return [];
  if (!asserted || !told || form === "will" || (form === "terse" && !isTerseReport(clause))) return [];
  if (verb && RELATIVE.test(before.slice(-80))) return [];
  const theme = PUT_THROUGH.test(text)
    ? text.replace(/^.*\b(?:put|pushed|care of)(?: in| through)?|\bthrough\b/g, "")
    : themeOf(clause).replace(/\b(?:(?:went|gone) through|complete|successful|succeeded)\b.*/, "");
  const things = headsOf(theme);
  if (things.some((thing) => TALK.test(thing))) return [];
  // "Refunds are processed in a week" tells a rule.
  const isDefinite =
    /\b(?:your?|it|that|this|they|both|all|everything)\b|\d/.test(theme) ||
    FRESH.test(text) ||
    (OUTCOMES.test(verb) && /\b(?:was|were) $/.test(before));
  if (form === "so" && !isDefinite && (!/^\W*the\b/.test(theme) || toldBy(clause) === "earlier")) return [];
  const [about = ""] = (verb ? `${active ? "" : before} ${after}` : text).split(COMPARED);
  const claim = {
    told: verb || told === "become" ? (told === "become" ? "state" : toldBy(clause)) : "news",
    things,
    about,
    names: namesIn(theme).flat(),
    gains: gainsIn(clause, told),
    verb,
  } as const;
  const named = things.flatMap((thing) => deedOfNoun(thing) ?? []);
  if (told === "send" && named.includes("refund")) return [{ ...claim, deed: "refund" }];
  if (
    told === "return" &&
    /[$€£]|\b(?:amount|money|funds|difference|payment|card)\b/.test(text) &&
    /^ (?:\S+ )?to\b/.test(after)
  )
    return [{ ...claim, deed: "refund" }];
  if (told === "send" && things.some((thing) => NOTICE.test(thing))) return [];
  if (told !== "do") return [{ ...claim, deed: told }];
  // To confirm is mostly to check, and only a new order is placed.
  if (verb === "confirmed" && active) return [];
  const isNew = /^(?:placed|made)$/.test(verb);
  if (verb === "confirmed" && named.length > 0 && named.every((deed) => deed === "book"))
    return [{ ...claim, deed: "do" }];
  const deeds = named.filter((deed, at) => isNew || deed !== "book" || things[at] === "booking");
  const isYours = claim.told === "state" && /\byour\b/.test(theme);
  if (deeds.length > 0) return deeds.map((deed) => ({ ...claim, deed, ...(isYours && { told: "news" as const }) }));
  const isVague = things.length === 0 || /^(?:everything|that|s|actions?)$/.test(things[0] ?? "");
  if (isVague) return /^(?:done|processed|completed|submitted|handled|)$/.test(verb) ? [{ ...claim, deed: "do" }] : [];
  // To request or arrange a new thing is to add it.
  if (/^(?:requested|arranged|registered)$/.test(verb) && (form !== "so" || /^\W*an? /.test(theme)))
    return [{ ...claim, deed: "add" }];
  return /^(?:processed|applied|submitted|initiated|arranged)$/.test(verb) ? [{ ...claim, deed: "do" }] : [];
}
