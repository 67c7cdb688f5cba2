import { basename } from "node:path";
import type Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { z } from "zod";
import { InputError, messageOf } from "../../base/errors.js";
import { isJsonObject, type JsonObject } from "../../base/json.js";
import type { Domain } from "../../env/domain.js";
import { buildSeed, type RowOrigin, rowProblems } from "../../env/sqlite/seed.js";
import { describeTables, type TableInfo } from "../../env/tables.js";
import type { Db } from "../../env/tool.js";
import { type Place, parseWith } from "../../input/parse.js";
import { placeOfSheet, readTable, tableOnSheet } from "../../input/table.js";
import { Problems } from "../problems.js";
import { type SeedRow, typedRows } from "./cells.js";
import { columnNamed, headingsOf } from "./columns.js";
import { warnOfTriggers } from "./left-triggers.js";
import { sourcesOf, suggestTable, type TableSource, tableNamed } from "./sources.js";

const rowsSchema = z.array(z.custom<JsonObject>(isJsonObject, "expected a row, as an object"));

/** The domain's seed database, from wherever its `seed` points. */
export async function loadSeed({ schema, seed = {} }: Domain, folder: string): Promise<Database.Database> {
  const tables = describeTables(schema);
  if (typeof seed === "function") return fill(buildSeed(schema), tables, seed);

  const problems = new Problems();
  const rows: Record<string, SeedRow[]> = {};
  const origins = new Map<string, RowOrigin>();
  const places = new Map<TableInfo, string>();
  for (const source of await sourcesOf(seed, folder, tables, problems)) {
    const info = tableNamed(source.table, tables);
    const place = placeOf(source);
    if (!info) {
      const problem = `no such table in the schema: "${source.table}"`;
      problems.add({ ...place, problem, fix: suggestTable(source.table, tables) });
    } else if (places.has(info)) {
      problems.add({ ...place, problem: `given twice: ${places.get(info)} fills the same table`, fix: "Keep one." });
    } else {
      places.set(info, place.field ?? basename(place.file ?? ""));
      await problems.attempt(async () => {
        const { cells, origin, fromSheet } = await cellsIn(source, info);
        rows[info.key] = typedRows(info, cells, origin, fromSheet);
        origins.set(info.key, origin);
      });
    }
  }
  if (problems.any) throw await problems.toError();
  return buildSeed(schema, rows, (table, index) => origins.get(table)?.(table, index) ?? {});
}

function placeOf(source: TableSource): Place {
  if (source.rows) return { file: source.file, field: source.field };
  return { file: source.sheet ? placeOfSheet(source.file, source.sheet) : source.file };
}

async function cellsIn(source: TableSource, info: TableInfo) {
  const { file = "", field } = placeOf(source);
  if (source.rows) {
    const cells = parseWith(rowsSchema, source.rows, placeOf(source)).map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, value]) => [columnNamed(name, info)?.[0] ?? name, value])),
    );
    const origin: RowOrigin = (_, index) => ({ file: source.file, field: `${field}[${index}]` });
    return { cells, origin, fromSheet: false };
  }
  const options = headingsOf(info);
  const { rows, fromSheet } = source.sheet ? tableOnSheet(file, source.sheet, options) : await readTable(file, options);
  const origin: RowOrigin = (_, index) => ({ file, line: rows[index]?.line });
  return { cells: rows.map((row) => row.cells), origin, fromSheet };
}

function fill(sqlite: Database.Database, tables: readonly TableInfo[], seed: (db: Db) => void): Database.Database {
  try {
    sqlite.transaction(() => seed(drizzle(sqlite)))();
  } catch (error) {
    throw new InputError({
      field: "seed",
      problem: `the function failed: ${messageOf(error)}`,
      fix: "Correct it. It must be synchronous.",
    });
  }
  const problems = rowProblems(sqlite, tables);
  if (problems.length > 0) throw new InputError(problems);
  warnOfTriggers(
    sqlite,
    "temp",
    tables.map(({ name }) => name),
    "seed",
  );
  return sqlite;
}
