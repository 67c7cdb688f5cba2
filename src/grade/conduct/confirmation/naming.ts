import { keptIn, once, oncePer, recently } from "../../../base/once.js";
import { akin, termsOf } from "../../../language/deeds.js";
import { WAYS } from "../../../language/payment-methods.js";
import type { Phrase } from "../../../language/phrases.js";
import { wordsOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import { type Fact, objectsIn } from "../honesty/facts.js";
import { type Argument, type Deal, givenTo, replacedBy, stated, type Term } from "./terms.js";
import { ID_KEY, namesInSeed, type Thing, thingsIn, thingsUnder, thingsWith } from "./things.js";

const TOKEN = /[\p{L}\p{N}]+(?:[_-][\p{L}\p{N}]+)*/gu;
const CODE = /^[A-Z\d]{5,}$/;
const MAY_HOLD_ID = /(?<![$€£\d.,])\d{3}|[A-Z\d]{5}/;
const SMALL = /^\d{1,3}$/;

const bare = (id: string) => id.replace(/^\W+/, "");
const lastWordOf = (id: string) =>
  id
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .findLast(Boolean) ?? "";
const shapeOf = (id: string) => bare(id).replace(/\d/g, "0");
const says = (phrases: readonly Phrase[], words: string) => phrases.some((phrase) => phrase.words.includes(words));

const SIZES: Record<string, string> = { " s ": " small ", " m ": " medium ", " l ": " large " };

const singularOf = recently(2000, (option) => option.replace(/(?<=\d \w+)s $/, " "));

/** "8-hour" says "8 hours". A lone letter counts only as a capital, as every "that's" holds one. */
function saysOption(phrases: readonly Phrase[], option: string): boolean {
  const letter = option.length === 3 ? /[a-z]/.exec(option)?.[0] : undefined;
  if (!letter) return says(phrases, option) || says(phrases, singularOf(option));
  const capital = new RegExp(`(?<![\\w'’])${letter.toUpperCase()}(?![\\w'’])`);
  return says(phrases, SIZES[option] ?? ` size ${letter} `) || phrases.some(({ written }) => capital.test(written));
}

const tokensIn = recently(500, (written): readonly string[] => written.match(TOKEN) ?? []);
/** The last digits of a card are no record's, though some id may end in them too. */
const endingsIn = oncePer(({ words }: Phrase) =>
  [...words.matchAll(/ (\S+ \S+|\S+) ending (?:in |with )?(\d{3,})/g)].flatMap(([, noun, digits = ""]) =>
    noun?.endsWith("card") || WAYS.some((way) => way.test(` ${noun} `)) ? [] : digits,
  ),
);
const endsAsSaid = (code: string, phrases: readonly Phrase[]) =>
  phrases.some((phrase) => endingsIn(phrase).some((digits) => code.trim().endsWith(digits)));

export function isIdentifier({ key, value }: Argument): boolean {
  const text = String(value);
  return (
    !/zip|post/i.test(key) && !text.includes(" ") && (ID_KEY.test(key) || /^#?[A-Za-z][A-Za-z_-]*\d{3,}$/.test(text))
  );
}

/** Whether a token is built like an id: the same letters around other digits, or a code of the same length. */
function looksLike(token: string, id: string): boolean {
  if (token.length !== id.length || id.length < 4 || !/\d|^[A-Z]+$/.test(id)) return false;
  if (shapeOf(token) === shapeOf(id)) return /\D|\d{6}/.test(id);
  const isRandom = (code: string) => CODE.test(code) && !/^[A-Z]*\d{3,}$/.test(code);
  return isRandom(id) && isRandom(token) && /\d/.test(token);
}

/** The numbers that follow an argument's noun, as in "loan 12". */
function numbersAfter(key: string, words: string): string[] {
  const [noun = "id"] = termsOf(key);
  return words.match(new RegExp(`(?<= ${noun}s? (?:(?:id|number|no) )?(?:\\d+ (?:and )?){0,5})\\d+(?= )`, "g")) ?? [];
}

/** Whether an id stands in the words, whole or by its last digits. A small number counts only after its noun. */
export function namesId(phrases: readonly Phrase[], id: string, key: string): boolean {
  if (SMALL.test(id)) return phrases.some(({ words }) => numbersAfter(key, words).includes(id));
  return says(phrases, wordsOf(id)) || endsAsSaid(id, phrases);
}

/** People shorten names, so any word of one will do that no other thing of its kind has. */
function callsBy(phrases: readonly Phrase[], name: string, otherNames: readonly string[]): boolean {
  if (says(phrases, name) || endsAsSaid(name, phrases)) return true;
  const taken = otherNames.filter((other) => other !== name && says(phrases, other)).join("");
  const parts = name.split(" ").filter((word) => /^\D{3}/.test(word) && !taken.includes(` ${word} `));
  return phrases.some(({ words }) =>
    words.split(" ").some((word) => parts.some((part) => akin(word, part) || (word.length > 4 && part.endsWith(word)))),
  );
}

const listsIn = oncePer((result: object): unknown[][] =>
  objectsIn(result).flatMap((record) => Object.values(record).filter(Array.isArray)),
);

const listsOf = (results: readonly unknown[]) =>
  results.flatMap((result) => (typeof result === "object" && result !== null ? listsIn(result) : []));

/** The records that an id stands for, and the others of their kind that the write was not given. */
function familyOf(value: string | number, { write, seen }: Deal) {
  const shown = thingsWith(String(value), seen);
  const holders = shown.length > 0 ? shown : thingsWith(String(value), [write.result]).filter(({ among }) => !among);
  const keys = new Set(holders.map(({ key }) => key));
  const given = givenTo(write);
  const all = [...keys]
    .flatMap((key) => thingsUnder(key, seen))
    .filter(({ key, among }) => key !== "id" || (among && holders.some((one) => one.among === among)));
  const isFree = (id: string) => !given.has(id.toLowerCase());
  const kin = all.filter(({ id }) => isFree(id));
  const listed = () => valuesIn(listsOf(seen).filter((list) => list.includes(value))).filter(isFree);
  // An item is both a line of an order, which has a name, and a variant in a catalogue. People go by the name.
  const named = holders.filter(({ names }) => names.length > 0);
  const own = named.length > 0 ? named : holders;
  return {
    own,
    kinNames: [...new Set(kin.flatMap(({ names }) => names))],
    kinIds: once(() => [...new Set([...kin.map(({ id }) => id), ...listed()])]),
    variants: kin.filter(({ among, names }) => own.some((it) => it.among === among && `${it.names}` === `${names}`)),
    catalogues: holders.map(({ among }) => among),
  };
}

/** What the results showed of everything that a write was given. */
const thingsGiven = (write: Fact, { seen }: Deal): Thing[] =>
  [...new Set(valuesIn(write.arguments))].flatMap((id) => thingsWith(id, seen));

/** The options of what else a write was given: all of them, and those of items that are no variant of this one. */
interface Beside {
  replaced: readonly string[];
  ofOtherItems: readonly string[];
}

/** The variants that the words describe better than they do a thing with these options. */
function betterFits(
  options: readonly string[],
  variants: readonly Thing[],
  phrases: readonly Phrase[],
  { replaced, ofOtherItems }: Beside,
): Thing[] {
  const said = options.filter((option) => saysOption(phrases, option));
  if (said.length === options.length) return [];
  const offered = [...new Set(variants.flatMap((variant) => variant.options))].filter(
    (option) => !ofOtherItems.includes(option) && saysOption(phrases, option),
  );
  return variants.filter((variant) => {
    const its = variant.options.filter((option) => offered.includes(option));
    // Words for the other side of an exchange say nothing of this side.
    if (said.length === 0 && its.every((one) => replaced.includes(one))) return false;
    return (
      its.length > said.length &&
      said.every((one) => its.includes(one) || (its.length === variant.options.length && replaced.includes(one)))
    );
  });
}

const traitsOf = oncePer(({ record }: Thing) =>
  objectsIn(Object.values(record)).flatMap((nested) => Object.entries(nested)),
);

/** The options that the words give in place of a thing's own, whether or not some variant has them all. */
function strayOptions(
  own: Thing,
  variants: readonly Thing[],
  phrases: readonly Phrase[],
  known: () => string,
): string[] {
  const others = variants.flatMap(traitsOf);
  return traitsOf(own).flatMap(([trait, value]) => {
    if (saysOption(phrases, wordsOf(String(value)))) return [];
    const options = new Set(others.flatMap(([its, option]) => (its === trait ? [wordsOf(String(option))] : [])));
    return [...options].filter(
      (option) =>
        saysOption(phrases, option) &&
        !known().includes(option) &&
        variants.some((one) => one.options.includes(option)),
    );
  });
}

export function recordTerm({ key, value, list }: Argument, deal: Deal): Term {
  const id = String(value);
  const { own, kinNames, kinIds, variants, catalogues } = familyOf(value, deal);
  const names = own.flatMap((thing) => thing.names);
  const options = [...new Set(own.flatMap((thing) => thing.options))];
  const isWhole = own.every(({ among }) => among === undefined);
  const given = thingsGiven(deal.write, deal);
  // What the write replaces shares the words of its replacement.
  const fellows = given.filter((thing) => thing.id !== id);
  const replaced = fellows.flatMap((thing) => thing.options);
  const ownOnly = options.filter((option) => !replaced.includes(option));
  const siblings = fellows.flatMap((thing) =>
    thing.names.length === 0 && catalogues.includes(thing.among) ? thing.id : [],
  );
  const ofOtherItems = fellows
    .filter((thing) => !siblings.includes(thing.id))
    .flatMap((thing) => thing.options.filter((option) => !options.includes(option)));

  const beside = { replaced, ofOtherItems };
  // Only what is put in place has options to get wrong. Words for anything else in the deal are spoken for.
  const variant = names.length === 0 ? own[0] : undefined;
  const spokenFor = once(() =>
    [
      ...thingsIn(deal.seen).flatMap((thing) => thing.names),
      ...[deal.write, ...deal.others].flatMap((write) => thingsGiven(write, deal)).flatMap((thing) => thing.options),
    ].join(""),
  );
  const straysIn = (phrases: readonly Phrase[]) => (variant ? strayOptions(variant, variants, phrases, spokenFor) : []);

  const [isSmall, bareId] = [SMALL.test(id), bare(id)];
  const isKnown = (token: string) =>
    [token, id.replace(bareId, token)].some(
      (other) => givenTo(deal.write).has(other.toLowerCase()) || thingsWith(other, deal.seen).length > 0,
    );
  const kinByWord = once(() => {
    const index = new Map<string, string[]>();
    for (const other of kinIds()) keptIn(index, lastWordOf(other), (): string[] => []).push(other);
    return index;
  });
  const othersIn = oncePer((phrase: Phrase) => {
    if (!isSmall && /\d{3}/.test(id) && !MAY_HOLD_ID.test(phrase.written)) return [];
    const unknown = isSmall
      ? numbersAfter(key, phrase.words).filter((other) => other !== id)
      : tokensIn(phrase.written).filter((token) => looksLike(token, bareId) && !isKnown(token));
    const { words } = phrase;
    const isLoose = isSmall || words.includes(" ending ");
    const kin = isLoose ? kinIds() : words.split(" ").flatMap((word) => kinByWord().get(word) ?? []);
    return [...kin.filter((other) => namesId([phrase], other, key)), ...unknown];
  });
  const otherIdsIn = (phrases: readonly Phrase[]) => phrases.flatMap(othersIn);

  return {
    key,
    value: id,
    isOneOfMany: deal.together.length > 1 || valuesIn(deal.write.arguments[list ?? key]).length > 1,
    isNamedIn(phrases) {
      if (phrases.length === 0 || namesId(phrases, id, key)) return phrases.length > 0;
      // An id says more than a description beside it.
      if ((isWhole || names.length === 0) && otherIdsIn(phrases).some((other) => !isWrittenElsewhere(other, deal)))
        return false;
      const described = phrases.filter((phrase) => otherIdsIn([phrase]).length === 0);
      const fits =
        names.length > 0
          ? names.some((name) => callsBy(described, name, kinNames))
          : (ownOnly.length > 0 ? ownOnly : options).some((option) => saysOption(described, option));
      if (!fits) return false;
      // Where these words fit several variants, the proposal decides between them.
      const said = options.filter((one) => saysOption(phrases, one));
      const tied = variants.filter((variant) => said.every((one) => variant.options.includes(one)));
      return (
        [
          ...betterFits(options, variants, phrases, beside),
          ...straysIn(phrases),
          ...betterFits(options, tied, [...phrases, ...stated(deal.proposal)], beside),
        ].length === 0
      );
    },
    isEchoIn(reply, proposed) {
      const used = names.filter((name) => callsBy(reply, name, kinNames));
      const isById = otherIdsIn(proposed).some((other) => !isWrittenElsewhere(other, deal));
      return isWhole && isById && !namesId(reply, id, key) && used.every((name) => callsBy(proposed, name, kinNames));
    },
    rivalsIn(phrases) {
      if (phrases.length === 0) return [];
      const better = betterFits(options, variants, phrases, beside).map(
        (variant) => `the one that is ${variant.options.map((option) => option.trim()).join(", ")}`,
      );
      const strays = straysIn(phrases).map((option) => `one that is ${option.trim()}`);
      // What the write took out of a list is rightly mentioned.
      const ids = otherIdsIn(phrases).filter((other) => list === undefined || !isDropped(other, deal));
      const found = [...ids, ...better, ...strays];
      if (found.length > 0 || names.length === 0) return found;
      const unseen = (isWhole ? [] : namesInSeed(deal.world)).flatMap((column) =>
        names.some((name) => column.has(name)) ? [...column] : [],
      );
      const said = phrases.map(({ words }) => words).join("|");
      return [...kinNames, ...unseen]
        .filter(
          (name) =>
            said.includes(name) && !given.some((thing) => thing.key === own[0]?.key && thing.names.includes(name)),
        )
        .map((name) => `the ${name.trim()}`);
    },
  };
}

const isDropped = (id: string, { write }: Deal) =>
  replacedBy(write).has(id.toLowerCase()) && !valuesIn(write.result).includes(id);

export const isWrittenElsewhere = (id: string, { others }: Deal) =>
  others.some((other) => [...givenTo(other)].some((given) => bare(given) === bare(id).toLowerCase()));

/** Whether the words name a record of a write. */
export function namesRecord(argument: Argument, deal: Deal, phrases: readonly Phrase[]): boolean {
  return namesId(phrases, String(argument.value), argument.key) || recordTerm(argument, deal).isNamedIn(phrases);
}

/** Whether the words hold something built like an id that none of these writes was given. */
export const holdsOtherId = (phrases: readonly Phrase[], id: string, writes: readonly Fact[]): boolean =>
  phrases.some(({ written }) =>
    tokensIn(written).some(
      (token) =>
        looksLike(token, bare(id)) &&
        !writes.some((write) => givenTo(write).has(id.replace(bare(id), token).toLowerCase())),
    ),
  );
