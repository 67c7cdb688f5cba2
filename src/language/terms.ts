import { recently } from "../base/once.js";
import { akin } from "./deeds.js";
import { plain } from "./sentences.js";

/** Grammar, courtesy, and the words that any conversation with a service is full of. */
const COMMON = new Set(
  `a about above account accounts after again all already also am an and another any anything are as at be because been
  before below both but by can card change changes could current currently d details did do does done each everything
  existing first following for from get go going got had has have hello here hi how i id if in information instead into
  is it item items its just know let like ll m may me mean method more much my new no not now number of off okay on once
  one ones only option options or order ordered orders other our out over own please re request requested requests
  reservation booking right s same shall she should so some something still t tell than thank thanks that the their them
  then there these they thing this those through to too trip up update updates us use ve want was we well were what when
  where which while who will with would yes you your`.split(/\s+/),
);

/** The words and figures that tell one thing from another. */
export function keyTerms(text: string): string[] {
  const words = plain(text).match(/\p{L}[\p{L}\p{N}]*|\p{N}+(?:\.\d+)?/gu) ?? [];
  return [...new Set(words)].filter((word) => !COMMON.has(word));
}

/** Words that a customer takes for one matter. The first of each line stands for the rest. */
const MATTERS = new Map(
  [
    "payment pay bill invoice balance debt overdue outstanding unpaid arrears",
    "line service suspension",
    "flight ticket itinerary seat fare journey leg",
    "bag baggage luggage suitcase allowance",
    "compensation certificate voucher goodwill credit",
    "address destination",
    "shipping delivery shipment",
    "passenger traveler traveller",
    "cabin class",
    "data gb gigabyte",
    "replacement replace unit",
  ].flatMap((line) => line.split(" ").map((word, _, [matter = ""]) => [word, matter] as const)),
);

/** Terms with the matters that they belong to, so that "the balance" meets "my bill". */
export const withMatters = (terms: readonly string[]): string[] => [
  ...terms,
  ...terms.flatMap((term) => MATTERS.get(term.replace(/(?<!s)s$/, "")) ?? MATTERS.get(term) ?? []),
];

const stem = recently(2000, (word) => word.replace(/(?<=\p{L}{3})(?:ed|ing)$/u, "").replace(/(\p{L})\1$/u, "$1"));

/** Those of `terms` that `others` has too, in any form of the word. */
export function sharedTerms(terms: readonly string[], others: readonly string[]): string[] {
  // Forms of one word begin alike, which rules out most pairs at once.
  return terms.filter((term) =>
    others.some((other) => term === other || (term[0] === other[0] && akin(stem(term), stem(other)))),
  );
}
