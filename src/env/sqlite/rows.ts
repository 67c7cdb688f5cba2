import { getTableName, is } from "drizzle-orm";
import { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { oncePer } from "../../base/once.js";
import type { Domain } from "../domain.js";
import type { Rows, StateRow } from "../rows.js";
import { describeTables, type TableInfo } from "../tables.js";
import type { State, World } from "../world.js";

/** What a domain declares about comparing its states. */
export type DiffRules = Pick<Domain, "schema" | "uncompared" | "unordered" | "generatedIds">;

/** A table with what its domain declares about comparing it. */
export interface ComparedTable {
  info: TableInfo;
  ignored: string[];
  unordered: string[];
}

export function columnsOf(table: string, declared: readonly unknown[] = []): string[] {
  return declared.flatMap((entry) =>
    is(entry, SQLiteColumn) && getTableName(entry.table) === table ? [entry.name] : [],
  );
}

export const comparedTables = oncePer((domain: DiffRules): ComparedTable[] =>
  describeTables(domain.schema)
    .filter(({ table }) => !domain.uncompared?.includes(table))
    .map((info) => ({
      info,
      ignored: columnsOf(info.name, domain.uncompared),
      unordered: columnsOf(info.name, domain.unordered),
    })),
);

/** The rows in which two states may differ, as each and the seed have them, without what is not compared. */
export function touchedRows(world: World, rules: DiffRules, expected: State, actual: State) {
  // Only generated ids need the seed, and the rows that the two share.
  const sides = rules.generatedIds?.length ? world.show(expected, actual, world.seed) : world.show(expected, actual);
  const side = (at: number): Rows =>
    new Map(
      comparedTables(rules).flatMap(({ info: { name }, ignored }) => {
        const rows = sides[at]?.get(name);
        for (const column of ignored) for (const row of rows ?? []) delete row[column];
        return rows ? [[name, rows]] : [];
      }),
    );
  return { expected: side(0), actual: side(1), seed: side(2) };
}

/** Text that is equal for rows that are equal apart from these columns. */
export function contentOf(row: StateRow, without: readonly string[]): string {
  return JSON.stringify(Object.entries(row).map(([name, cell]) => (without.includes(name) ? null : cell)));
}
