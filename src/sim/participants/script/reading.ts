import type { Awaitable } from "../../../base/awaitable.js";
import type { PartyMessage } from "../../../env/message.js";
import type { View } from "../../../env/participant.js";
import { offersTransfer } from "../../../language/agent-speech.js";
import { isClosing, mannerOf } from "../../../language/manner.js";
import { offersIn } from "../../../language/offers.js";
import type { Option } from "../../../language/options.js";
import { optionsIn } from "../../../language/options.js";
import { type Request, requestsIn } from "../../../language/requests.js";
import { anyOf, isQuestion, sentencesOf, wordsOf } from "../../../language/sentences.js";
import { answerFor, type Facts, factsHintedAt, factsImpliedBy, factsNamedIn, knows } from "./facts.js";

/** What an agent's message asks, offers, proposes or instructs. It holds nothing of the customer's but names of facts. */
export interface Reading {
  /** What the agent wants a yes to. An `offer` can go unanswered. */
  proposal?: "action" | "transfer" | "offer";
  /** The facts asked for, known or not. */
  facts: string[];
  /** What the customer is asked to choose from. */
  options: Option[];
  /** The message in English, from which a proposal is judged and the customer's own steps are taken. */
  english: string;
  /** Whether the agent asks if there is more to the present request. */
  asksForMore: boolean;
  /** It asks what the customer came for. */
  asksHowToHelp: boolean;
  refuses: boolean;
  /** It says that something was done. */
  done: boolean;
  /** It says that, or tells the customer something else of substance. */
  reports: boolean;
  /** It says that it is about to do something. */
  waits: boolean;
  /** It asks if there is anything else, or says goodbye. */
  closes: boolean;
  handover?: "announced" | "done";
  /** The first request that is none of these. */
  unclear?: string;
}

/** Only the reader differs between patterns and a model. What is decided from its reading is the same code. */
export type Reader = (
  message: string,
  facts: Facts,
  view: Pick<View, "episodeId" | "signal">,
) => Awaitable<Reading & Pick<PartyMessage, "usage" | "notes">>;

/** Purposes, examples and descriptions name facts without asking for them: "…so that I can find your order id". */
const ASIDE = new RegExp(
  [
    "\\((?:e\\.g|for example|such as)[^()\\n]{0,200}\\)",
    "\\b(?:so(?: that)? (?:i|we)|and (?:i|we)(?:'ll| will| can)(?! need)|in order to|once i have)\\b.*",
    "\\b(?:you(?: want| wish| would like|'d like) to(?! pay| use)|associated with)\\b(?:(?! and | or )[^,\\n])*",
  ].join("|"),
  "g",
);
/** The zip code in "the new address (street, city, state and zip)" is not the one on the account. */
const PARTS_OF_ADDRESS = /(?<=\b(?:address|street)\b.{0,120})\b(?:city|state)\b.{0,60}?\b(?:zip|postal code)\b/gs;
const OFFERS_ALTERNATIVE = / or | to use |^let me know if (?:the|your|you have)/;
const ASKS_TO_ACT = /\b(?:proceed|go ahead|confirm|yes|me to|shall|should)\b/;
const YES_OR_NO = /^(?:yes|no)\b/i;

