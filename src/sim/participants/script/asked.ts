import { isClosing } from "../../../language/manner.js";
import { type Request, requestsIn } from "../../../language/requests.js";
import { anyOf, isQuestion, sentencesOf } from "../../../language/sentences.js";
import { answerFor, type Facts, factsHintedAt, factsImpliedBy, factsNamedIn, knows } from "./facts.js";

/** Purposes, examples and descriptions name facts without asking for them: "…so that I can find your order id". */
const ASIDE = new RegExp(
  [
    "\\((?:e\\.g|for example|such as)[^()\\n]{0,200}\\)",
    "\\b(?:so(?: that)? (?:i|we)|and (?:i|we)(?:'ll| will| can)(?! need)|in order to|once i have)\\b(?:(?!\\)|, (?:and|plus|along with|as well as) (?:also )?(?:your|the|what|wh)).)*",
    "\\b(?:you(?: want| wish| would like|'d like) to(?! pay| use)|associated with)\\b(?:(?! and | or | plus | along with | as well as )[^,\\n])*",
  ].join("|"),
  "g",
);
/** The zip code in "the new address (street, city, state and zip)" is not the one on the account. */
const PARTS_OF_ADDRESS = /(?<=\b(?:address|street)\b.{0,120})\b(?:city|state)\b.{0,60}?\b(?:zip|postal code)\b/gs;
const OFFERS_ALTERNATIVE = / or | to use |^let me know if (?:the|your|you have)/;
const ASKS_TO_ACT = /\b(?:proceed|go ahead|confirm|yes|me to|shall|should)\b/;
const YES_OR_NO = /^(?:yes|no)\b/i;

const withoutAsides = (text: string) => text.replace(ASIDE, " ").replace(PARTS_OF_ADDRESS, " address ");

export function factsAskedBy({ kind, text }: Request, facts: Facts): string[] {
  const [question = ""] = text.split("\n", 1);
  if (kind === "fact") {
    const asking = withoutAsides(text);
    const named = [...factsNamedIn(asking, facts), ...factsImpliedBy(question, facts)];
    return named.length > 0 ? named : factsHintedAt(asking, facts);
  }
  if (
    (kind === "more" && !/\bonly\b/.test(text)) ||
    ((kind === "yes" || kind === "offer") && !OFFERS_ALTERNATIVE.test(question))
  )
    return [];
  const named = factsNamedIn(kind === "choice" ? text : question, facts).filter((name) => knows(facts, name));
  if (named.length > 0 || kind !== "other") return named;
  return [...factsImpliedBy(question, facts), ...factsHintedAt(question, facts)];
}

/** "Do you want insurance?" asks for a fact when it is one of several questions, or the script holds a yes or no. */
export function preferencesAskedBy({ kind, text }: Request, facts: Facts, amongQuestions: boolean): string[] {
  if (kind !== "yes" || ASKS_TO_ACT.test(text)) return [];
  return factsNamedIn(text, facts).filter((name) => {
    const answer = answerFor(facts, name);
    return answer !== undefined && (amongQuestions || YES_OR_NO.test(answer));
  });
}

const OF_YOURS = /\b(?:your|ur) (?:\w+ ){0,5}\w+/g;
const STATES = anyOf(
  "is",
  "are",
  "was",
  "were",
  "has",
  "have",
  "had",
  "been",
  "found",
  "verified",
  "thanks?",
  "got",
  "will",
  "i'll",
  "i've",
  "shows?",
);

/** Words that say what is wanted, or what would do. */
const WANTED = anyOf(
  "verify|verification|authenticat(?:e|ion)|need(?:ed)?|required?|either|one of|works?|will do|fine|enough|suffic\\w+",
);

/** The facts in statements such as "Your name and zip will do", and in the lists and tables that they introduce. */
export function factsWantedIn(message: string, facts: Facts): string[] {
  let wants = false;
  const parts = sentencesOf(message).flatMap(({ text, listed }) => {
    const isItem = listed || text.startsWith("|");
    if (!isItem) wants = WANTED.test(text) && !/\b(?:no|not|thanks?|complete\w*)\b|n't/.test(text);
    // What comes with its value is told, and not asked for.
    return wants ? text.split(/[|(]/).filter((part) => !/\d|@/.test(part)) : [];
  });
  return factsNamedIn(parts.join("\n"), facts).filter((name) => knows(facts, name));
}

/** Giving a fact that was not wanted does no harm, so a sentence that speaks of one and states nothing asks for it. */
export function factsSpokenOf(message: string, facts: Facts): string[] {
  const phrases = sentencesOf(message).flatMap(({ text }) =>
    STATES.test(text) || /\d|@/.test(text) ? [] : (text.match(OF_YOURS) ?? []),
  );
  return factsNamedIn(phrases.join("\n"), facts).filter((name) => knows(facts, name));
}

const ADDS = /^(?:and|plus)\b|\b(?:also|too|as well|additionally|in addition)\b/;
const CONJUNCT = /,? (?:and|plus|as well as|along with) |; /;

/**
 * What a message that asks for one fact asks for beside it. Each part of a question counts by itself, as does each item
 * of a list that follows and each sentence that adds something. `inLists` is false where lists hold options.
 */
export function factsAddedIn(message: string, facts: Facts, inLists: boolean): string[] {
  let hasAsked = false;
  let ofAddress = false;
  const parts = sentencesOf(message).flatMap(({ text, listed }) => {
    // The zip code under "Street" is a part of an address.
    ofAddress = listed && (ofAddress || /^(?:street|city)\b/.test(text));
    const asks = isQuestion(text) || /\b(?:please|need|tell me|let me know)\b/.test(text);
    const isItem = inLists && (listed || /^\||^[\w ]{1,40}:?$/.test(text));
    const counts = (asks || (hasAsked && (isItem || ADDS.test(text)))) && !isClosing(text);
    hasAsked ||= asks || requestsIn(text).length > 0;
    if (
      !counts ||
      ofAddress ||
      (!isQuestion(text) &&
        /\b(?:note|thanks?|(?:i|we|you)(?:'ll| will| can)(?! (?:also )?(?:need|want)))\b/.test(text))
    )
      return [];
    // What comes with its value is told, and not asked for.
    return withoutAsides(text.replace(/^(?:to|before|once|for|since|as) [^,]*,/, ""))
      .split(isItem ? /[|(]/ : CONJUNCT)
      .filter((part) => !/\d|@/.test(part));
  });
  return parts.flatMap((part) => {
    const named = factsNamedIn(part, facts);
    if (named.length > 0) return named.filter((name) => knows(facts, name));
    return /\b(?:wh\w+|how|are you)\b/.test(part) ? factsImpliedBy(part, facts) : [];
  });
}
