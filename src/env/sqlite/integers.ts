import type Database from "better-sqlite3";
import type { Problem } from "../../base/errors.js";
import { quote } from "../tables.js";

export const PAST_SAFE = "is past 2^53, where JavaScript rounds whole numbers";
export const KEEP_AS_TEXT = "Make the column text, and write the value as text (in quotes, in JSON and in code).";

export const isHuge = (value: unknown): boolean =>
  (typeof value === "number" || typeof value === "bigint") &&
  (value > Number.MAX_SAFE_INTEGER || value < Number.MIN_SAFE_INTEGER);

/** For each of these columns, one integer that it stores and JavaScript would read as another. */
export function roundedIntegers(
  sqlite: Database.Database,
  table: string,
  columns: readonly string[],
  where = "1",
): Problem[] {
  return columns.flatMap((column) => {
    const cell = quote(column);
    const found = sqlite
      .prepare(
        `SELECT CAST(${cell} AS TEXT) FROM ${quote(table)}
         WHERE ${where} AND typeof(${cell}) = 'integer' AND +${cell} <> CAST(${cell} AS REAL)`,
      )
      .pluck()
      .get();
    return found ? [{ problem: `${table}.${column} holds ${found}, which ${PAST_SAFE}`, fix: KEEP_AS_TEXT }] : [];
  });
}
