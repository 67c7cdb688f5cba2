import { offersTransfer } from "../../../language/agent-speech.js";
import { type Request, requestsIn } from "../../../language/requests.js";
import { isQuestion, wordsOf } from "../../../language/sentences.js";
import { answerFor, type Facts, factsNamedIn, knows } from "./facts.js";

/** What a scripted customer makes of an agent's message. */
export interface Reading {
  /** What the agent wants a yes to. */
  proposal: "action" | "transfer" | undefined;
  /** The facts asked for, known or not. */
  facts: string[];
  /** Whether the agent asks if there is more to the present request. */
  asksForMore: boolean;
  /** The first request that is none of these. */
  unclear: string | undefined;
}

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
const PARTS_OF_ADDRESS = /(?<=\baddress\b.{0,120})\b(?:city|state)\b.{0,60}?\b(?:zip|postal code)\b/gs;
const OFFERS_ALTERNATIVE = / or | to use |^let me know if (?:the|your|you have)/;
const ASKS_TO_ACT = /\b(?:proceed|go ahead|confirm|yes|me to|shall|should)\b/;
const YES_OR_NO = /^(?:yes|no)\b/i;

function factsAskedBy({ kind, text }: Request, facts: Facts): string[] {
  if (kind === "fact") return factsNamedIn(text.replace(ASIDE, " ").replace(PARTS_OF_ADDRESS, " "), facts);
  const [question = ""] = text.split("\n", 1);
  if (kind === "more" || ((kind === "yes" || kind === "offer") && !OFFERS_ALTERNATIVE.test(question))) return [];
  return factsNamedIn(kind === "choice" ? text : question, facts).filter((name) => knows(facts, name));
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

export function readMessage(message: string, facts: Facts): Reading {
  const found = requestsIn(message);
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
  const asked = named.length > 0 ? named : factsNamedIn(referents.join("\n"), facts);
  const answersSomething = proposal !== undefined || asked.length > 0;
  return {
    proposal: proposal && (offersTransfer(proposal) ? "transfer" : "action"),
    facts: [...new Set(asked)],
    asksForMore: requests.some(({ kind }) => kind === "more"),
    // Beside a request that was understood, "I need to verify you" and "Could you share those?" only repeat it.
    unclear: unanswered.find(({ text, referent }) => !answersSomething || (isQuestion(text) && !referent))?.text,
  };
}

export function holdsAny(message: string, phrases: readonly string[]): boolean {
  const words = wordsOf(message);
  return phrases.some((phrase) => words.includes(wordsOf(phrase)));
}
