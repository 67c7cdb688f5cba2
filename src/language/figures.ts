import { wordsToNumbers } from "@insomnia-dev/words-to-numbers";

export interface Figure {
  type: "money" | "number";
  value: number;
  unit?: string;
  at: number;
  /** Past its currency, or the noun that it counts. */
  end: number;
  /** Whether it names a thing rather than counts it, as in "step 2". Its unit is then that noun. */
  names?: true;
}

const CURRENCIES: Record<string, string> = {
  USD: "\\$|us ?\\$|(?:u\\.?s\\.? )?d[oó]ll?are?s?|bucks?",
  EUR: "€|euros?",
  GBP: "£|pounds? sterling|quid",
  JPY: "¥|yen|円",
  INR: "₹|rupees?",
  CAD: "ca?\\$",
  AUD: "au?\\$",
  CHF: "francs?",
  CNY: "yuan|rmb|元",
  BRL: "r\\$|reais",
  MXN: "pesos?",
};
const NAMES = Object.entries(CURRENCIES).map(([code, names]) => [code, new RegExp(`^(?:${names})$`)] as const);
const CURRENCY = `${Object.entries(CURRENCIES).flat().join("|").toLowerCase()}|nzd|sek|nok|dkk|pln|hkd|sgd|krw|zar|\\p{Sc}`;

/** The ISO code for a currency's sign or name. Anything else comes back in capitals. */
export const currencyOf = (name: string): string =>
  NAMES.find(([, names]) => names.test(name.toLowerCase()))?.[0] ?? name.toUpperCase();

const DIGIT = "one|two|three|four|five|six|seven|eight|nine";
const TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";
const SMALL = `(?:(?:${TENS})(?:[- ](?:${DIGIT}))?|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|${DIGIT}|zero)\\b`;
/** After "hundred" or "thousand" any small number may follow. Elsewhere the next word starts another number. */
const WORDS = `(?:${SMALL}|a(?= hundred| thousand))(?:[- ](?:hundred|thousand)\\b|(?:(?<=hundred|thousand),?(?: and)?[- ]| point |(?<= point [a-z]{3,5}) )${SMALL}){0,8}`;
const DIGITS = [
  "[1-9]\\d{0,2}(?:,\\d\\d){0,3}(?:[,']\\d{3}){1,5}(?:\\.\\d{1,20})?",
  "[1-9]\\d{0,2}(?:\\.\\d{3}){1,5},\\d\\d?",
  // Only cents or a currency tell "1 200" from two numbers, and "1.200" from a fraction.
  `[1-9]\\d{0,2}(?: \\d{3}){1,2}(?:[.,]\\d\\d|(?= ?(?:${CURRENCY})(?! ?\\d)))`,
  "(?<=\\p{Sc} ?)[1-9]\\d{0,2} \\d{3}(?! \\d)",
  "\\d{1,20}(?:\\.\\d{1,20}|,\\d\\d?(?!,\\d))?",
  "\\.\\d{1,20}",
].join("|");
const MEASURE =
  "%|percent|per cent|[kmgt]b|[mg]bps|kgs?|g|lbs?|oz|[ckm]?m|ml|h|hrs?|mins?|x|[ap]\\.?m|o'clock|(?:second|minute|hour|day|night|week|month|year|mile|point|pound|kilo|kilogram|gram|lit(?:er|re)|met(?:er|re)|gigabyte|star|degree)s?|inch(?:es)?";
const IS_MEASURE = new RegExp(`(?:^| )(?:${MEASURE})$`);

/** Whether a unit is one of time, size or the like, and so cannot be a word for an amount of money. */
export const isMeasure = (unit: string): boolean => IS_MEASURE.test(unit);

/** Not part of a word, an id, a time or a longer number. */
const FIGURE = new RegExp(
  `(?<sign>(?<![\\w)])-)?(?:(?<before>(?<![a-z])(?:${CURRENCY})|\\p{Sc})(?: ?\\$| (?=-?\\d))?(?<inner>-)?|(?<![\\w#]|[a-z][-/]|\\d[./:]|\\d-\\d{1,20}-|\\d-(?=\\d{1,20}-\\d)))` +
    `(?:(?<digits>${DIGITS})(?![\\d_]|[./:]\\d|-\\d{1,20}-\\d)(?<scale>k\\b| (?:thousand|million)\\b)?|(?<words>${WORDS}))` +
    `(?:[ -]?(?<after>${CURRENCY}|cents?|¢)(?![a-z]| ?\\d{1,20}(?!\\d| cents?))|(?=(?:${MEASURE})\\b|[^a-z]|$))`,
  "gu",
);
const MAY_HOLD_FIGURE = new RegExp(`\\d|${SMALL}|hundred|thousand`);
const CENTS = new RegExp(`^(?:,? and|,)? (\\d\\d?|${SMALL}) cents?\\b|^ (${SMALL})(?=[.,!]|$)`);
const SCALES: Record<string, number> = { k: 1e3, " thousand": 1e3, " million": 1e6 };
const NOTHING =
  /\b(?:(?:no|without(?: any)?) (?:(?:extra|additional|further|added|change|cancellation|price) )?(?:charges?|costs?|fees?|difference)|free of charge|(?:for|is|are|be|'s) (?:completely )?free(?! to| \w+s\b)|(?:owes?|costs?(?: you)?|pay|charged) nothing|nothing (?:to pay|is (?:due|owed))|(?:not|\w+n't) (?:owe|pay|be charged|cost(?: you)?) anything)\b/g;
