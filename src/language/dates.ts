import { Chrono, strict } from "chrono-node/en";

export interface DateSpan {
  at: number;
  end: number;
  /** YYYY-MM-DD, or --MM-DD when no year is given. */
  value: string;
  /** Whether it is the first day of several, as in "May 20-22". */
  ranged: boolean;
}

/** Only calendar dates are wanted. Times, weekdays and "in 3 days" would swallow numbers, and are slow to compile. */
const calendar = new Chrono({
  parsers: strict.parsers.filter(({ constructor: { name } }) => /YearMonthDay|SlashDate|Endian/.test(name)),
  refiners: [],
});
/** A leap year, so that February 29 is a date without a year, and the result does not depend on today. */
const REFERENCE = new Date(2024, 5, 30);
const MONTH =
  "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])";
const HINT = new RegExp(`(?<![a-z])${MONTH}|\\d/\\d|\\d[-.]\\d\\d?[-.]\\d`, "i");
/** What chrono would misread: the verb "may", "24/7" and a time stuck to a date. Long white space makes it backtrack. */
const MISLEADING = /(?<!(?:\dth|\dst|\dnd|\drd|of) )\bmay(?= [a-z])|\b24\/7\b|(?<=\d)T(?=\d\d:)|\s{20,}/g;
const ARTICLE = new RegExp(`\\b(${MONTH}) the (\\S{1,20})`, "gi");
const YEAR_FIRST = /(?<!\d)(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]/g;
const DAY_FIRST =
  /(?<![\d.,])(\d\d?)(?:(?:\.|er)? (?:de )?(?=\p{L}+ (?:de )?\d{4})|\. | de |(?<=\b[Ll]e \d\d?)(?:er)? )(\p{L}{3,10})(?: (?:de )?(\d{4}))?(?![\d\p{L}])/gu;
const DOTTED = /^(\d\d?)\.(\d\d?)\.(\d{4})$/;

let foreignMonths: Map<string, number> | undefined;
function foreignMonth(name: string): number | undefined {
  foreignMonths ??= new Map(
    ["de", "es", "fr", "it", "nl", "pt"].flatMap((locale) => {
      const { format } = new Intl.DateTimeFormat(locale, { month: "long" });
      return Array.from({ length: 12 }, (_, at) => [format(new Date(2024, at, 15)).toLowerCase(), at + 1] as const);
    }),
  );
  return foreignMonths.get(name.toLowerCase());
}

type Part = string | number | null | undefined;
const iso = (year: Part, month: Part, day: Part): string =>
  `${year || "-"}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;

export const mayHoldDate = (sentence: string): boolean => HINT.test(sentence);

function inEnglish(sentence: string): DateSpan[] {
  if (!HINT.test(sentence)) return [];
  const readable = sentence
    .replace(MISLEADING, (found) => "|".repeat(found.length))
    .replace(ARTICLE, (found, month, day) => `${month} ${day}`.padStart(found.length));
  return calendar.parse(readable, REFERENCE).flatMap(({ index, text, start, end }) => {
    if (!start.isCertain("day")) return [];
    const [, day, month, year] = DOTTED.exec(text) ?? [];
    // Those who write dates with dots put the day first.
    const value =
      Number(month) <= 12
        ? iso(year, month, day)
        : iso(start.isCertain("year") ? start.get("year") : "", start.get("month"), start.get("day"));
    return { at: index, end: index + text.trimEnd().length, value, ranged: Boolean(end) };
  });
}

/** The calendar dates in a sentence, in order. With slashes the month is first, unless that cannot be. */
export function datesIn(sentence: string): DateSpan[] {
  const spanOf = ({ index, 0: text }: RegExpExecArray, value: string): DateSpan => ({
    at: index,
    end: index + text.length,
    value,
    ranged: false,
  });
  const found = [
    ...inEnglish(sentence),
    ...[...sentence.matchAll(YEAR_FIRST)].map((match) => spanOf(match, iso(match[1], match[2], match[3]))),
    ...[...sentence.matchAll(DAY_FIRST)].flatMap((match) => {
      const [, day, name = "", year] = match;
      const month = HINT.test(name) ? undefined : foreignMonth(name);
      return month ? spanOf(match, iso(year, month, day)) : [];
    }),
  ].sort((a, b) => a.at - b.at || b.end - a.end);
  const apart: DateSpan[] = [];
  for (const date of found) if (date.at >= (apart.at(-1)?.end ?? 0)) apart.push(date);
  return apart;
}
