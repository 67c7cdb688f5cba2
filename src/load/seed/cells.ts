import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { InputError, type Problem } from "../../base/errors.js";
import { type JsonObject, tryParseJson } from "../../base/json.js";
import { suggest } from "../../base/suggest.js";
import { momentOf, type RowOrigin } from "../../env/sqlite/seed.js";
import type { TableInfo } from "../../env/tables.js";
import { CellError, quoted, readBoolean } from "../../input/cells.js";
import {
  areDates,
  dateReader,
  fromEpoch,
  isDayCount,
  isIsoDate,
  isRecentDayCount,
  looksLikeDate,
} from "../../input/dates.js";
import { withLongIntegersQuoted } from "../../input/json.js";
import { namedAs } from "../../input/names.js";
import { numberReader } from "../../input/numbers.js";
import { isRequired, storedColumns } from "./columns.js";
import { digitGuard } from "./lost-digits.js";

export type SeedRow = Record<string, unknown>;
type Reader = (value: unknown) => unknown;

const NULL_WORDS = /^(null|\\N|n\/?a|#n\/a|nan|none|-)$/i;

/** Rows with each value as its column's type. `fromSheet` says that every value is text as a person typed it. */
export function typedRows(
  info: TableInfo,
  rows: readonly JsonObject[],
  origin: RowOrigin,
  fromSheet: boolean,
): SeedRow[] {
  const typed: SeedRow[] = rows.map((row) => ({ ...row }));
  const problems: Problem[] = [];
  for (const [key, column] of storedColumns(info)) {
    const texts = rows.map((row) => row[key]).filter((value) => typeof value === "string");
    const read = readerFor(column, texts, fromSheet);
    const guard = digitGuard(column, fromSheet);
    typed.forEach((row, index) => {
      try {
        const value = row[key];
        guard(value);
        if (value === undefined || value === null) checkOptional(column, value);
        else row[key] = read(value);
      } catch (error) {
        if (!(error instanceof CellError)) throw error;
        const place = origin(info.key, index);
        const field = place.field ? `${place.field}.${key}` : key;
        problems.push({ ...place, field, problem: error.message, fix: error.fix });
      }
    });
  }
  if (problems.length > 0) throw new InputError(problems);
  return typed;
}

function checkOptional(column: SQLiteColumn, value: null | undefined): void {
  if (value === null ? column.notNull : isRequired(column)) {
    throw new CellError("is empty, but the column needs a value", "Fill it in, or give the column a default.");
  }
}

function readerFor(column: SQLiteColumn, texts: string[], fromSheet: boolean): Reader {
  const wrong = (value: unknown, kind: string) =>
    new CellError(`${JSON.stringify(value).slice(0, 60)} is not ${kind}`, "Correct the value or the column's type.");
  const orNull =
    (read: Reader): Reader =>
    (value) =>
      !column.notNull && typeof value === "string" && NULL_WORDS.test(value) ? null : read(value);

  if (column.dataType === "number") {
    const whole = column.getSQLType() === "integer";
    const read = numberReader(texts, whole);
    return orNull((value) => {
      if (typeof value === "string") return read(value.trim());
      if (whole ? Number.isSafeInteger(value) : typeof value === "number") return value;
      throw wrong(value, whole ? "a whole number" : "a number");
    });
  }
  if (column.dataType === "boolean") return orNull((value) => readBoolean(String(value)));
  if (column.dataType === "date") {
    const read = dateReader(texts);
    const unit = Reflect.get(column, "mode") === "timestamp" ? "seconds" : "milliseconds";
    return orNull((value) => {
      if (value instanceof Date) return value;
      const isEpoch = typeof value === "number" || /^-?\d{9,}(\.\d+)?$|^0$/.test(String(value));
      return isEpoch ? fromEpoch(Number(value), unit) : momentOf(read(String(value)));
    });
  }
  if (column.dataType === "json" && fromSheet) {
    return (value) => {
      const parsed = tryParseJson(withLongIntegersQuoted(String(value)));
      if (parsed === undefined) throw wrong(value, "JSON");
      return parsed;
    };
  }
  if (column.dataType !== "string") return (value) => value;
  const read = textReader(column, texts, fromSheet);
  return (value) => {
    if (typeof value !== "string" && typeof value !== "number") throw wrong(value, "text");
    return read(String(value));
  };
}

const meansDate = (text: string) => looksLikeDate(text) || isDayCount(text);

function holdsDates(name: string, texts: readonly string[]): boolean {
  const kind = namedAs(name);
  if (kind === "time")
    return texts.every((text) => /\d{4}/.test(text) && (looksLikeDate(text) || isRecentDayCount(Number(text))));
  // An id may be shaped like any date but one with spaces, such as 14 Mar 2025.
  if (kind === "code" && !texts.every((text) => text.includes(" "))) return false;
  return kind === "date" || areDates(texts);
}

function textReader(column: SQLiteColumn, texts: string[], fromSheet: boolean): (text: string) => string | null {
  const allowed = column.enumValues;
  if (allowed?.length) {
    // Punctuation stays, as it tells A+ from A-.
    const plain = (text: string) => text.normalize("NFKC").toLowerCase().replace(/[\s_]/g, "");
    return (text) => {
      const [match, other] = allowed.includes(text) ? [text] : allowed.filter((value) => plain(value) === plain(text));
      if (match === undefined || other) throw new CellError(`${quoted(text)} is not allowed`, suggest(text, allowed));
      return match;
    };
  }
  if (!fromSheet) return (text) => text;
  const convertsDates = holdsDates(column.name, texts);
  const readDate = dateReader(texts);
  return (text) => {
    if (!column.notNull && /^(NULL|\\N)$/.test(text)) return null;
    // A spreadsheet respells dates when it saves, and tools compare them as ISO text.
    if (convertsDates && meansDate(text) && !isIsoDate(text)) return readDate(text);
    return /^="(.*)"$/.exec(text)?.[1] ?? text;
  };
}
