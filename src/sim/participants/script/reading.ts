import type { Awaitable } from "../../../base/awaitable.js";
import type { PartyMessage } from "../../../env/message.js";
import type { View } from "../../../env/participant.js";
import { offersTransfer } from "../../../language/agent-speech.js";
import { mannerOf } from "../../../language/manner.js";
import { offersIn } from "../../../language/offers.js";
import type { Option } from "../../../language/options.js";
import { optionsIn } from "../../../language/options.js";
import { type Request, requestsIn } from "../../../language/requests.js";
import { anyOf, isQuestion, sentencesOf, wordsOf } from "../../../language/sentences.js";
import { answerFor, type Facts, factsHintedAt, factsNamedIn, knows } from "./facts.js";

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
  if (kind === "fact") {
    const asking = text.replace(ASIDE, " ").replace(PARTS_OF_ADDRESS, " address ");
    const named = factsNamedIn(asking, facts);
    return named.length > 0 ? named : factsHintedAt(asking, facts);
  }
  const [question = ""] = text.split("\n", 1);
  if (kind === "more" || ((kind === "yes" || kind === "offer") && !OFFERS_ALTERNATIVE.test(question))) return [];
  const named = factsNamedIn(kind === "choice" ? text : question, facts).filter((name) => knows(facts, name));
  return named.length > 0 || kind !== "other" ? named : factsHintedAt(question, facts);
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
  "(?:ok|okay|cool|alright|right|correct|deal|ready)(?=\\W*$)",
  "go ahead",
  "green light",
);
const ASKS_LEAVE = /\b(?:may|can|could) (?:i|we) (?!help|assist)/;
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
const OF_YOURS = /\b(?:your|ur) (?:\w+ ){0,3}\w+/g;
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

/** A question that fits no cue may still offer a deed, or ask for a yes outright. */
function asProposal(request: Request): Request {
  const { kind, text } = request;
  const offersDeed = () =>
    !/ or /.test(text) && (ASKS_LEAVE.test(text) || offersIn(text).some(({ deed }) => deed !== undefined));
  return kind === "other" &&
    (offersDeed() || (text.length < 80 && ASKS_FOR_YES.test(text) && !/^(?:is|does) (?:it|your)/.test(text)))
    ? { ...request, kind: "yes" }
    : request;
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
  const found = requestsIn(message).map(asProposal);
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
  const asked =
    named.length > 0 ? named : isQuiet ? factsSpokenOf(message, facts) : factsNamedIn(referents.join("\n"), facts);
  const isChoice = requests.some(
    ({ kind, text }) => kind === "choice" || (isOpen({ kind, text }) && (PICKS.test(text) || / or /.test(text))),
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
