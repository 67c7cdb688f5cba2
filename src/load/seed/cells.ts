import { getTableColumns } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { InputError, type Problem } from "../../base/errors.js";
import { type JsonObject, tryParseJson } from "../../base/json.js";
import { suggest } from "../../base/suggest.js";
import { isHuge, KEEP_AS_TEXT, PAST_SAFE } from "../../env/sqlite/integers.js";
import type { RowOrigin } from "../../env/sqlite/seed.js";
import type { TableInfo } from "../../env/tables.js";
import { CellError, quoted, readBoolean } from "../../input/cells.js";
import { dateReader, isDayCount, isIsoDate, looksLikeDate } from "../../input/dates.js";
import { numberReader } from "../../input/numbers.js";

export type SeedRow = Record<string, unknown>;
type Reader = (value: unknown) => unknown;

const NULL_WORDS = /^(null|\\N|n\/?a|#n\/a|nan|none|-)$/i;
const NAMED_AS_DATE = /(^|_)date($|_)|_(on|at)$|^(dob|due|birthday)$/;

/** The columns that a row may set, by their key in the schema. */
export function storedColumns({ table }: TableInfo): [string, SQLiteColumn][] {
  return Object.entries<SQLiteColumn>(getTableColumns(table)).filter(([, column]) => !column.generated);
}

export const isRequired = (column: SQLiteColumn): boolean => column.notNull && !column.hasDefault;

/** Rows with each value as its column's type. `fromCsv` says that every value is text as a person typed it. */
export function typedRows(
  info: TableInfo,
  rows: readonly JsonObject[],
  origin: RowOrigin,
  fromCsv: boolean,
): SeedRow[] {
  const typed: SeedRow[] = rows.map((row) => ({ ...row }));
  const problems: Problem[] = [];
  for (const [key, column] of storedColumns(info)) {
    const texts = rows.map((row) => row[key]).filter((value) => typeof value === "string");
    const read = readerFor(column, texts, fromCsv);
    typed.forEach((row, index) => {
      try {
        const value = row[key];
        if (value === undefined || value === null) checkOptional(column, value);
        else row[key] = read(refuseRounded(column, value));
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

/** A number this large has been rounded already, and digits would be in a column of integers. */
function refuseRounded(column: SQLiteColumn, value: unknown): unknown {
  const type = column.getSQLType();
  if (type === "real" || column.dataType === "custom") return value;
  if (!isHuge(type === "integer" && typeof value === "string" ? Number(value) : value)) return value;
  throw new CellError(`${value} ${PAST_SAFE}`, KEEP_AS_TEXT);
}

function readerFor(column: SQLiteColumn, texts: string[], fromCsv: boolean): Reader {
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
      if (typeof value === "string") return read(refuseLeadingZeros(value.trim()));
      if (whole ? Number.isSafeInteger(value) : typeof value === "number") return value;
      throw wrong(value, whole ? "a whole number" : "a number");
    });
  }
  if (column.dataType === "boolean") return orNull((value) => readBoolean(String(value)));
  if (column.dataType === "date") {
    const read = dateReader(texts);
    // A time with no zone is UTC, so that a seed is the same on every machine.
    const fromText = (text: string) => new Date(read(text).replace(/T[\d:.]+$/, "$&Z"));
    return orNull((value) => {
      if (value instanceof Date) return value;
      const isEpoch = typeof value === "number" || /^-?\d{9,}$|^0$/.test(String(value));
      return isEpoch ? column.mapFromDriverValue(Number(value)) : fromText(String(value));
    });
  }
  if (column.dataType === "json" && fromCsv) {
    return (value) => {
      const parsed = tryParseJson(String(value));
      if (parsed === undefined) throw wrong(value, "JSON");
      return parsed;
    };
  }
  if (column.dataType !== "string") return (value) => value;
  const read = textReader(column, texts, fromCsv);
  return (value) => {
    if (typeof value !== "string" && typeof value !== "number") throw wrong(value, "text");
    return read(String(value));
  };
}

function refuseLeadingZeros(text: string): string {
  if (!/^0\d+$/.test(text)) return text;
  throw new CellError(
    `${quoted(text)} would lose its leading zeros as a number`,
    "Remove them, or make the column text.",
  );
}

function textReader(column: SQLiteColumn, texts: string[], fromCsv: boolean): (text: string) => string | null {
  const allowed = column.enumValues;
  if (allowed?.length) {
    // Punctuation stays, as it tells A+ from A-.
    const plain = (text: string) => text.toLowerCase().replace(/[\s_]/g, "");
    return (text) => {
      const [match, other] = allowed.includes(text) ? [text] : allowed.filter((value) => plain(value) === plain(text));
      if (match === undefined || other) throw new CellError(`${quoted(text)} is not allowed`, suggest(text, allowed));
      return match;
    };
  }
  if (!fromCsv) return (text) => text;
  const name = column.name.replace(/\B[A-Z][a-z]/g, "_$&").toLowerCase();
  const meansDate = (text: string) => looksLikeDate(text) || isDayCount(text);
  const holdsDates = NAMED_AS_DATE.test(name)
    ? texts.some(meansDate)
    : texts.every((text) => /\d{4}/.test(text) && looksLikeDate(text));
  const readDate = dateReader(texts);
  return (text) => {
    if (!column.notNull && /^(NULL|\\N)$/.test(text)) return null;
    if (/^\d(\.\d+)?E\+\d\d$/.test(text)) {
      throw new CellError(
        `${quoted(text)} is a long id that a spreadsheet rounded`,
        "Format the column as text and enter it again.",
      );
    }
    // A spreadsheet respells dates when it saves, and tools compare them as ISO text.
    if (holdsDates && meansDate(text) && !isIsoDate(text)) return readDate(text);
    return /^="(.*)"$/.exec(text)?.[1] ?? text;
  };
}
