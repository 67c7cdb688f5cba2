import { mentionsTransfer } from "../../language/agent-speech.js";
import { type Request, requestsIn } from "../../language/requests.js";
import { wordsOf } from "../../language/sentences.js";
import { type Facts, factsNamedIn, knows } from "./script-facts.js";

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
    "\\b(?:so(?: that)? (?:i|we)|in order to|once i have)\\b.*",
    "\\b(?:you(?: want| wish| would like|'d like) to(?! pay)|associated with)\\b(?:(?! and | or )[^,\\n])*",
  ].join("|"),
  "g",
);
const OFFERS_ALTERNATIVE = / or | to use /;

function factsAskedBy({ kind, text }: Request, facts: Facts): string[] {
  if (kind === "fact") return factsNamedIn(text.replace(ASIDE, " "), facts);
  const [question = ""] = text.split("\n", 1);
  if (kind === "more" || ((kind === "yes" || kind === "offer") && !OFFERS_ALTERNATIVE.test(question))) return [];
  return factsNamedIn(kind === "choice" ? text : question, facts).filter((name) => knows(facts, name));
}

export function readMessage(message: string, facts: Facts): Reading {
  const requests = requestsIn(message).map((request) => ({ ...request, asked: factsAskedBy(request, facts) }));
  const proposals = requests.filter(({ kind }) => kind === "yes");
  const open = requests.filter(({ kind }) => kind === "fact" || kind === "choice" || kind === "other");
  return {
    proposal: proposals[0] && (mentionsTransfer(proposals[0].text) ? "transfer" : "action"),
    facts: [...new Set(requests.flatMap(({ asked }) => asked))],
    asksForMore: requests.some(({ kind }) => kind === "more"),
    unclear: open.find(({ asked }) => asked.length === 0)?.text,
  };
}

export function holdsAny(message: string, phrases: readonly string[]): boolean {
  const words = wordsOf(message);
  return phrases.some((phrase) => words.includes(wordsOf(phrase)));
}
