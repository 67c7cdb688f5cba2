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

const YEAR = /\b(1[7-9]\d\d|2[01]\d\d|9999)(\b|T)/;
/** Three numbers. Only with slashes are they no shape of an id or a version. */
const BARE = /^\d+\D\d+\D\d+$/;

/** Whether a column's values are dates by their shapes alone, and not ids or versions such as 4410-01-2 and 1.13.2024. */
export function areDates(column: readonly string[]): boolean {
  const respelt = column.filter((text) => !isIsoDate(text));
  if (!respelt.every((text) => (YEAR.test(text) || /[a-z] /i.test(text)) && readings(text).size > 0)) return false;
  const bare = respelt.filter((text) => BARE.test(text) && !/^\d+\/\d+\/\d+$/.test(text));
  if (!bare.every((text) => /^\d+([-.])\d+\1\d+$/.test(text))) return false;
  const isPadded = bare.some((text) => /\b0/.test(text)) && !bare.some((text) => /\b\d\b/.test(text));
  // Otherwise a day over 12 must show an order in which dates are written. With dots, the month is never first.
  const orders = bare.map((text) => [...readings(text).keys()]);
  const isWritten = (order: string) =>
    orders.every((each) => each.includes(order)) && orders.some((each) => each.length === 1);
  const hasDots = bare.some((text) => text.includes("."));
  return bare.length === 0 || isPadded || isWritten("dayFirst") || (!hasDots && isWritten("monthFirst"));
}

/** What a spreadsheet saves for a date whose cell has lost its format. */
export const isDayCount = (text: string): boolean => /^\d{5}(\.\d+)?$/.test(text);

/** From 1954 to 2064. */
export const isRecentDayCount = (count: number): boolean => count > 20_000 && count < 60_000;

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

const DAY = 86_400_000;
const YEAR_9999 = Date.UTC(9999, 0, 1);
const YEAR_10000 = Date.UTC(10_000, 0, 1);

/** The moment that a count since 1970 stands for. One that is far likelier to count something else is refused. */
export function fromEpoch(count: number, unit: "seconds" | "milliseconds"): Date {
  const size = Math.abs(count);
  const time = unit === "seconds" ? count * 1000 : count;
  const refuse = (problem: string, fix = "Write it as a date, like 2025-03-14T09:00:00Z.") =>
    new CellError(`${count} ${problem}`, fix);
  const otherUnit = (other: string, mode: string, meant: number) =>
    refuse(
      `looks like ${other} since 1970, but the column counts ${unit}`,
      `Write it as a date, like ${new Date(meant).toISOString()}, or give the column the mode "${mode}".`,
    );
  if (size >= YEAR_10000) throw refuse(`is too large for ${unit} since 1970`);
  // The year 9999 stands for "never".
  if (unit === "seconds" && size >= 1e11 && !(time >= YEAR_9999 && time < YEAR_10000))
    throw otherUnit("milliseconds", "timestamp_ms", count);
  // As milliseconds these lie within four months of 1970, where only a date of birth is likely.
  if (unit === "milliseconds" && size >= 1e8 && size < 1e10 && count % DAY !== 0)
    throw otherUnit("seconds", "timestamp", count * 1000);
  if (isRecentDayCount(count)) throw refuse("is a spreadsheet's day count, not a date");
  if (/^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d$/.test(String(count))) throw refuse(`could be a date or a count of ${unit}`);
  return new Date(time);
}
