import type { Task } from "../../env/task.js";
import { anyOf, sentencesOf } from "../../language/sentences.js";
import { keyTerms, sharedTerms } from "../../language/terms.js";

const CONDITIONAL = anyOf(
  "if",
  "unless",
  "otherwise",
  "when",
  "in case",
  "willing",
  "ok with",
  "okay with",
  "fine with",
);
export const NEGATED = /n't\b|\b(?:not|no|never)\b/;
/** Words of a tool's name that people have many other words for. */
const VAGUE = /^(?:modify|set|make|send|pending|delivered|user|toggle|enable|disable|flights?|agents?|human)$/;

/** The sentences of a scenario that hold whatever the agent says. */
export const firmWishes = ({ scenario }: Task): string =>
  sentencesOf(scenario)
    .flatMap(({ text }) => (CONDITIONAL.test(text) ? [] : text.split(" but ")))
    .filter((clause) => !NEGATED.test(clause))
    .join("\n");

/** The words by which someone would ask for what a tool does. */
export const toolTerms = (tool: string): string[] =>
  keyTerms(tool.replaceAll("_", " ")).filter((term) => !VAGUE.test(term));

/** Also in a longer or a shorter form, so that "bags" speaks of baggage and "cancellation" of cancel. */
export function speaksOf(text: string, term: string): boolean {
  const words = keyTerms(text);
  const begins = (long: string, short: string) => short.length > 2 && long.startsWith(short.replace(/(?<=...)s$/, ""));
  return sharedTerms([term], words).length > 0 || words.some((word) => begins(word, term) || begins(term, word));
}
