import type Database from "better-sqlite3";
import { looseName } from "../../input/names.js";

/** Names the triggers on these tables that no episode will have: a file's, and a seed function's temporary ones. */
export function warnOfTriggers(sqlite: Database.Database, db: "main" | "temp", tables: string[], source: string): void {
  const names = sqlite
    .prepare<[], { name: string; target: string }>(
      `SELECT name, tbl_name AS target FROM ${db}.sqlite_schema WHERE type = 'trigger'`,
    )
    .all()
    .filter(({ target }) => tables.map(looseName).includes(looseName(target)))
    .map(({ name }) => name);
  if (names.length === 0) return;
  process.emitWarning(
    `${source}: only rows are taken, so these triggers will not fire: ${names.join(", ")}. Do their work in the tools, or create them without TEMP in a seed function.`,
  );
}