const NAMING =
  /\b(step|option|item|order|flight|seat|row|gate|terminal|line|page|room|size|version|passenger|choice|number|no\.|id|code|ending(?: in| with)?|apt|suite) $/;
const PRONOUN = /\b(?:which|this|that|no|any|the|each|every|new|old|other|another|same|\w+est|\w+er) $/;
const NO_COUNT = /^(?: (?:moment|second|of|more thing|another)\b|-)/;
const NO_NOUN = new Set(
  `a an the and or but nor so to of in on at by for from with per as than that which if because since when after before
  is are was were be been will would can could may might should has have had does did isn't won't not no it its i you we
  they your my our their this these those each both all now then today back left here there only altogether total overall
  exactly instead plus minus times equals remain remains goes comes covers applies gets makes seems sounds due owed
  again too also already though yes please out over under via into up including earlier maybe perhaps possibly`.split(
    /\s+/,
  ),
);
const MODIFIER = /^(?:more|less|extra|free|different|available|other|additional|\w{3,}ed|\w{4,}ing|\w{4,}ly)$/;
const FOLLOWING = /^(?: ?%|[ -]?[\p{L}][\p{L}'-]{0,30}(?: [\p{L}][\p{L}'-]{0,30}){0,3})/u;

/** The noun phrase with which a text starts, and how far it reaches. */
function nounAt(text: string): { unit?: string; length: number } {
  const following = FOLLOWING.exec(text)?.[0] ?? "";
  const noun: string[] = [];
  let length = 0;
  for (const { 0: word, index } of following.matchAll(/[^ -]\S*/g)) {
    if (NO_NOUN.has(word)) break;
    if (MODIFIER.test(word)) continue;
    noun.push(word);
    length = index + word.length;
    if (isMeasure(word) || /[^s]s$/.test(word)) break;
  }
  return { ...(length > 0 && { unit: noun.join(" ") }), length };
}

function numberOf(written: string): number {
  if (/^[a-z]/.test(written)) return Number(wordsToNumbers(written.replace(",", "")));
  const hasDecimalComma = /,\d\d?$/.test(written);
  return Number(hasDecimalComma ? written.replace(/[. ]/g, "").replace(",", ".") : written.replace(/[,' ]/g, ""));
}

function figureAt(text: string, match: RegExpExecArray): Figure | undefined {
  const { sign, inner, before, digits, words = "", scale = "", after } = match.groups ?? {};
  const value = (sign || inner ? -1 : 1) * numberOf(digits ?? words) * (SCALES[scale] ?? 1);
  const [at, end] = [match.index, match.index + match[0].length];
  const [left, right] = [text.slice(Math.max(0, at - 16), at), text.slice(end, end + 100)];
  if (after && /^(?:cent|¢)/.test(after)) return { type: "money", value: value / 100, at, end };
  const currency = after && /^[a-z]{3}$/.test(after) ? after : (before ?? after);
  if (currency) {
    const [more = "", named, bare] = (after && CENTS.exec(right)) || [];
    const cents = more ? numberOf(named ?? bare ?? "") : 0;
    const whole = /^[1-9]\d{0,2}\.\d{3}$/.test(digits ?? "") && currencyOf(currency) === "EUR" ? value * 1000 : value;
    const amount = Number((whole + cents / 100).toFixed(6));
    return { type: "money", value: amount, unit: currencyOf(currency), at, end: end + more.length };
  }
  if (words === "one" && (PRONOUN.test(left) || NO_COUNT.test(right))) return undefined;
  const [, thing] = (/^\d+$/.test(match[0]) && NAMING.exec(left)) || [];
  const { length, ...noun } = nounAt(right);
  if (thing && !/[^s]s$/.test(noun.unit ?? "")) return { type: "number", value, unit: thing, at, end, names: true };
  return { type: "number", value, ...noun, at, end: end + length };
}

const SIGN_OF_MONEY = new RegExp(`\\p{Sc}|[円元]|(?<![a-z])(?:${CURRENCY}|cents?)(?![a-z])`, "u");

export const mayHoldMoney = (text: string): boolean => SIGN_OF_MONEY.test(text);

/** The amounts of a text in lower case, in order. It is quick on a text that has none. */
export const sumsOfMoneyIn = (text: string): Figure[] =>
  mayHoldMoney(text) ? figuresIn(text).filter(({ type }) => type === "money") : [];

/** The amounts and numbers in a text in lower case, in order. "No charge" is an amount of 0. */
export function figuresIn(text: string): Figure[] {
  const figures: Figure[] = [];
  for (const match of MAY_HOLD_FIGURE.test(text) ? text.matchAll(FIGURE) : []) {
    const last = figures.at(-1);
    // The cents of an amount in words have been read with it.
    if (last?.type === "money" && match.index < last.end) continue;
    const figure = figureAt(text, match);
    if (!figure) continue;
    if (last) last.end = Math.min(last.end, figure.at);
    figures.push(figure);
  }
  for (const { index, 0: phrase } of text.matchAll(NOTHING))
    figures.push({ type: "money", value: 0, at: index, end: index + phrase.length });
  return figures.sort((a, b) => a.at - b.at);
}

/** The size of an amount in whole cents, in which sums are exact. */
export const centsOf = (value: number | string): number => Math.round(Math.abs(Number(value)) * 100);
