import Database from "better-sqlite3";
import { InputError, messageOf } from "../../base/errors.js";
import { tryParseJson } from "../../base/json.js";
import { isHuge } from "../../env/sqlite/integers.js";
import { quote, type TableInfo } from "../../env/tables.js";
import { looseName } from "../../input/names.js";
import type { SeedRow } from "./cells.js";
import { storedColumns } from "./columns.js";
import { warnOfTriggers } from "./left-triggers.js";

/** The schema's tables and columns from an existing database, which is opened read-only. The rest of it is ignored. */
export function readSqliteTables(file: string, tables: readonly TableInfo[]): Record<string, SeedRow[]> {
  let sqlite: Database.Database | undefined;
  try {
    const source = new Database(file, { readonly: true, fileMustExist: true });
    sqlite = source;
    const names = source
      .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")
      .pluck()
      .all();
    const found = tables.flatMap((info) => {
      const name = names.find((each) => looseName(each) === looseName(info.name));
      return name === undefined ? [] : [[info.key, rowsOf(source, name, info)] as const];
    });
    const wanted = tables.map(({ name }) => name);
    if (found.length === 0) throw new Error(`it has none of the tables ${wanted.join(", ")}`);
    warnOfTriggers(source, "main", wanted, file);
    return Object.fromEntries(found);
  } catch (error) {
    const fix =
      "Name a SQLite file with the schema's tables, a JSON file or an .xlsx workbook of tables, or a folder of CSV files.";
    throw new InputError({ file, problem: `cannot be used as a seed: ${messageOf(error)}`, fix });
  } finally {
    sqlite?.close();
  }
}

function rowsOf(source: Database.Database, table: string, info: TableInfo): SeedRow[] {
  const select = source
    .prepare<[], unknown[]>(`SELECT * FROM ${quote(table)}`)
    .raw()
    .safeIntegers();
  const headings = select.columns().map(({ name }) => looseName(name));
  const columns = storedColumns(info)
    .map(([key, column]) => ({ key, column, at: headings.indexOf(looseName(column.name)) }))
    .filter(({ at }) => at >= 0);
  return select.all().map((cells) =>
    Object.fromEntries(
      columns.map(({ key, column, at }) => {
        // As text, an integer too large for JavaScript is kept or refused instead of being rounded.
        const cell = typeof cells[at] === "bigint" ? (isHuge(cells[at]) ? String : Number)(cells[at]) : cells[at];
        return [key, column.dataType === "json" && typeof cell === "string" ? (tryParseJson(cell) ?? cell) : cell];
      }),
    ),
  );
}
