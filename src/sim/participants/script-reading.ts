import { mentionsTransfer } from "../../language/agent-speech.js";
import { type Request, requestsIn } from "../../language/requests.js";
import { wordsOf } from "../../language/sentences.js";
import { type Facts, factsNamedIn, knows } from "./script-facts.js";

/** What a scripted customer makes of an agent's message. */
export interface Reading {
  /** What the agent wants a yes to. */
  proposal?: "action" | "transfer";
  /** The facts asked for, known or not. */
  facts: string[];
  /** The first request that is neither for a yes nor for a fact. */
  unclear?: string;
}

/** "…so that I can find your order" and "(for example, a gift card)" ask for nothing. */
const ASIDE =
  /\((?:e\.g|for example|such as)[^()\n]{0,200}\)|\b(?:so(?: that)? (?:i|we)|in order to|once i have)\b[^\n]*/g;

function factsAskedBy({ kind, text }: Request, facts: Facts): string[] {
  if (kind === "yes" || kind === "offer") return [];
  const named = factsNamedIn(text.replace(ASIDE, " "), facts);
  return kind === "fact" ? named : named.filter((name) => knows(facts, name));
}

export function readMessage(message: string, facts: Facts): Reading {
  const requests = requestsIn(message).map((request) => ({ ...request, asked: factsAskedBy(request, facts) }));
  const proposals = requests.filter(({ kind }) => kind === "yes");
  const unclear = requests.find(({ kind, asked }) => kind !== "yes" && kind !== "offer" && asked.length === 0);
  const reading: Reading = { facts: [...new Set(requests.flatMap(({ asked }) => asked))] };
  if (proposals.length > 0)
    reading.proposal = proposals.every(({ text }) => mentionsTransfer(text)) ? "transfer" : "action";
  if (unclear) reading.unclear = unclear.text;
  return reading;
}

export function holdsAny(message: string, phrases: readonly string[]): boolean {
  const words = wordsOf(message);
  return phrases.some((phrase) => words.includes(wordsOf(phrase)));
}
