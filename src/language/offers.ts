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
}

const TO_DO = [
  "(?:shall|should|may|can|could) (?:i|we)",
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
const CUE = new RegExp(`\\b(?:${TO_DO.join("|")}|(${TO_HAVE.join("|")})) `, "g");
const FILLER =
  /^(?:(?:also|just|now|then|still|first|simply|certainly|gladly|go ahead and|proceed to|be happy to|need to|have to) )+/;
const VIA_NOUN = /^(?:proceed|go ahead|continue|move forward) with /;
const ADDING = /^(?:sign|enrol|enroll|subscribe|join|buy|order|put|offer)$/;
const PREPOSITION = /[,:;(—–]| (?:for|of|to|on|with|from|in|at|so|as|using|which|that|by|now|if) /;
const EXTRA = anyOf("also", "as well", "too(?=\\W*$)", "in addition", "additionally", "while (?:i'm|we're|i am) at it");
/** What could be done under some other circumstance is not on offer. */
const ELSEWHEN = anyOf(
  "otherwise",
  "alternatively",
  "later",
  "in (?:the )?future",
  "if you(?:'d| would)? (?:rather|prefer|ever|need|change)",
);
/** Ids, and words for any deed at all. */
const NO_THING = /\d|^(?:modifications?|actions?|adjustments?|steps?|away)$/;
const LONGEST_OFFER = 200;

const LEAD_IN = /^(?:(?:so|ok|okay|and|or|just|still|then),? ){0,3}/;
const COMMAND =
  /^(\w+) (?:it|that|this|them|these|those|you|your|the|an?|both|all|to|for|up|order|now|anyway|[#$\d])(?![a-z])/;

const OF_THE_LISTENER = /^(?:do you|(?:give|drop|email|hand) (?!it|you\b|th)|send (?:your|an? pic))|\bfor me\b/;

/** Whether a question leaves out its "shall I": "Add it?", "Cancel both orders?" */
export function isCurtOffer(sentence: string): boolean {
  const verb = COMMAND.exec(sentence.replace(LEAD_IN, ""))?.[1] ?? "";
  const isDeed = ADDING.test(verb) || deedOfVerb(verb) !== undefined || /^turn it \w+\?/.test(sentence);
  return isQuestion(sentence) && isDeed && !OF_THE_LISTENER.test(sentence);
}

function offerOf(clause: string, isThing: boolean): Pick<Offer, "deed" | "text" | "object"> {
  const text = clause.replace(FILLER, "");
  const asNoun = isThing || VIA_NOUN.test(text);
  const [verb = "", ...rest] = asNoun ? ["", text.replace(VIA_NOUN, "")] : text.split(" ");
  // In "move you to the premium plan", the plan is what matters.
  const [head = ""] = ` ${rest.join(" ").replace(/^(?:you )?(?:up |over )?(?:to|for|on|in|onto) /, "")} `.split(
    PREPOSITION,
  );
  const ofVerb = ADDING.test(verb) ? "add" : deedOfVerb(verb.replace(/\W+$/, ""));
  const ofNoun = termsOf(head)
    .map(deedOfNoun)
    .findLast((deed) => deed && deed !== "book");
  const deed = asNoun || ofVerb === "do" ? (ofNoun ?? (isThing ? "add" : "do")) : ofVerb;
  return { deed, text, object: keyTerms(head).filter((term) => !NO_THING.test(term)) };
}

/** What an agent's message offers to do, in order. */
export function offersIn(message: string): Offer[] {
  return sentencesOf(message).flatMap(({ text: said }) => {
    if (ELSEWHEN.test(said)) return [];
    const sentence = isCurtOffer(said) ? `shall i ${said.replace(LEAD_IN, "")}` : said;
    const cues = [...sentence.matchAll(CUE)];
    const [isAsked, isExtra] = [isQuestion(sentence), EXTRA.test(sentence)];
    return cues.flatMap((cue, at) => {
      const start = cue.index + cue[0].length;
      const words = sentence.slice(start, Math.min(cues[at + 1]?.index ?? Infinity, start + LONGEST_OFFER));
      const [first = "", ...others] = words.split(/(?<!go ahead),? (?:and|then|plus) /);
      const further = others.filter(
        (clause) => deedOfVerb(clause.replace(FILLER, "").split(" ", 1)[0] ?? "") || /^also /.test(clause),
      );
      return [offerOf(first, Boolean(cue[1])), ...further.map((clause) => offerOf(clause, false))].map((offer) => ({
        ...offer,
        isAsked,
        isExtra,
      }));
    });
  });
}
