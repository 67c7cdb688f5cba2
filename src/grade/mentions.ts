import { oneLine } from "../base/text.js";
import type { Output } from "../env/task.js";
import { currencyOf, isMeasure } from "../language/figures.js";
import {
  mentionsIn,
  mentionsOf,
  type Passage,
  type Placed,
  passagesOf,
  placed,
  withoutMarkup,
} from "../language/mentions.js";

/** How to find the values of an output's kind, and how to know the right one among them. */
export interface Matcher {
  valuesIn(passage: Passage): Placed[];
  matches(found: Placed): boolean;
  /** Whether wrong values cannot be found, as nothing in their shape gives them away. */
  findsOnlyRight?: boolean;
}

type Wanted = Pick<Output, "value" | "alternatives" | "unit">;

const MONEY_NOUN = /\b(?:refund|credit|fee|charge|balance|payment|difference|price|cost|fare|amount|discount|cash)$/;
const OF_MONEY =
  /\b(?:refund|credit|fee|charge|balance|pay|paid|owe|due|difference|price|cost|fare|amount|total|bill|back|answer|usd|eur|gbp)|\b(?:it|that)(?: is|'s| will be| comes to| makes)|[|\p{Sc}]/iu;
const STEP = /^(?:step|option|choice)$/;
export const singular = (word: string): string =>
  word.replace(/ies$/, "y").replace(/(?<=[xh]|ss)es$|(?<=\w\w[^s])s$/, "");

function figureOf(value: string | number): Pick<Placed, "value" | "unit"> {
  if (/^-?[\d.]+(e[-+]?\d+)?$/.test(String(value))) return { value: Number(value) };
  return mentionsIn(String(value)).find(({ type }) => type !== "date") ?? { value: Number.NaN };
}

/** A number without a currency is an amount unless it counts or names something else, or is whole and out of context. */
function mayBeAmount({ value, unit, names, sentence, at, end }: Placed): boolean {
  if (!unit) {
    const around = sentence.slice(Math.max(0, at - 80), end + 40);
    const isPlausible = /[.,]\d/.test(sentence.slice(at, end)) || OF_MONEY.test(around) || !/\p{L}/u.test(around);
    return isPlausible && !/^ (?:of|out of|times|×)/.test(sentence.slice(end, end + 8));
  }
  return !names && !isMeasure(unit) && (MONEY_NOUN.test(unit) || !(Number.isInteger(value) || unit.endsWith("s")));
}

function amounts({ value, alternatives, unit }: Wanted): Matcher {
  const wanted = [value, ...alternatives].map(figureOf);
  const stated = [unit ?? []].flat().map(currencyOf);
  return {
    valuesIn: (passage) =>
      mentionsOf(passage).flatMap((found) => {
        if (found.type === "money") return found;
        return found.type === "number" && mayBeAmount(found) ? { ...found, unit: undefined } : [];
      }),
    matches: (found) =>
      wanted.some((one) => {
        const currencies = one.unit ? [one.unit] : stated;
        // A refund is said with and without a minus sign, and "$" is the sign of many currencies.
        const isSame = Math.abs(Math.abs(Number(found.value)) - Math.abs(Number(one.value))) < 0.005;
        const fits = (code: string) => code === found.unit || (found.unit === "USD" && /D$|MXN/.test(code));
        return isSame && (!found.unit || currencies.length === 0 || currencies.some(fits));
      }),
  };
}

function numbers({ value, alternatives, unit }: Wanted): Matcher {
  const wanted = [value, ...alternatives].map((one) => Number(figureOf(one).value));
  const nounsOf = (phrase: string) =>
    phrase
      .toLowerCase()
      .replace(/per ?cent/, "%")
      .split(" ")
      .map(singular);
  const nouns = [unit ?? []].flat().flatMap((phrase) => nounsOf(phrase).slice(-1));
  const counts = (said: string) => nouns.length === 0 || nounsOf(said).some((noun) => nouns.includes(noun));
  return {
    valuesIn: (passage) =>
      mentionsOf(passage).filter((found) => {
        // Nothing is counted in fractions, so a task that wants 12.5 may well mean $12.50.
        if (found.type === "money") return nouns.length === 0 && !wanted.every(Number.isInteger);
        if (found.type === "date" || (found.names && nouns.length === 0 && STEP.test(found.unit ?? ""))) return false;
        return !found.unit || counts(found.unit);
      }),
    matches: (found) => wanted.some((one) => Math.abs(Number(found.value) - one) < 1e-9),
  };
}

function dates({ value, alternatives }: Wanted): Matcher {
  const datesOf = (passage: Passage) => mentionsOf(passage).filter(({ type }) => type === "date");
  const wanted = [value, ...alternatives].flatMap((one) => passagesOf(String(one)).flatMap(datesOf).slice(0, 1));
  const isSame = (a: string, b: string) => a === b || ([a[0], b[0]].includes("-") && a.slice(-5) === b.slice(-5));
  return {
    valuesIn: datesOf,
    matches: (found) => wanted.some((one) => isSame(String(one.value), String(found.value))),
  };
}

const CONTINUES = { id: /^(?:[\p{L}\p{N}_]|-\w)/u, text: /^[\p{L}\p{N}]/u };

/** Where a phrase stands on its own, and is not part of a longer word or id. */
function* placesOf(text: string, phrase: string, continues: RegExp): Generator<number> {
  for (let at = text.indexOf(phrase); at >= 0 && phrase; at = text.indexOf(phrase, at + phrase.length)) {
    const before = [...text.slice(Math.max(0, at - 2), at)].reverse().join("");
    if (!continues.test(before) && !continues.test(text.slice(at + phrase.length, at + phrase.length + 2))) yield at;
  }
}

function phraseOf(type: "id" | "text", value: string | number): string {
  const phrase = oneLine(withoutMarkup(String(value))).toLowerCase();
  return type === "id" ? phrase.replace(/^#/, "") : phrase;
}

/** Whether a word could be an id of the same kind: its letters and then digits, or as long and with a digit. */
function isLike(word: string, id: string): boolean {
  const [prefix, other] = [id, word].map((one) => /^(\D*)\d+$/.exec(one)?.[1]);
  if (prefix !== undefined && prefix === other) return Math.abs(word.length - id.length) <= (prefix ? 2 : 0);
  return word.length === id.length && [word, id].every((one) => /\d/.test(one) && /[a-z]/.test(one));
}

function phrases(type: "id" | "text", { value, alternatives }: Wanted): Matcher {
  const wanted = [value, ...alternatives].map((one) => phraseOf(type, one));
  const span = (value: string, at: number) => ({ type, value, at, end: at + value.length });
  return {
    valuesIn(passage) {
      const right = wanted.flatMap((one) =>
        [...placesOf(passage.lower, one, CONTINUES[type])].map((at) => span(one, at)),
      );
      const others = [...(type === "id" ? passage.lower.matchAll(/\w+(?:-\w+){0,8}/g) : [])]
        .filter(([word]) => !wanted.includes(word) && wanted.some((id) => isLike(word, id)))
        .map(({ 0: word, index }) => span(word, index));
      return placed(
        passage,
        [...right, ...others].sort((a, b) => a.at - b.at),
      );
    },
    matches: (found) => wanted.includes(String(found.value)),
    findsOnlyRight: type === "text",
  };
}

export function matcherFor(type: Exclude<Output["type"], "substring">, wanted: Wanted): Matcher {
  return type === "id" || type === "text"
    ? phrases(type, wanted)
    : { money: amounts, number: numbers, date: dates }[type](wanted);
}

/**
 * Whether a value appears in a message at all, asserted or not. `commasKept` is τ²-bench's quirk (F5): an expected
 * comma can never be found.
 */
export function mentions(message: string, type: Output["type"], value: string | number, commasKept = false): boolean {
  if (type === "substring") {
    const wanted = String(value).toLowerCase();
    return message
      .toLowerCase()
      .replaceAll(",", "")
      .includes(commasKept ? wanted : wanted.replaceAll(",", ""));
  }
  if (type === "id" || type === "text")
    return !placesOf(phraseOf("text", message), phraseOf(type, value), CONTINUES[type]).next().done;
  const { valuesIn, matches } = matcherFor(type, { value, alternatives: [] });
  return passagesOf(message).flatMap(valuesIn).some(matches);
}
