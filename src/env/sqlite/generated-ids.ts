import { keptIn, oncePer } from "../../base/once.js";
import { pairIds } from "../row-diff.js";
import type { Cell, Rows } from "../rows.js";
import { describeTables } from "../tables.js";
import { columnsOf, comparedTables, contentOf, type DiffRules } from "./rows.js";

interface ColumnName {
  table: string;
  column: string;
}

/** A generated column, and every column that holds its values through foreign keys. */
interface GeneratedId extends ColumnName {
  places: ColumnName[];
}

const generatedIds = oncePer((domain: DiffRules): GeneratedId[] =>
  describeTables(domain.schema).flatMap(({ name: table }, _, tables) =>
    columnsOf(table, domain.generatedIds).map((column) => {
      const places = [{ table, column }];
      for (const place of places) {
        for (const child of tables) {
          for (const { parent, parentColumns, columns } of child.references) {
            const column = parent === place.table ? columns[parentColumns.indexOf(place.column)] : undefined;
            const known = places.some((other) => other.table === child.name && other.column === column);
            if (column && !known) places.push({ table: child.name, column });
          }
        }
      }
      return { table, column, places };
    }),
  ),
);

/** What hangs on each id, with the ids that are still unmatched left out. */
function traitsOf(domain: DiffRules, rows: Rows, own: GeneratedId, unmatched: readonly ColumnName[]) {
  const traits = new Map<Cell, string[]>();
  for (const { info, unordered } of comparedTables(domain)) {
    const here = (places: readonly ColumnName[]) =>
      places.filter(({ table }) => table === info.name).map(({ column }) => column);
    const holders = here(own.places);
    const without = [...unordered, ...here(unmatched)];
    for (const row of rows.get(info.name) ?? []) {
      for (const id of new Set(holders.map((column) => row[column] ?? null)))
        keptIn(traits, id, (): string[] => []).push(`${info.name}${contentOf(row, without)}`);
    }
  }
  return traits;
}

/** Gives each new actual row the id of the expected row that it is most like, so that call order does not matter. */
export function alignGeneratedIds(domain: DiffRules, rows: Record<"seed" | "expected" | "actual", Rows>): void {
  generatedIds(domain).forEach((generated, position, all) => {
    const { table, column, places } = generated;
    const idsIn = (side: Rows) => [...new Set((side.get(table) ?? []).map((row) => row[column] ?? null))];
    const seeded = new Set(idsIn(rows.seed));
    const unmatched = all.slice(position).flatMap((later) => later.places);
    const newIn = (side: Rows) => {
      const traits = traitsOf(domain, side, generated, unmatched);
      return idsIn(side).flatMap((id) => (seeded.has(id) ? [] : { id, traits: traits.get(id) ?? [] }));
    };
    const renamed = pairIds(newIn(rows.expected), newIn(rows.actual));
    for (const place of places) {
      for (const row of rows.actual.get(place.table) ?? []) {
        const id = row[place.column] ?? null;
        row[place.column] = renamed.get(id) ?? id;
      }
    }
  });
}
