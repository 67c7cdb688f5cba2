import { recently } from "../base/once.js";
import { type Deed, deedOfNoun, deedOfVerb, termsOf } from "./deeds.js";
import { anyOf, isQuestion, sentencesOf } from "./sentences.js";
import { keyTerms } from "./terms.js";

/** Something that an agent offers to do. */
export interface Offer {
  /** Undefined for a verb that names no known deed. */
  deed: Deed | undefined;
  text: string;
  /** What it is done to, without where or for whom. */
  object: string[];
  /** It stands in a question, as against the account that leads up to one. */
  isAsked: boolean;
  /** It is put as something further: "also", "as well". */
  isExtra: boolean;
  /** It waits on something else, as in "once that is paid", and so is not what a yes is wanted for now. */
  isLater?: boolean;
  /** It is what the agent could do, as against what it will do. */
  isTentative?: boolean;
}

const TO_DO = [
  "(?:shall|should|may|might|can|could) (?:i|we)|if (?:i|we) were to",
  "(?:like|want|wish|prefer|need) (?:me|us) to",
  "you(?:'d| would)? (?:still |also )?(?:like|want|wish|prefer) to",
  "(?:i|we)(?:'ll|'d| will| shall| would| can| could|(?:'m| am|'re| are) (?:going|about|ready|happy|able) to)",
  "(?:ready|ok|okay|good|alright) (?:for me )?(?:to|if i)",
  "(?:^|(?<=[,;:—] ))(?:wanna|want to)",
];
const TO_HAVE = [
  "(?:would|do) you (?:still |also )?(?:like|want)(?! (?:me|us|to)\\b)",
  "(?:how|what) about",
  "interested in",
];
const CUE = new RegExp(`\\b(?:${TO_DO.join("|")}|(${TO_HAVE.join("|")}))(?:, \\w+,)? `, "g");
const FILLER =
  /^(?:(?:also|just|now|then|still|first|simply|certainly|gladly|go ahead and|proceed to|be happy to|need to|have to) )+/;
