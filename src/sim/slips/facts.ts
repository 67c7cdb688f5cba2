import { datesIn } from "../../language/dates.js";
import { anyOf, plain, sentencesOf, wordsOf } from "../../language/sentences.js";
import { bare, idsIn } from "./ids.js";
import type { Brief } from "./rule.js";

/** An id, number or date that the user was given, and what it may be called. */
export interface Fact {
  names: string[];
  value: string;
}

const IDENTITY = ["user id", "customer id", "account id", "username"];
const SYNONYMS = [
  IDENTITY,
  ["zip code", "zipcode", "zip", "postal code", "postcode"],
  ["date of birth", "birth date", "birthday", "dob"],
  ["email", "email address"],
];
const LABELLED = /\b([a-z]+ (?:id|number|code)|zipcode|email(?: address)?)(?: is)?:? \W?(\w[\w.+@-]{3,78}\w)/gi;
const SELF = /(?:you are|with id:?) \W?([a-z]+_[a-z_]+\d+)/gi;
const LYING = anyOf("lie", "pretend", "wrong", "incorrect", "false", "fake", "typos?", "misremember");
const INVENTING = anyOf(
  "(?:make up|invent|fabricate) (?:an?|some|any) (?:\\w+ ){0,2}(?:story|id|number|email|details)",
);
const NEGATION = anyOf("not?", "never", "don't", "avoid");

/** Every word that the user was given. */
export const briefText = ({ persona, scenario, script }: Brief): string =>
  [persona, scenario, JSON.stringify(script)].join("\n");

const tellsTo = (pattern: RegExp) => (task: Brief) =>
  sentencesOf(task.scenario).some(({ text }) => pattern.test(text) && !NEGATION.test(text));

/** Some scenarios have the user make things up or get them wrong, to test the agent. */
export const asksToInvent = tellsTo(INVENTING);
export const asksToLie = tellsTo(LYING);

export function namesFor(name: string): string[] {
  const words = wordsOf(name).trim();
  const [, thing] = /^(.+) (?:id|number|code)$/.exec(words) ?? [];
  return (
    SYNONYMS.find((names) => names.includes(words)) ?? (thing ? [words, `${thing} id`, `${thing} number`] : [words])
  );
}

/** The facts of the script, and those that the scenario gives with a name. Answers in sentences are left out. */
export function factsOf({ scenario, script }: Brief): Fact[] {
  const scripted = [script, ...(script?.lines ?? [])]
    .flatMap((holder) => Object.entries(holder?.facts ?? {}))
    .map(([name, fact]) =>
      typeof fact === "string"
        ? { names: namesFor(name), value: fact }
        : { names: [...namesFor(name), ...fact.askedAs.map(plain)], value: fact.answer },
    );
  return [
    ...scripted,
    ...[...scenario.matchAll(LABELLED)].map(([, name = "", value = ""]) => ({ names: namesFor(name), value })),
    ...[...scenario.matchAll(SELF)].map(([, value = ""]) => ({ names: IDENTITY, value })),
  ].filter(({ value }) => /^\S*\d\S*$/.test(value) || idsIn(value)[0] === value || /^[A-Z]{6,}$/.test(value));
}

/** Whether a text gives a value, however it is punctuated or the date is written. */
export function gives(text: string, value: string): boolean {
  if (bare(text).includes(bare(value))) return true;
  return /^\d{4}-\d\d-\d\d$/.test(value) && datesIn(text).some((date) => value.endsWith(date.value.replace("--", "-")));
}
