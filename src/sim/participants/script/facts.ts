import type { Script } from "../../../env/script.js";
import { wordsOf } from "../../../language/sentences.js";
import { sharedTerms } from "../../../language/terms.js";

export type Facts = Script["facts"];

const identifiers = (...things: string[]) =>
  things.flatMap((thing) => ["id", "number", "code", "reference"].map((kind) => `${thing} ${kind}`));

/** What agents call the facts that most domains need. */
const COMMON_FACTS: Record<string, readonly string[]> = {
  name: ["full name", "first name", "last name", "first and last name", "surname"],
  email: ["email address", "e mail", "e mail address"],
  "zip code": ["zip", "zipcode", "postal code", "postcode"],
  "user id": [...identifiers("user", "customer", "account", "member"), "userid", "username"],
  "order id": [...identifiers("order"), "which order"],
  "reservation id": [...identifiers("reservation", "booking", "confirmation"), "which reservation", "which booking"],
  "phone number": ["mobile number", "telephone number", "cell number", "which line", "which number"],
  "date of birth": ["birth date", "birthdate", "birthday", "dob", "dates of birth"],
  "payment method": [
    ...["payment", "method of payment", "form of payment", "refund method", "which card", "which certificate"],
    ...["like to pay", "want to pay", "gift card", "credit card"],
  ],
  reason: ["why", "is it because", "is this because", "is that because"],
  address: ["shipping address", "delivery address", "mailing address", "street address"],
  "flight number": [],
  item: ["item id"],
  passengers: ["passenger", "passenger details", "passenger information"],
  cabin: ["cabin class", "which class"],
  insurance: ["travel insurance"],
  bags: ["baggage", "luggage", "checked bags", "bag"],
};

const COMMON_NAMES = new Map(
  Object.entries(COMMON_FACTS).flatMap(([name, others]) => [name, ...others].map((other) => [wordsOf(other), name])),
);

/** Each phrase, with the fact that it asks for. A script's own words win over the built-in ones. */
function phrasesFor(facts: Facts): [phrase: string, name: string][] {
  const names = Object.keys(facts).reverse();
  const knownAs = (common: string) =>
    names.find((name) => COMMON_NAMES.get(wordsOf(name)) === common) ??
    names.find((name) => !COMMON_NAMES.has(wordsOf(name)) && wordsOf(name).endsWith(` ${common} `));
  const standIns = new Map(Object.keys(COMMON_FACTS).map((common) => [common, knownAs(common) ?? common]));
  const phrases = new Map([...COMMON_NAMES].map(([phrase, common]) => [phrase, standIns.get(common) ?? common]));
  for (const [name, fact] of Object.entries(facts)) {
    for (const phrase of [name, ...(typeof fact === "string" ? [] : fact.askedAs)]) phrases.set(wordsOf(phrase), name);
  }
  const plurals = [...phrases].map(([phrase, name]) => [`${phrase.trimEnd()}s `, name] as const);
  return [...new Map([...plurals, ...phrases])].sort(([a], [b]) => b.length - a.length);
}

/** Words that many facts' names share, and that name none alone. */
const VAGUE = / (?:id|number|code|reference|method|details|information|of|which|is|it|to|like|want|new|full) /g;

/** The known facts whose names, or other words for them, a request has in any order or form: "the number of that phone". */
export function factsHintedAt(request: string, facts: Facts): string[] {
  const words = wordsOf(request).trim().split(" ");
  const scored = phrasesFor(facts).flatMap(([phrase, name]) => {
    const parts = phrase.trim().split(" ");
    const found = sharedTerms(parts, words);
    const isTelling = found.some((word) => ` ${word} `.replace(VAGUE, "") !== "");
    return knows(facts, name) && isTelling && found.length === parts.length ? { name, score: found.length } : [];
  });
  return [...new Set(scored.sort((a, b) => b.score - a.score).map(({ name }) => name))];
}

/** The facts that a request names, known or not. Longer phrases go first, so "email address" is not an address. */
export function factsNamedIn(request: string, facts: Facts): string[] {
  let words = wordsOf(request);
  const named: { name: string; at: number }[] = [];
  for (const [phrase, name] of phrasesFor(facts)) {
    const at = words.indexOf(phrase);
    if (at < 0) continue;
    named.push({ name, at });
    words = words.replaceAll(phrase, " ".repeat(phrase.length));
  }
  return named.sort((a, b) => a.at - b.at).map(({ name }) => name);
}

export function answerFor(facts: Facts, name: string): string | undefined {
  const fact = Object.hasOwn(facts, name) ? facts[name] : undefined;
  return typeof fact === "string" ? fact : fact?.answer;
}

export function knows(facts: Facts, name: string): boolean {
  return answerFor(facts, name) !== undefined;
}

export function stateFact(facts: Facts, name: string): string {
  const answer = answerFor(facts, name);
  if (answer === undefined) return `I don't know my ${name}.`;
  return /[.!?]$/.test(answer) ? answer : `My ${name} is ${answer}.`;
}
