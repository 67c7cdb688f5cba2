import { getTableName, is } from "drizzle-orm";
import { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { oncePer } from "../../base/once.js";
import type { Cell, TableInfo } from "../../env/tables.js";
import type { State, World } from "../../env/world.js";

/** What comparing needs of a world. Giving it another `domain` changes the rules of comparison. */
export type ComparedWorld = Pick<World, "tables" | "store" | "domain">;

export type Row = Record<string, Cell>;

/** Rows by table name. */
export type Rows = Map<string, Row[]>;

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

export const comparedTables = oncePer(({ tables, domain }: ComparedWorld): ComparedTable[] =>
  tables
    .filter(({ table }) => !domain.uncompared?.includes(table))
    .map((info) => ({
      info,
      ignored: columnsOf(info.name, domain.uncompared),
      unordered: columnsOf(info.name, domain.unordered),
    })),
);

/** The rows that either state touched, as each state and the seed have them. Every other row is the same in both. */
export function touchedRows(
  world: ComparedWorld,
  expected: State,
  actual: State,
): Record<"seed" | "expected" | "actual", Rows> {
  const sides = { seed: new Map(), expected: new Map(), actual: new Map() };
  for (const { info, ignored } of comparedTables(world)) {
    const changed = { seed: {}, expected: expected.changes[info.name], actual: actual.changes[info.name] };
    if (!changed.expected && !changed.actual) continue;
    const rowids = Object.keys({ ...changed.expected, ...changed.actual });
    const seeded = rowids.map((rowid) => world.store.seedRow(info.name, Number(rowid)));
    const toRow = (cells: readonly Cell[]): Row =>
      Object.fromEntries(
        info.columns.flatMap(({ name }, at) => (ignored.includes(name) ? [] : [[name, cells[at] ?? null]])),
      );
    for (const side of ["seed", "expected", "actual"] as const) {
      const own: Record<string, readonly Cell[] | null> = changed[side] ?? {};
      const versions = rowids.map((rowid, at) => (rowid in own ? own[rowid] : seeded[at]));
      sides[side].set(
        info.name,
        versions.flatMap((cells) => (cells ? [toRow(cells)] : [])),
      );
    }
  }
  return sides;
}

/** Text that is equal for rows that are equal apart from these columns. */
export function contentOf(row: Row, without: readonly string[]): string {
  return JSON.stringify(Object.entries(row).map(([name, cell]) => (without.includes(name) ? null : cell)));
}
