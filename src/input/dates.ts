import { byConvention, CellError, LONGEST_VALUE, quoted } from "./cells.js";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME = /(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]m)? ?(Z|UTC|[-+]\d\d:?\d\d)?$/i;
const DATE =
  /^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:[-/., ]+(\d{1,4}))?$/i;

const twoDigits = (value: number | string) => String(value).padStart(2, "0");
const monthNamed = (name: string) => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

function isoDay(year: string, month: string, day: string): string | undefined {
  const iso = `${year}-${twoDigits(monthNamed(month) || month)}-${twoDigits(day)}`;
  return /^\d{4}-\d\d-\d\d$/.test(iso) && new Date(iso).toJSON()?.startsWith(iso) ? iso : undefined;
}

/** The time at the end of the text as an ISO 8601 suffix, "" when there is none, and undefined when it is impossible. */
function isoTime(text: string): string | undefined {
  const [found, hours, minutes, seconds = "00", fraction = "", half, zone = ""] = TIME.exec(text) ?? [];
  if (!found) return "";
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  const offset = zone.replace(/^(z|utc)$/i, "Z").replace(/(\d\d)(\d\d)$/, "$1:$2");
  const time = `T${twoDigits(hour)}:${minutes}:${seconds}${fraction}${offset}`;
  return Number.isNaN(Date.parse(`2000-01-01${time}`)) ? undefined : time;
}

function readings(text: string): Map<string, string> {
  if (text.length > LONGEST_VALUE) return new Map();
  const [, first = "", second = "", third = ""] = DATE.exec(text.replace(TIME, "")) ?? [];
  const time = isoTime(text);
  const orders = { dayFirst: isoDay(third, second, first), monthFirst: isoDay(third, first, second) };
  // A date that starts with its year or names its month reads the same in both conventions.
  const plain =
    isoDay(first, second, third) ?? (/[a-z]/i.test(first + second) && (orders.dayFirst ?? orders.monthFirst));
  return new Map(
    Object.entries(orders).flatMap(([order, day]) =>
      time !== undefined && (plain || day) ? [[order, `${plain || day}${time}`]] : [],
    ),
  );
}

export const isIsoDate = (text: string): boolean => /^\d{4}-\d\d-\d\d/.test(text) && readings(text).size > 0;

/** Whether the text is a date in some spelling, perhaps an ambiguous one such as 03/04. */
export const looksLikeDate = (text: string): boolean =>
  readings(text).size > 0 || /^\d\d\/\d\d$|^\d\d?\/\d\d?\/\d\d$|^\d\d\.\d\d\.\d\d$/.test(text);

/** What a spreadsheet saves for a date whose cell has lost its format. */
export const isDayCount = (text: string): boolean => /^\d{5}(\.\d+)?$/.test(text);

/** Reads the dates of one column as ISO 8601 text. A day over 12 anywhere in it tells which of day and month is first. */
export function dateReader(column: readonly string[]): (text: string) => string {
  return byConvention(column, readings, (text, values) => {
    const other = isDayCount(text) ? "is a spreadsheet's day count, not a date" : "is not a date";
    const doubt = looksLikeDate(text) ? "is an ambiguous date" : other;
    return new CellError(
      `${quoted(text)} ${values.length > 1 ? `could be ${values.join(" or ")}` : doubt}`,
      "Write it as year-month-day, like 2025-03-14.",
    );
  });
}
