import Database from "better-sqlite3";
import { getTableColumns, is, SQL } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { InputError, messageOf, type Problem } from "../../base/errors.js";
import { suggest } from "../../base/suggest.js";
import type { Schema, SeedRows } from "../domain.js";
import { createStatements, describeTables, quote, quoteAll, type TableInfo } from "../tables.js";
import { isHuge, KEEP_AS_TEXT, PAST_SAFE, roundedIntegers } from "./integers.js";

/** Says where a seed row came from, for error messages. */
export type RowOrigin = (table: string, index: number) => Pick<Problem, "file" | "line" | "field">;

/** For each table name, where the row with a rowid came from. */
type Origins = Map<string, (rowid: number) => ReturnType<RowOrigin>>;

const inCode: RowOrigin = (table, index) => ({ field: `seed.${table}[${index}]` });

/** From ISO 8601 text. A time with no zone is UTC, so that a row is the same on every machine. */
export const momentOf = (iso: string): Date => new Date(iso.replace(" ", "T").replace(/T[\d:.]+$/, "$&Z"));

/** A row's values as SQLite stores them, by column name. Fields may use the schema's keys or the columns' names. */
export function encodeRow(info: TableInfo, row: object): Map<string, unknown> {
  const byKey: Record<string, SQLiteColumn> = getTableColumns(info.table);
  const cells = new Map<string, unknown>();
  for (const [field, value] of Object.entries(row)) {
    const column = Object.hasOwn(byKey, field) ? byKey[field] : info.columns.find(({ name }) => name === field);
    if (!column) throw new Error(`unknown column "${field}". ${suggest(field, Object.keys(byKey))}`);
    if (value === undefined) continue;
    const typed = column.dataType === "date" && typeof value === "string" ? momentOf(value) : value;
    const cell = typed === null ? null : column.mapToDriverValue(typed);
    if (isHuge(cell) && column.getSQLType() !== "real") {
      throw new Error(`${field}: ${cell} ${PAST_SAFE}. ${KEEP_AS_TEXT}`);
    }
    cells.set(column.name, cell);
  }
  return cells;
}

function insertRows(sqlite: Database.Database, info: TableInfo, rows: readonly object[], origin: RowOrigin) {
  const statements = new Map<string, Database.Statement>();
  const computed = info.columns.filter((column) => column.defaultFn);
  const problems: Problem[] = [];
  const indexByRowid = new Map<number | bigint, number>();
  rows.forEach((row, index) => {
    try {
      const cells = encodeRow(info, row);
      for (const column of computed.filter(({ name }) => !cells.has(name))) {
        const value = column.defaultFn?.();
        if (!is(value, SQL)) cells.set(column.name, column.mapToDriverValue(value));
      }
      const names = [...cells.keys()];
      const shape = names.join();
      const insert =
        statements.get(shape) ??
        sqlite.prepare(`INSERT INTO ${quote(info.name)} (${quoteAll(names)}) VALUES (${names.map(() => "?").join()})`);
      statements.set(shape, insert);
      indexByRowid.set(insert.run([...cells.values()]).lastInsertRowid, index);
    } catch (error) {
      problems.push({ ...origin(info.key, index), problem: messageOf(error), fix: "Correct the row or the schema." });
    }
  });
  return { problems, originOf: (rowid: number) => origin(info.key, indexByRowid.get(rowid) ?? 0) };
}

/** What is wrong with the rows once they are all in. */
export function rowProblems(sqlite: Database.Database, tables: readonly TableInfo[], origins?: Origins): Problem[] {
  const rounded = tables.flatMap(({ key, name, columns }) => {
    const numeric = columns.filter((column) => !/^(text|real)/.test(column.getSQLType())).map((column) => column.name);
    return roundedIntegers(sqlite, name, numeric).map((problem) => ({ field: `seed.${key}`, ...problem }));
  });
  return [...rounded, ...danglingReferences(sqlite, origins)];
}

function danglingReferences(sqlite: Database.Database, origins?: Origins): Problem[] {
  const found = sqlite.prepare<[], { table: string; rowid: number; parent: string }>("PRAGMA foreign_key_check").all();
  return found.map(({ table, rowid, parent }) => {
    const row = sqlite.prepare(`SELECT * FROM ${quote(table)} WHERE rowid = ?`).get(rowid);
    return {
      ...(origins?.get(table)?.(rowid) ?? { field: `seed.${table}` }),
      problem: `the row ${JSON.stringify(row).slice(0, 160)} refers to a row of ${parent} that does not exist`,
      fix: `Add that row to ${parent}, or correct the reference.`,
    };
  });
}

/** An in-memory database with the schema's tables and these rows. Reports every bad row at once. */
export function buildSeed(schema: Schema, rows: SeedRows = {}, origin: RowOrigin = inCode): Database.Database {
  const sqlite = new Database(":memory:");
  sqlite.pragma("foreign_keys = OFF");
  const tables = describeTables(schema);
  const problems: Problem[] = Object.keys(rows)
    .filter((key) => !Object.hasOwn(schema, key))
    .map((key) => ({ field: `seed.${key}`, problem: "no such table", fix: suggest(key, Object.keys(schema)) }));
  const origins: Origins = new Map();
  sqlite.transaction(() => {
    for (const info of tables) {
      for (const statement of createStatements(info)) sqlite.exec(statement);
      const inserted = insertRows(sqlite, info, rows[info.key] ?? [], origin);
      for (const problem of inserted.problems) problems.push(problem);
      origins.set(info.name, inserted.originOf);
    }
  })();
  const all = problems.length > 0 ? problems : rowProblems(sqlite, tables, origins);
  if (all.length > 0) throw new InputError(all);
  return sqlite;
}
