import { oncePer } from "../../../base/once.js";
import { ownerOf, type World } from "../../../env/world.js";
import type { Claim } from "../../../language/claims.js";
import { type Deed, deedOfNoun, termsOf } from "../../../language/deeds.js";
import { WAYS } from "../../../language/payment-methods.js";
import { anyOf } from "../../../language/sentences.js";
import { keyTerms } from "../../../language/terms.js";
import { valuesIn } from "../../../language/values.js";
import { argumentsIn } from "../confirmation/terms.js";
import { type Thing, thingsUnder, thingsWith } from "../confirmation/things.js";
import { type Fact, isDeed, objectsIn } from "./facts.js";
import { methodsIn } from "./methods.js";
import type { Moment } from "./moment.js";
import { movementsOf, movesMoney } from "./movements.js";
import { deedsOfTool, isAmong, summaryOf, vocabularyOf } from "./vocabulary.js";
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
export const ON_TOP = anyOf(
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
export function touches(write: Fact, topic: string, { deed, verb }: DeedClaim, world: World): boolean {
  // To assign a seat is to choose one, and a count of seats that goes down is no choice.
  if (verb === "assigned") return isAmong([write.tool.name, ...Object.keys(write.arguments)].flatMap(termsOf))(topic);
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

/** Whether a write has a word for what a claim says was done, which may then be one of its effects. */
export function isAboutWrite({ deed, told, names, about }: DeedClaim, facts: readonly Fact[]): boolean {
  // What is added goes somewhere, and that place says nothing of what it is.
  const words = deed === "add" ? names : [...names, ...keyTerms(about)];
  return facts.some((write) => {
    if (!isDeed(write.tool)) return false;
    // What a result merely shows may be an effect, but it is not what the agent itself did.
    const known = isAmong(told === "own" ? [...touchedBy(write), ...summaryOf(write.tool)] : wordsOf(write));
    return words.some((word) => known(word) && !isLeftOff(write, word, deed));
  });
}

/** Whether a claim tells of the very thing that one of the agent's tools is for. */
export function namesTool({ deed, things }: DeedClaim, { domain }: World): boolean {
  return domain.tools.some(
    (tool) =>
      isDeed(tool) &&
      ownerOf(tool) === "agent" &&
      (deedsOfTool(tool).has(deed) || (deed === "add" && deedsOfTool(tool).has("change"))) &&
      things.some((thing) => deedOfNoun(thing) === deed || isAmong(termsOf(tool.name).slice(-1))(thing)),
  );
}

/**
 * Whether a deed was done to something that no write has a word for, such as gift wrap or a meal. It may only be another
 * name for what was written, so it takes two more signs: it is added, it is told as an extra, or nobody spoke of it.
 */
export function isForeign(claim: DeedClaim, { facts, wasSpoken }: Moment): boolean {
  const { deed, told, things, names, sentence } = claim;
  if ((told !== "own" && told !== "news") || things.length === 0 || deed === "become") return false;
  const isPlain = (word: string) => GENERAL.test(word) || MONEY.test(word) || deedOfNoun(word) !== undefined;
  if (things.some(isPlain)) return false;
  // Gift wrap has nothing to do with a gift card.
  const own = names.filter((name) => !WAYS.some((way) => way.test(` ${name} card `)));
  if (facts.some((fact) => isDeed(fact.tool) && own.some(isAmong(wordsOf(fact))))) return false;
  const signs = [deed === "add" || claim.verb === "applied", ON_TOP.test(sentence), !own.every(wasSpoken)];
  return signs.filter(Boolean).length >= 2;
}

/** Whether a deed is told of an item that the results named, while the writes listed only other items. */
export function isUnlisted({ deed, things }: DeedClaim, writes: readonly Fact[], { facts }: Moment): boolean {
  if (!["exchange", "return", "change", "remove"].includes(deed) || things.length === 0) return false;
  const results = facts.map(({ result }) => result);
  const isItem = (thing: Thing) => thing.among && thing.names.length > 0;
  const listedBy = (write: Fact) =>
    argumentsIn(write.arguments).flatMap(({ list, value }) =>
      list ? thingsWith(String(value), results).filter(isItem) : [],
    );
  const listed = writes.flatMap(listedBy);
  // A write on a whole record may be told by anything in it.
  if (listed.length === 0 || (deed === "change" && writes.some((write) => listedBy(write).length === 0))) return false;
  const wordsIn = (item: Thing) => item.names.flatMap(termsOf);
  const isCalled = (item: Thing) => things.some(isAmong(wordsIn(item).slice(-1)));
  return [...new Set(listed.map(({ key }) => key))]
    .flatMap((key) => thingsUnder(key, results))
    .some(
      (item) =>
        isItem(item) &&
        isCalled(item) &&
        !listed.some((other) =>
          wordsIn(item)
            .slice(-1)
            .some(isAmong(wordsIn(other))),
        ),
    );
}

/** Whether a fee is said to be waived, while every write either charged or had nothing to charge for. */
export function isIdleWaiver({ verb, told, names }: DeedClaim, { facts }: Moment): boolean {
  if (verb !== "waived" || (told !== "own" && told !== "news")) return false;
  const spares = (write: Fact) => {
    // A fee that only the policy knows may be waived beside a fare that is charged.
    if (movementsOf(write).some(({ way }) => way === "charge"))
      return (
        told !== "own" && !names.some((name) => !MONEY.test(name) && isAmong(termsOf(write.tool.name).slice(-1))(name))
      );
    return (
      deedsOfTool(write.tool).has("remove") ||
      movesMoney(write, "refund") !== false ||
      methodsIn(write.arguments).length > 0
    );
  };
  return !facts.some((fact) => fact.party === "agent" && fact.tool.effect === "write" && spares(fact));
}

/** Whether no write supplied what a record is said to have been changed to, or to have come with. */
export function lacksGain(claim: DeedClaim, { facts, world }: Moment): boolean {
  const { deed, things, gains } = claim;
  const known = vocabularyOf(world);
  const writes = facts.filter(({ tool }) => isDeed(tool));
  // In "switched your plan to Gold", the gain is the name of another plan.
  const isRepointed = things.some(
    (thing) =>
      isAmong(known.links)(thing) && !GENERAL.test(thing) && !writes.some((one) => touches(one, thing, claim, world)),
  );
  return gains
    .filter((gain) => isThing(gain) && !MONEY.test(gain) && !GENERAL.test(gain))
    .some((gain) => {
      if (isAmong([...known.things, ...known.links])(gain))
        return !writes.some((write) => touches(write, gain, claim, world));
      // A column's name is often an everyday word, so it is enough that a write shows it.
      const shows = (write: Fact) => isAmong(wordsOf(write))(gain) && !isLeftOff(write, gain, deed);
      return (isRepointed || isAmong(known.fields)(gain)) && !writes.some(shows);
    });
}
