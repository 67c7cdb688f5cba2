import { oneLine } from "../base/text.js";
import type { Output } from "../env/task.js";

const NUMBER_WORDS = (
  "zero one two three four five six seven eight nine ten eleven twelve " +
  "thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
).split(" ");
const MONTH =
  "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b\\.?";
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAY = "(\\d{1,2})(?:st|nd|rd|th)?\\b";
const YEAR = "(?:,?\\s(\\d{4})\\b)?";

type DateParts = [year: string | undefined, month: number, day: number];
const monthNumber = (name = ""): number => MONTHS.indexOf(name) + 1;

const DATE_FORMS: [RegExp, (match: RegExpExecArray) => DateParts][] = [
  [/(?<![\w-])(\d{4})[-/](\d{1,2})[-/](\d{1,2})(?!\d)/g, ([, year, month, day]) => [year, Number(month), Number(day)]],
  [
    new RegExp(`\\b${MONTH}\\s(?:the\\s)?${DAY}${YEAR}`, "g"),
    ([, month, day, year]) => [year, monthNumber(month), Number(day)],
  ],
  [
    new RegExp(`\\b${DAY}\\s(?:of\\s)?${MONTH}${YEAR}`, "g"),
    ([, day, month, year]) => [year, monthNumber(month), Number(day)],
  ],
  // Month first, unless that cannot be.
  [
    /(?<![\w/])(\d{1,2})\/(\d{1,2})\/(\d{4})\b/g,
    ([, a, b, year]) => (Number(a) > 12 ? [year, Number(b), Number(a)] : [year, Number(a), Number(b)]),
  ],
];

const datesIn = (text: string): DateParts[] => DATE_FORMS.flatMap(([form, read]) => [...text.matchAll(form)].map(read));

/** A number on its own: not part of a word, an id, a time, a date or a longer number. A unit may follow it. */
const NUMBER =
  /(?<![\w#]|\w[-/]|\d[.,:])(-?)[$€£]?((?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,20})?|\.\d{1,20})(?![\d_]|[-/.,:]\d|(?!(?:gb|mb|mbps|kg|lbs?|usd|x)\b)[a-z])/g;
const NUMBER_WORD = new RegExp(
  `(?<!-|\\b(?:which|this|that|no|any|the|each) )\\b(?:${NUMBER_WORDS.join("|")})\\b(?!-| (?:moment|second|of|hundred|thousand))`,
  "g",
);
const LIST_MARKER = /^ {0,8}\d{1,2}[.)] (?=\S)/gm;

function numbersIn(text: string, inWordsToo: boolean): number[] {
  const plain = DATE_FORMS.reduce((rest, [form]) => rest.replace(form, " "), text.replace(LIST_MARKER, ""));
  const figures = [...plain.matchAll(NUMBER)].map(([, sign, digits = ""]) => Number(sign + digits.replaceAll(",", "")));
  return inWordsToo
    ? [...figures, ...(plain.match(NUMBER_WORD) ?? []).map((word) => NUMBER_WORDS.indexOf(word))]
    : figures;
}

function holdsPhrase(text: string, phrase: string, continues: RegExp): boolean {
  for (let at = text.indexOf(phrase); at >= 0 && phrase; at = text.indexOf(phrase, at + 1)) {
    const before = text.slice(Math.max(0, at - 2), at);
    const after = text.slice(at + phrase.length, at + phrase.length + 2);
    if (!continues.test([...before].reverse().join("")) && !continues.test(after)) return true;
  }
  return false;
}

const normalised = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[*`]/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/[−‑]/g, "-")
    .replace(/[^\S\n]+/g, " ");
const figureOf = (value: string): number =>
  /^-?[\d.]+(e[-+]?\d+)?$/.test(value) ? Number(value) : (numbersIn(value, true)[0] ?? Number.NaN);

/** Each takes normalised text and a normalised value. */
const RULES: Record<Exclude<Output["type"], "substring">, (text: string, value: string) => boolean> = {
  number: (text, value) => numbersIn(text, true).some((number) => Math.abs(number - figureOf(value)) < 1e-9),
  // A refund is said with and without a minus sign.
  money: (text, value) =>
    numbersIn(text, false).some((number) => Math.abs(Math.abs(number) - Math.abs(figureOf(value))) < 0.005),
  date(text, value) {
    const [year, month, day] = datesIn(value)[0] ?? [];
    return datesIn(text).some(
      (said) => said[1] === month && said[2] === day && (!said[0] || !year || said[0] === year),
    );
  },
  id: (text, value) => holdsPhrase(text, value.replace(/^#/, ""), /^(?:\w|-\w)/),
  text: (text, value) => holdsPhrase(oneLine(text), oneLine(value), /^[\p{L}\p{N}]/u),
};

/** Whether a message says a value. `commasKept` is τ²-bench's quirk (F5): an expected comma can never be found. */
export function mentions(message: string, type: Output["type"], value: string | number, commasKept = false): boolean {
  if (type !== "substring") return RULES[type](normalised(message), normalised(String(value)));
  const wanted = String(value).toLowerCase();
  return message
    .toLowerCase()
    .replaceAll(",", "")
    .includes(commasKept ? wanted : wanted.replaceAll(",", ""));
}
