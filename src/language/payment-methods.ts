import { anyOf } from "./sentences.js";

const BRANDS = ["visa", "master ?card", "amex|american express"];
const PLAIN = [
  "gift ?cards?",
  `(?:credit|debit) ?cards?|${BRANDS.join("|")}|discover card`,
  "paypal",
  "store credit",
  "bank (?:account|transfer)",
  "apple pay",
  "venmo",
];
/** These words also have other uses, so they count only where a method is expected. */
const AMBIGUOUS = ["certificates?|vouchers?", "cash", "che(?:ck|que)"];

const patternsOf = (kinds: string[]) => kinds.map((kind) => new RegExp(` (?:${kind}) `));

/** Ways to pay and issuers of cards, as patterns for the words that `wordsOf` gives. */
export const WAYS = patternsOf(PLAIN);
export const ALL_WAYS = patternsOf([...PLAIN, ...AMBIGUOUS]);
export const ISSUERS = patternsOf([...BRANDS, "discover"]);

/** Any word for a means of payment, in a text in lower case. */
export const MEANS = anyOf(
  ...PLAIN,
  ...AMBIGUOUS,
  "(?:gift_|credit_|debit_)?card|discover|wallet|(?:payment )?method|form of payment|ending",
);

/** Whether two texts name different kinds. Methods that differ in their way or their issuer are not the same. */
export function clashes(kinds: readonly RegExp[], said: string, known: string): boolean {
  const named = kinds.filter((kind) => kind.test(said));
  const actual = named.length > 0 ? kinds.filter((kind) => kind.test(known)) : [];
  return named.length > 0 && actual.length > 0 && !named.some((kind) => actual.includes(kind));
}
