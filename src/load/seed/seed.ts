import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { z } from "zod";
import { InputError, messageOf } from "../../base/errors.js";
import { isJsonObject, type JsonObject } from "../../base/json.js";
import { suggest } from "../../base/suggest.js";
import type { Domain } from "../../env/domain.js";
import { buildSeed, type RowOrigin, rowProblems } from "../../env/sqlite/seed.js";
import { describeTables, type TableInfo } from "../../env/tables.js";
import type { Db } from "../../env/tool.js";
import { readData } from "../../input/data.js";
import { looseName, parseWith } from "../../input/parse.js";
import { readTable } from "../../input/table.js";
import { formatOf } from "../../input/text.js";
import { Problems } from "../problems.js";
import { pathFrom } from "../source.js";
import { isRequired, type SeedRow, storedColumns, typedRows } from "./cells.js";
import { warnOfTriggers } from "./left-triggers.js";
import { readSqliteTables } from "./sqlite-file.js";

/** For each name that the user gave a table, its file or its rows. */
type TableSources = Record<string, string | readonly unknown[] | undefined>;

const TABLE_FORMATS = ["csv", "tsv", "json", "jsonl", "ndjson"];
const rowsSchema = z.array(z.custom<JsonObject>(isJsonObject, "expected a row, as an object"));

/** The domain's seed database, from wherever its `seed` points. */
export async function loadSeed({ schema, seed = {} }: Domain, folder: string): Promise<Database.Database> {
  const tables = describeTables(schema);
  if (typeof seed === "function") return fill(buildSeed(schema), tables, seed);
  const file = typeof seed === "string" ? pathFrom(folder, seed) : undefined;
  const sources = typeof seed === "string" ? await sourcesAt(pathFrom(folder, seed), tables) : seed;

  const problems = new Problems();
  const rows: Record<string, SeedRow[]> = {};
  const origins = new Map<string, RowOrigin>();
  for (const [given, source] of Object.entries(sources)) {
    const info = tables.find(({ key, name }) => [key, name].map(looseName).includes(looseName(given)));
    const field = file ? given : `seed.${given}`;
    if (!info) {
      problems.add({ file, field, problem: "no such table in the schema", fix: suggest(given, Object.keys(schema)) });
    } else if (origins.has(info.key)) {
      problems.add({ file, field, problem: "this table is given twice", fix: "Keep one." });
    } else if (source !== undefined) {
      await problems.attempt(async () => {
        const read = await (typeof source === "string"
          ? rowsInFile(info, pathFrom(file ?? folder, source))
          : rowsInList(info, source, file, field));
        rows[info.key] = read.rows;
        origins.set(info.key, read.origin);
      });
    }
  }
  if (problems.any) throw await problems.toError();
  return buildSeed(schema, rows, (table, index) => origins.get(table)?.(table, index) ?? {});
}

async function rowsInFile(info: TableInfo, file: string) {
  const columns = storedColumns(info);
  const { rows, delimiter } = await readTable(file, {
    columns: columns.map(([key]) => key),
    required: columns.filter(([, column]) => isRequired(column)).map(([key]) => key),
    aliases: Object.fromEntries(columns.map(([key, { name }]) => [name, key])),
  });
  const origin: RowOrigin = (_, index) => ({ file, line: rows[index]?.line });
  const cells = rows.map((row) => row.cells);
  return { rows: typedRows(info, cells, origin, delimiter !== undefined), origin };
}

function rowsInList(info: TableInfo, list: readonly unknown[], file: string | undefined, field: string) {
  const keys = new Map(storedColumns(info).flatMap(([key, { name }]) => (name === key ? [] : [[name, key]])));
  const rows = parseWith(rowsSchema, list, { file, field }).map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [keys.get(name) ?? name, value])),
  );
  const origin: RowOrigin = (_, index) => ({ file, field: `${field}[${index}]` });
  return { rows: typedRows(info, rows, origin, false), origin };
}

async function sourcesAt(path: string, tables: readonly TableInfo[]): Promise<TableSources> {
  if (!existsSync(path))
    throw new InputError({ file: path, problem: "no such file or folder", fix: "Correct `seed`." });
  if (statSync(path).isDirectory()) return filesIn(path);
  const format = formatOf(path);
  if (["json", "yaml", "yml", "toml"].includes(format)) {
    return parseWith(z.record(z.string(), z.array(z.unknown())), await readData(path), { file: path });
  }
  if (!TABLE_FORMATS.includes(format)) return readSqliteTables(path, tables);
  const fix = 'Say which table it fills, as in `seed: { orders: "orders.csv" }`, or name its folder.';
  throw new InputError({ file: path, problem: "this file holds one table, not a whole seed", fix });
}

function filesIn(folder: string): TableSources {
  const files = new Map<string, string>();
  // Hidden files and the lock files of spreadsheets are not tables.
  for (const name of readdirSync(folder).filter(
    (name) => /^[^.~]/.test(name) && TABLE_FORMATS.includes(formatOf(name)),
  )) {
    const table = name.replace(/\.\w+(\.gz)?$/i, "");
    if (files.has(table)) {
      throw new InputError({
        file: join(folder, name),
        problem: `${files.get(table)} fills the same table`,
        fix: "Keep one.",
      });
    }
    files.set(table, name);
  }
  if (files.size > 0) return Object.fromEntries(files);
  throw new InputError({
    file: folder,
    problem: "no table files here",
    fix: "Add a CSV or JSON Lines file named after each table.",
  });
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
