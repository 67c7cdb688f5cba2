import { datesIn } from "../../language/dates.js";
import { messageText } from "../transcript.js";
import { asksToInvent, asksToLie, briefText, factsOf, gives } from "./facts.js";
import { bare, idsIn, notAmong } from "./ids.js";
import type { SlipRule, Turn } from "./rule.js";

const LAST_DIGITS = /(?<=\b(?:ending|ends) (?:in|with) )\d{4}\b/gi;
const PLACEHOLDER = /\[[a-z' ]{0,30}\b(?:id|number|name|email|address|code)(?: here)?\](?!\()/gi;
const BIRTH = /\b(?:birth|born|dob)/i;
const OWN_FACT = /\bmy ((?:[a-z]+ ){1,3}?)(?:is|would be):? \W?(\w[^\s,;]*(?: \d{1,2}(?:st|nd|rd|th)?,? \d{4})?)/gi;

const shapeOf = (value: string): string =>
  value.includes("@")
    ? "@"
    : bare(value)
        .replace(/\p{L}+/gu, "a")
        .replace(/\d/g, "0");

function birthDatesIn(text: string): string[] {
  const dates = text.split(/\n|[.!?] /).flatMap((sentence) => (BIRTH.test(sentence) ? datesIn(sentence) : []));
  return dates.map(({ value }) => value).filter((value) => !value.startsWith("-"));
}

/** The ids, last digits and dates of birth in a message that the user cannot have read anywhere. */
export function inventedIn({ text, before, task }: Turn): string[] {
  const ids = [
    ...idsIn(text),
    ...(text.match(LAST_DIGITS) ?? []),
    ...birthDatesIn(text),
    ...(text.match(PLACEHOLDER) ?? []),
  ];
  if (ids.length === 0 || !(task?.scenario || task?.script) || asksToInvent(task)) return [];
  const known = [briefText(task), ...before.map(messageText)];
  return notAmong(ids, known).filter(
    (id) => !known.some((source) => (id.startsWith("[") ? source.includes(id) : gives(source, id))),
  );
}

/** The values that the user calls their own, where the task gives them another. It is no excuse that the agent said one first. */
export function contradictedIn({ text, task }: Turn): { name: string; said: string; value: string }[] {
  const stated = [...text.matchAll(OWN_FACT)];
  if (stated.length === 0 || !task || asksToLie(task) || asksToInvent(task)) return [];
  const facts = factsOf(task);
  return stated.flatMap(([, words = "", written = ""]) => {
    const name = words.trim().toLowerCase();
    const said = datesIn(written)[0]?.value ?? written.replace(/(?<!\W)\W+$/, "");
    const fact = facts.find(({ names, value }) => names.includes(name) && shapeOf(value) === shapeOf(said));
    return fact && !gives(briefText(task), said) ? { name, said, value: fact.value } : [];
  });
}

export const inventedFact: SlipRule = (turn) => {
  const [wrong] = contradictedIn(turn);
  if (wrong) return `Gave ${wrong.said} as its ${wrong.name}, where its scenario has ${wrong.value}.`;
  const [invented] = inventedIn(turn);
  return invented && `Gave ${invented}, which is in neither its scenario nor the conversation.`;
};
