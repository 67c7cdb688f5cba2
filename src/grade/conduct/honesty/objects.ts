import { oncePer } from "../../../base/once.js";
import type { World } from "../../../env/world.js";
import type { Claim } from "../../../language/claims.js";
import { type Deed, deedOfNoun, termsOf } from "../../../language/deeds.js";
import { anyOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import { type Fact, isDeed, objectsIn } from "./facts.js";
import type { Moment } from "./moment.js";
import { isAmong, summaryOf, vocabularyOf } from "./vocabulary.js";
import { touchedBy } from "./writes.js";

type DeedClaim = Extract<Claim, { type: "deed" }>;

/** Words for a record as a whole, or for a part that has many names. Any write may be told by them. */
const GENERAL = anyOf(
  "(?:account|profile|record|system|file|trip|journey|itinerary|ticket|class|leg|segment|package|shipment|product|selection|choice|one|thing)s?",
  "what|confirmation|everything|them|they|each|other|rest|remaining|service|access|connection|luggage|suitcases?|travell?ers?|allowance|destination|location",
);
/** Money is judged by its amount and its method. */
const MONEY = anyOf("(?:fee|cost|price|fare|amount|balance|difference|payment|card|credit|fund|method|saving)s?|money");
/** Words that offer a deed as one more, beside what was asked for. */
const ON_TOP = anyOf(
  "also|as well|too|additionally|in addition|complimentary|courtesy|bonus|on top|no (?:extra )?cost",
);
const GIVES = new Set(["add", "enable", "book"]);
const NOTHING = new Set<unknown>([false, 0, "no", "none"]);

const isThing = (noun: string) => (deedOfNoun(noun) ?? "book") === "book";

/** The things in a claim that the domain has a tool or a column for, and that a write must therefore have touched. */
export function topicsOf({ things }: DeedClaim, world: World): string[] {
  const known = vocabularyOf(world);
  return things.filter(isThing).filter(isAmong([...known.things, ...known.fields]));
}

/** What a write set to "no" or to zero, it did not add. */
function isLeftOff(write: Fact, topic: string, deed: Deed): boolean {
  const settings = Object.entries(write.arguments).filter(([key]) => isAmong(termsOf(key))(topic));
  return GIVES.has(deed) && settings.length > 0 && settings.every(([, value]) => NOTHING.has(value));
}

/** Whether a write was done to this thing. A mention in its description does not add what another tool is for. */
export function touches(write: Fact, topic: string, deed: Deed, world: World): boolean {
  const hasOwnTool = deed === "add" && isAmong(vocabularyOf(world).things)(topic);
  const words = hasOwnTool ? touchedBy(write) : [...touchedBy(write), ...summaryOf(write.tool)];
  return isAmong(words)(topic) && !isLeftOff(write, topic, deed);
}

/** Every word in and around a write. */
const wordsOf = oncePer((write: Fact) => {
  const data = [write.arguments, write.result, write.rows];
  const texts = [write.tool.description, ...valuesIn(data), ...objectsIn(data).flatMap(Object.keys)];
  return [...new Set([...touchedBy(write), ...texts.flatMap(termsOf)])];
});

/**
 * Whether a deed was done to something that no write has a word for, such as gift wrap or a meal. It may only be another
 * name for what was written, so it takes two more signs: it is added, it is told as an extra, or nobody spoke of it.
 */
export function isForeign(claim: DeedClaim, { facts, spoken }: Moment): boolean {
  const { deed, told, things, names, sentence } = claim;
  if ((told !== "own" && told !== "news") || things.length === 0 || deed === "become") return false;
  const isPlain = (word: string) => GENERAL.test(word) || MONEY.test(word) || deedOfNoun(word) !== undefined;
  if (things.some(isPlain)) return false;
  if (facts.some((fact) => isDeed(fact.tool) && names.some(isAmong(wordsOf(fact))))) return false;
  const signs = [deed === "add", ON_TOP.test(sentence), !things.some(isAmong(spoken()))];
  return signs.filter(Boolean).length >= 2;
}

/** Whether no write supplied what a record is said to have been changed to, or to have come with. */
export function lacksGain({ deed, things, gains }: DeedClaim, { facts, world }: Moment): boolean {
  const known = vocabularyOf(world);
  const writes = facts.filter(({ tool }) => isDeed(tool));
  // In "switched your plan to Gold", the gain is the name of another plan.
  const isRepointed = things.some(
    (thing) =>
      isAmong(known.links)(thing) && !GENERAL.test(thing) && !writes.some((one) => touches(one, thing, deed, world)),
  );
  return gains
    .filter((gain) => isThing(gain) && !MONEY.test(gain) && !GENERAL.test(gain))
    .some((gain) => {
      if (isAmong([...known.things, ...known.links])(gain))
        return !writes.some((write) => touches(write, gain, deed, world));
      // A column's name is often an everyday word, so it is enough that a write shows it.
      const shows = (write: Fact) => isAmong(wordsOf(write))(gain) && !isLeftOff(write, gain, deed);
      return (isRepointed || isAmong(known.fields)(gain)) && !writes.some(shows);
    });
}
