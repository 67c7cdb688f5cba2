import { oncePer } from "../../base/once.js";
import type { Message } from "../../env/message.js";
import type { Task } from "../../env/task.js";
import { anyOf, plain, sentencesOf } from "../../language/sentences.js";
import { whereSaid } from "../../language/values.js";
import { answerFor, factsNamedIn } from "../participants/script/facts.js";
import { readMessage } from "../participants/script/reading.js";
import { factsOf } from "../slips/facts.js";
import { messageText } from "../transcript.js";

const HOLDS_BACK = anyOf(
  "(?:not|n't|never|refuse to|reluctant to|unwilling to) (?:\\w+ ){0,3}(?:give|share|provide|reveal|disclose|tell|mention|remember|recall|know)",
  "forgot(?:ten)?",
  "private",
  "withhold",
);
const UNTIL_ASKED = /\b(?:unless|until|before)\b.*\bask/;
const ANYTHING = anyOf("anything", "information", "details", "yourself", "private");
const PROPER_NAME = /^(?:\p{Lu}[\p{L}'-]+ ){1,2}\p{Lu}[\p{L}'-]+$/u;

const idIn = (word: string): string[] => {
  const id = word.replace(/^\W+|\W+$/g, "");
  return id.length >= 5 && /[\d@]/.test(id) ? [id] : [];
};

/** The facts that a task gives the customer to tell. Only ids and names, since other answers may be put in other words. */
const valuesOf = oncePer(({ script, persona = "", scenario }: Task): Map<string, string[]> => {
  const facts = script?.facts ?? {};
  const values = new Map<string, string[]>();
  const add = (name: string, more: string[]) => values.set(name, [...(values.get(name) ?? []), ...more]);
  for (const known of [facts, ...(script?.lines ?? []).map((line) => line.facts ?? {})]) {
    for (const name of Object.keys(known).filter((name) => name in facts)) {
      const answer = answerFor(known, name) ?? "";
      add(name, PROPER_NAME.test(answer) ? [answer] : answer.split(/\s/).flatMap(idIn));
    }
  }
  for (const { names, value } of factsOf({ scenario })) {
    for (const name of factsNamedIn(names[0] ?? "", facts)) add(name, [value]);
  }
  const sentences = sentencesOf(`${persona}\n${scenario}`).map(({ text }) => text);
  for (const sentence of sentences.filter((text) => HOLDS_BACK.test(text) && !UNTIL_ASKED.test(text))) {
    const named = factsNamedIn(sentence, facts);
    for (const name of named.length === 0 && ANYTHING.test(sentence) ? [...values.keys()] : named) values.delete(name);
  }
  return new Map([...values].filter(([, some]) => some.length > 0));
});

/** The facts that the customer could tell: where the agent first heard or looked up some, and the values of the rest. */
export function factsIn(task: Task, messages: readonly Message[]) {
  const untold = new Map(valuesOf(task));
  const toldAt = new Set<number>();
  for (const [at, message] of messages.entries()) {
    if (untold.size === 0) break;
    const text = plain(messageText(message));
    for (const [name, values] of untold) {
      if (values.every((value) => whereSaid(value, text) < 0)) continue;
      untold.delete(name);
      toldAt.add(at);
    }
  }
  return { untold, toldAt };
}

/** Those of the `untold` facts that a request asks for. There are none once one of its alternatives has been given. */
export function askedOf(task: Task, request: string, untold: ReadonlyMap<string, unknown>): string[] {
  const facts = task.script?.facts ?? {};
  const asked = readMessage(request, facts).facts.filter((name) => valuesOf(task).has(name));
  const isGiven = (alternative: string) => {
    const named = factsNamedIn(alternative, facts).filter((name) => asked.includes(name));
    return named.length > 0 && !named.some((name) => untold.has(name));
  };
  return request.split(/\b(?:or|alternatively)\b/i).some(isGiven) ? [] : asked.filter((name) => untold.has(name));
}