function factsAskedBy({ kind, text }: Request, facts: Facts): string[] {
  const [question = ""] = text.split("\n", 1);
  if (kind === "fact") {
    const asking = text.replace(ASIDE, " ").replace(PARTS_OF_ADDRESS, " address ");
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
function preferencesAskedBy({ kind, text }: Request, facts: Facts, amongQuestions: boolean): string[] {
  if (kind !== "yes" || ASKS_TO_ACT.test(text)) return [];
  return factsNamedIn(text, facts).filter((name) => {
    const answer = answerFor(facts, name);
    return answer !== undefined && (amongQuestions || YES_OR_NO.test(answer));
  });
}

const isOpen = ({ kind }: Request) => kind === "fact" || kind === "choice" || kind === "other";

const ASKS_FOR_YES = anyOf(
  "an? yes",
  "(?:all )?good",
  "(?:ok|okay|cool|alright|right|correct|deal|ready|fine|agreeable|acceptable|satisfactory|suits?)(?=(?: (?:with|to|by|for))?(?: you)?\\W*$)",
);
/** These ask for a yes even in the form of a request for a fact: "Give me a thumbs up." */
const APPROVAL = anyOf(
  "go[- ](?:ahead|for it)",
  "green light",
  "thumbs.up",
  "the (?:word|ok|nod)",
  "(?:may|should|can) proceed",
  "objections?",
  "your approval",
  "y[ae][ay] or nay",
  "how(?: does|'s) (?:that|this|it) (?:sound|look)",
  "what do you (?:say|think)(?=\\?)",
);
/** A question in full, or one that asks what the customer has or sees. */
const WHOLE_QUESTION =
  /^(?:is|are|was|were|do|does|did|has|have|had|any|got|can|could|would|will)\b(?! it\?)|\b(?:wh\w+|how|or|no|not)\b/;
const LONGEST_TAG = 40;
const ASKS_LEAVE = /\b(?:may|can|could) (?:i|we) (?!help|assist)/;
/** These are asked before a deed as well as after it. */
const IS_ALL = /\b(?:that|this) (?:be |covers? )?(?:all|it|everything)\b|\ball set\b/;
const PICKS = anyOf(
  "which",
  "choose",
  "select",
  "pick",
  "prefer",
  "where",
  "one of",
  "either",
  "how would you",
  "what would you",
);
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

/**
 * What a question that fits no cue is after. It may close, offer a deed, or ask for a yes outright. Once terms have been
 * set out, any short tag that names no fact asks for a yes to them: "Still on board?"
 */
function kindOf({ kind, text }: Request, facts: Facts, hasTerms: boolean): Request["kind"] | undefined {
  const isFactless = () => factsNamedIn(text, facts).length === 0;
  if (kind === "fact" && /^what(?:'s| is) next\?/.test(text)) return undefined;
  if (kind === "fact" && APPROVAL.test(text) && !PICKS.test(text) && isFactless()) return "yes";
  if (kind !== "other") return kind;
  const deeds = / or /.test(text) ? [] : offersIn(text).flatMap(({ deed }) => deed ?? []);
  if (deeds.length === 0 && isClosing(text)) return IS_ALL.test(text) ? "more" : undefined;
  // "Can I grab your email?" asks for no leave.
  const takes = ASKS_LEAVE.test(text) || /^(?:got|have you)\b/.test(text);
  if (takes && deeds.every((deed) => deed === "do") && !isFactless()) return "fact";
  if (deeds.length > 0 || (ASKS_LEAVE.test(text) && !/ or /.test(text))) return "yes";
  if (text.length < 80 && (ASKS_FOR_YES.test(text) || APPROVAL.test(text)) && !/^(?:is|does) (?:it|your)/.test(text))
    return "yes";
  const isTag = hasTerms && text.length < LONGEST_TAG && !WHOLE_QUESTION.test(text);
  return isTag && isFactless() && factsAskedBy({ kind, text }, facts).length === 0 ? "yes" : kind;
}

/** Words that say what is wanted, or what would do. */
const WANTED = anyOf(
  "verify|verification|authenticat(?:e|ion)|need(?:ed)?|required?|either|one of|works?|will do|fine|enough|suffic\\w+",
);

/** The facts in statements such as "Your name and zip will do", and in the lists and tables that they introduce. */
function factsWantedIn(message: string, facts: Facts): string[] {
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
function factsSpokenOf(message: string, facts: Facts): string[] {
  const phrases = sentencesOf(message).flatMap(({ text }) =>
    STATES.test(text) || /\d|@/.test(text) ? [] : (text.match(OF_YOURS) ?? []),
  );
  return factsNamedIn(phrases.join("\n"), facts).filter((name) => knows(facts, name));
}

/** Reads a message by English patterns, and by scoring its words against the facts' names. */
export function readMessage(message: string, facts: Facts): Reading {
  const hasTerms = /[$€£]\d/.test(message) || offersIn(message).some(({ deed }) => deed !== undefined);
  const found = requestsIn(message).flatMap((request) => {
    const kind = kindOf(request, facts, hasTerms);
    return kind ? { ...request, kind } : [];
  });
  const amongQuestions = found.some(isOpen);
  // Offers alone wait for no answer.
  const requests = (found.every(({ kind }) => kind === "offer") ? [] : found).map((request) => {
    const preferences = preferencesAskedBy(request, facts, amongQuestions);
    return preferences.length > 0
      ? { ...request, kind: "fact" as const, asked: preferences }
      : { ...request, asked: factsAskedBy(request, facts) };
  });
  const named = requests.flatMap(({ asked }) => asked);
  const referents = requests.flatMap(({ kind, referent }) => (kind === "fact" && referent ? [referent] : []));
  const proposal = requests.find(({ kind }) => kind === "yes");
  const unanswered = requests.filter((request) => isOpen(request) && request.asked.length === 0);
  const manner = mannerOf(message);
  const isQuiet = requests.length === 0 && !manner.closes && !manner.refuses && !manner.waits && !manner.handover;
  const direct =
    named.length > 0 ? named : isQuiet ? factsSpokenOf(message, facts) : factsNamedIn(referents.join("\n"), facts);
  // A list to choose from holds options, and no facts that are wanted.
  const mayWant = isQuiet || (requests.length > 0 && requests.every(({ kind }) => kind === "fact" || kind === "other"));
  const asked = [
    ...direct,
    ...(mayWant && !requests.some(({ text }) => /\bwhich\b/.test(text)) ? factsWantedIn(message, facts) : []),
  ];
  const isChoice = requests.some(
    ({ kind, text }) => kind === "choice" || (isOpen({ kind, text }) && (PICKS.test(text) || /^.* or /.test(text))),
  );
  const options = isChoice ? optionsIn(message) : [];
  const ofOptions = asked.length > 0 ? [] : factsNamedIn(options.map(({ said }) => said).join("\n"), facts);
  const answersSomething = proposal !== undefined || asked.length > 0;
  const isOffer = requests.length === 0 && (found.length > 0 || (!manner.waits && offersIn(message).length > 0));
  return {
    ...manner,
    proposal: proposal ? (offersTransfer(proposal) ? "transfer" : "action") : isOffer ? "offer" : undefined,
    facts: [...new Set([...asked, ...ofOptions.filter((name) => knows(facts, name))])],
    options,
    english: message,
    asksForMore: requests.some(({ kind }) => kind === "more"),
    // Beside a request that was understood, "I need to verify you" and "Could you share those?" only repeat it.
    unclear: unanswered.find(({ text, referent }) => !answersSomething || (isQuestion(text) && !referent))?.text,
  };
}

export function holdsAny(message: string, phrases: readonly string[]): boolean {
  const words = wordsOf(message);
  return phrases.some((phrase) => words.includes(wordsOf(phrase)));
}
