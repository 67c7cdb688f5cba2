import { isJsonObject, type Json } from "../../base/json.js";
import type { Cell, Rows, SeedTable, StateRow } from "../rows.js";
import type { Keyed } from "./snapshot.js";

const cellOf = (value: string | number | boolean | null): Cell => (typeof value === "boolean" ? Number(value) : value);

/** Nested records become tables of their own, as they would be in SQL, so that checks can read any world alike. */
export function flatRows(keyed: Keyed): Rows {
  const tables: Rows = new Map(Object.keys(keyed).map((name) => [name, []]));
  const add = (table: string, value: Json, owner: StateRow): void => {
    if (Array.isArray(value) || (isJsonObject(value) && Object.values(value).every(isJsonObject))) {
      for (const inner of Object.values(value)) add(table, inner, owner);
      return;
    }
    const row = { ...owner };
    for (const [field, inner] of Object.entries(isJsonObject(value) ? value : { [table]: value })) {
      if (typeof inner === "object" && inner !== null) add(field, inner, owner);
      else row[field] = cellOf(inner);
    }
    if (!tables.get(table)?.push(row)) tables.set(table, [row]);
  };
  for (const [table, rows] of Object.entries(keyed)) {
    for (const [key, row] of Object.entries(rows)) {
      if (typeof row === "object") add(table, row, { [KEY]: key });
      else add(table, { [key || table]: row }, {});
    }
  }
  return tables;
}

/** The column that holds the key of the snapshot's row that a flat row came from. */
const KEY = "key";

export function seedTablesOf(keyed: Keyed): SeedTable[] {
  return [...flatRows(keyed)].map(([name, rows]) => {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    const isKey = (column: string) => rows.every((row) => String(row[column]) === row[KEY]);
    const primaryKey = name in keyed ? [columns.findLast(isKey) ?? KEY] : [];
    return { name, columns, primaryKey, rows: (most) => rows.slice(0, most) };
  });
}