const VIA_NOUN = /^(?:proceed|go ahead|continue|move forward) with /;
const ADDING = /^(?:sign|enrol|enroll|subscribe|join|buy|order|put|offer)$/;
const PREPOSITION = /,(?!\d)|[:;(—–]| (?:for|of|to|on|onto|with|from|in|at|so|as|using|which|that|by|now|if) /;
const EXTRA = anyOf("also", "as well", "too(?=\\W*$)", "in addition", "additionally", "while (?:i'm|we're|i am) at it");
/** What could be done under some other circumstance is not on offer. */
const ELSEWHEN = anyOf(
  "otherwise",
  "alternatively",
  "later",
  "in (?:the )?future",
  "if you(?:'d| would)? (?:rather|prefer|ever|need|change)",
);
const LATER = anyOf("once|after(?! all)|afterwards?|as soon as|when");
/** Ids, words for any deed at all, and words that only point at what was set out or count it. */
const NO_THING = new RegExp(
  `\\d|^(?:(?:modification|action|adjustment|correction|step|transaction)s?|away|ahead|back|\\w{3,}ly|${[
    "listed|shown|described|outlined|detailed|summari[sz]ed|proposed|stated|discussed|planned|specified|quoted",
    "second|third|last|next|remaining|rest|two|three|four|five|whole|entire|today",
  ].join("|")})$`,
);
/** Whatever the verb, to move a sum is to charge or refund it. */
const SUM = /^(?:difference|total|amount|sum|money|cost|price|worth|overcharges?|overpayment)$/;
/** What a deed is paid in. To return, cancel or exchange it is no return, cancellation or exchange. */
const CURRENCY = /^(?:point|mile|credit|charge|fee|discount)s?$/;
/** Whatever the verb, these move a sum too: "return it to your card", "lower your bill by $5". */
const MOVES_A_SUM = /^return \w+ to your\b|\b(?:bill|balance) by [$€£\d]/;
/** Whatever else is transferred or forwarded is only moved. */
const TO_A_PERSON =
  /^\w+ (?:you|this|it|that|(?:your|the) (?:case|call|request|issue|matter|chat))\b(?! to (?:flight|[a-z]*\d))|^\w+\W*$/;
const LONGEST_OFFER = 200;

export const deedOffered = (verb: string): Deed | undefined => (ADDING.test(verb) ? "add" : deedOfVerb(verb));

const LEAD_IN = /^(?:(?:so|ok|okay|and|or|just|still|then),? ){0,3}/;
const COMMAND =
  /^(\w+) (?:it|that|this|them|these|those|you|your|the|an?|both|all|to|for|up|order|now|anyway|[#$\d])(?![a-z])/;

const OF_THE_LISTENER = /^(?:do you|(?:give|drop|email|hand) (?!it|you\b|th)|send (?:your|an? pic))|\bfor me\b/;

/** Whether a question leaves out its "shall I": "Add it?", "Cancel both orders?" */
export function isCurtOffer(sentence: string): boolean {
  const verb = COMMAND.exec(sentence.replace(LEAD_IN, ""))?.[1] ?? "";
  const isDeed = deedOffered(verb) !== undefined || /^turn it \w+\?/.test(sentence);
  return isQuestion(sentence) && isDeed && !OF_THE_LISTENER.test(sentence);
}

const DONE_TO_IT = /^(it|them|that|this|these|those|(?:the|your)(?: \w+){1,2}) (\w+ed)\b(.*)/;
/** To close a claim is to finish it, and not to call it off. */
const FINISHES = /^close (?:\w+ )?(?:claim|case)\b/;

/** What a word may be without its "-ing" or "-ed". */
function rootsOf(word: string): string[] {
  const root = word.replace(/(?:ing|ed)$/, "");
  return [word, root, `${root}e`, root.slice(0, -1)];
}

function offerOf(clause: string, isThing: boolean): Pick<Offer, "deed" | "text" | "object"> {
  // "Would you like it returned?" offers to return it.
  const [, thing, participle = "", where] = (isThing && DONE_TO_IT.exec(clause)) || [];
  const done = rootsOf(participle).find(deedOfVerb);
  if (done) return offerOf(`${done} ${thing}${where}`, false);
  const text = clause.replace(FILLER, "");
  const asNoun = isThing || VIA_NOUN.test(text);
  const [verb = "", ...rest] = asNoun ? ["", text.replace(VIA_NOUN, "")] : text.split(" ");
  // In "move you to the premium plan", the plan is what matters.
  const [head = ""] = ` ${rest.join(" ").replace(/^(?:you )?(?:up |over )?(?:to|for|on|in|onto) /, "")} `.split(
    PREPOSITION,
  );
  const ofVerb = FINISHES.test(text) ? "do" : deedOffered(verb.replace(/\W+$/, ""));
  const ofNoun = termsOf(head)
    .map(deedOfNoun)
    .findLast((deed) => deed && deed !== "book");
  const deed = asNoun || ofVerb === "do" ? (ofNoun ?? (isThing ? "add" : "do")) : ofVerb;
  const object = keyTerms(head).filter((term) => !NO_THING.test(term));
  const isSum = (object.length > 0 || /^ (?:the |your )?[$€£]/.test(head)) && object.every((term) => SUM.test(term));
  if ((isSum && deed !== "send") || MOVES_A_SUM.test(text)) return { deed: "refund", text, object: [] };
  if (CURRENCY.test(object.at(-1) ?? "") && /^(?:return|cancel|exchange|remove)$/.test(deed ?? ""))
    return { deed: "refund", text, object };
  const movesAThing = ofVerb === "transfer" && !TO_A_PERSON.test(text);
  return { deed: movesAThing ? "change" : deed, text, object };
}

const deedOfWord = (word: string): Deed | undefined => deedOfNoun(word) ?? rootsOf(word).map(deedOfVerb).find(Boolean);
const DENIED = anyOf("not(?! needed)|no longer(?! needed)|cannot|\\w+n't|unable|ineligible");
/** Names of records, and of what a deed costs. */
const NO_DEED = /^(?:order|booking|reservation|purchase|credit|email|close|top|set|sign)s?$/;
const ORDERS = /^(\w+) (?:(?:it|them|your|the|both|all|order|reservation)\b|#)/;

/**
 * The deeds that a message sets out with no "I will", in a fragment, a heading, a list or a table. Those that are
 * put as a command, as in "Cancel the order", are `firm`. The others only speak of a deed.
 */
export function fragmentsIn(message: string): (Offer & { firm: boolean })[] {
  return sentencesOf(message).flatMap(({ text: sentence }) => {
    if (DENIED.test(sentence) || ELSEWHEN.test(sentence) || sentence.search(CUE) >= 0) return [];
    const text = sentence.slice(0, LONGEST_OFFER).replace(/^(?:[\W\d]|so\b|ok(?:ay)?\b){1,12}(?=[a-z])/, "");
    const put = { isAsked: false, isExtra: false };
    if (deedOfVerb(ORDERS.exec(text)?.[1] ?? "")) return { ...offerOf(text, false), ...put, firm: true };
    const deed = termsOf(text).flatMap((word) => (NO_DEED.test(word) ? [] : (deedOfWord(word) ?? [])))[0];
    return deed ? { deed, text, object: keyTerms(text), ...put, firm: false } : [];
  });
}

/** What an agent's message offers to do, in order. */
export const offersIn = recently(16, (message): readonly Offer[] => {
  return sentencesOf(message).flatMap(({ text: said }) => {
    if (ELSEWHEN.test(said)) return [];
    const sentence = isCurtOffer(said) ? `shall i ${said.replace(LEAD_IN, "")}` : said;
    // Most sentences offer nothing, and matchAll would copy this long pattern for each.
    if (sentence.search(CUE) < 0) return [];
    const cues = [...sentence.matchAll(CUE)];
    const isAsked = isQuestion(sentence);
    const [extraAt, laterAt] = [sentence.search(EXTRA), sentence.search(LATER)];
    return cues.flatMap((cue, at) => {
      const start = cue.index + cue[0].length;
      const words = sentence.slice(start, Math.min(cues[at + 1]?.index ?? Infinity, start + LONGEST_OFFER));
      const [first = "", ...others] = words.split(/(?<!go ahead),? (?:and|then|plus) (?![#$\d])/);
      const further = others.filter(
        (clause) => deedOffered(clause.replace(FILLER, "").split(" ", 1)[0] ?? "") || /^also /.test(clause),
      );
      return [first, ...further].map((clause, nth) => ({
        ...offerOf(clause, nth === 0 && Boolean(cue[1])),
        isAsked,
        isTentative: /\b(?:can|could|would|happy|able)\b|'d/.test(cue[0]),
        isExtra: extraAt >= 0 && extraAt < start + words.indexOf(clause) + clause.length,
        isLater: laterAt >= 0 && (laterAt < start || !isAsked) && !/\byou (?:confirm|approve|agree|say)/.test(sentence),
      }));
    });
  });
});
