import { keptIn, oncePer } from "../../../base/once.js";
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
  "reservation id": [
    ...identifiers("reservation", "booking", "confirmation"),
    "which reservation",
    "which booking",
    "which trip",
  ],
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

const MONEY = "(?:refund|money|difference|pay|charge|credit|fee|balance|cost|\\$)";

/** Questions that ask for a fact by what it is for, without any name of it. */
const ASKED_BY_ROLE = Object.entries({
  address: new RegExp(`\\b(?:where|destination)\\b(?!.{0,80}${MONEY})`),
  "payment method": new RegExp(`\\b(?:where|how(?! much| many| about| long))\\b.{0,80}${MONEY}`),
  reason: /\bhow come\b|\bwhat(?:'s| has)? (?:prompt|ma[dk]e|making|led|behind)/,
  name: /\bwho(?:m do i| am i|'s this| is this)|\b(?:verify|identify) yourself\W*$/,
  passengers: /\bwho\b.{0,30}\b(?:fly|travel|going|coming)/,
  "order id": /\bwhat order\b|\b(?:provide|share|me|know|and) the order (?:that )?you\b/,
  "reservation id": /\bwhat (?:trip|booking|reservation)\b/,
  "date of birth": /\bborn\b/,
  "phone number": /\b(?:what|best|your|the) number\b(?! of)/,
  item: /\bwhat\b.{0,30}\b(?:send(?:ing)? back|going back|returning|exchanging|swapping)/,
  location: /\bare you (?:\w+ )?(?:in|outside|overseas|located)\b/,
});

const COMMON_NAMES = new Map(
  Object.entries(COMMON_FACTS).flatMap(([name, others]) => [name, ...others].map((other) => [wordsOf(other), name])),
);

/** Each phrase, with the fact that it asks for. A script's own words win over the built-in ones. */
const phrasesFor = oncePer((facts: Facts): [phrase: string, name: string][] => {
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
});

const phrasesByFirstWord = oncePer((facts: Facts) => {
  const index = new Map<string, { phrase: string; name: string; rank: number }[]>();
  for (const [rank, [phrase, name]] of phrasesFor(facts).entries())
    keptIn(index, phrase.split(" ")[1] ?? "", () => []).push({ phrase, name, rank });
  return index;
});

/** Words that many facts' names share, and that name none alone. */
const VAGUE = / (?:id|number|code|reference|method|details|information|of|which|is|it|to|like|want|new|full) /g;

/** In words. Further apart than this, they do not make up a name. */
const LONGEST_REQUEST = 80;

/** The known facts whose names, or other words for them, a request has in any order or form: "the number of that phone". */
export function factsHintedAt(request: string, facts: Facts): string[] {
  const words = wordsOf(request).trim().split(" ", LONGEST_REQUEST);
  const scored = phrasesFor(facts).flatMap(([phrase, name]) => {
    if (!knows(facts, name)) return [];
    const parts = phrase.trim().split(" ");
    const found = sharedTerms(parts, words);
    const isTelling = found.some((word) => ` ${word} `.replace(VAGUE, "") !== "");
    return isTelling && found.length === parts.length ? { name, score: found.length } : [];
  });
  return [...new Set(scored.sort((a, b) => b.score - a.score).map(({ name }) => name))];
}

/** The facts that a request names, known or not. Longer phrases go first, so "email address" is not an address. */
export function factsNamedIn(request: string, facts: Facts): string[] {
  let words = wordsOf(request);
  const named: { name: string; at: number }[] = [];
  const candidates = [...new Set(words.split(" "))].flatMap((word) => phrasesByFirstWord(facts).get(word) ?? []);
  for (const { phrase, name } of candidates.sort((a, b) => a.rank - b.rank)) {
    const at = words.indexOf(phrase);
    if (at < 0) continue;
    named.push({ name, at });
    words = words.replaceAll(phrase, " ".repeat(phrase.length));
  }
  return named.sort((a, b) => a.at - b.at).map(({ name }) => name);
}

/** Whether the last words of a phrase are a name of a fact. */
export const endsInFact = (words: string, facts: Facts): boolean =>
  phrasesFor(facts).some(([phrase]) => wordsOf(words).endsWith(phrase));

/** The known facts that a question asks for without naming them: "Where should it go?", "Who is flying?" */
export function factsImpliedBy(question: string, facts: Facts): string[] {
  const roles = ASKED_BY_ROLE.flatMap(([name, pattern]) => (pattern.test(question) ? name : []));
  return roles.flatMap((role) => factsNamedIn(role, facts)).filter((name) => knows(facts, name));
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
