import { isJsonObject, type Json, type JsonObject, sameJson } from "../../base/json.js";
import type { RowChange } from "../rows.js";

/** A snapshot, or a part of one, as rows by table and key. */
export type Keyed = Record<string, Record<string, Json>>;

export const ID_FIELD = /(?:^|_)ids?$|[a-z\d]I[dD]s?$/;

/** A row's `id`, or else its first field if that is named like one. */
function idOf(row: Json): string | undefined {
  if (!isJsonObject(row)) return undefined;
  const [first = ""] = Object.keys(row);
  const id = row.id ?? (ID_FIELD.test(first) ? row[first] : undefined);
  return typeof id === "string" || typeof id === "number" ? String(id) : undefined;
}

/** A list is keyed by its rows' ids, and by position where they have none. A plain value is one row with no key. */
function rowsOf(table: Json): Record<string, Json> {
  if (!Array.isArray(table)) return isJsonObject(table) ? table : { "": table };
  const seen = new Map<string, number>();
  return Object.fromEntries(
    table.map((row, at) => {
      const id = idOf(row) ?? String(at);
      const times = (seen.get(id) ?? 0) + 1;
      seen.set(id, times);
      return [times > 1 ? `${id},${times}` : id, row];
    }),
  );
}

export const keyed = (snapshot: JsonObject): Keyed =>
  Object.fromEntries(Object.entries(snapshot).map(([name, table]) => [name, rowsOf(table)]));

/** Own fields only, since a key may be "constructor". */
const own = <T>(record: Record<string, T> = {}, key: string) => (Object.hasOwn(record, key) ? record[key] : undefined);
export const rowAt = (rows: Keyed, table: string, key: string): Json => own(own(rows, table), key) ?? null;

/** The table and key of every row that either side has. */
export function* placesIn(a: Keyed, b: Keyed): Generator<[table: string, key: string]> {
  for (const table of Object.keys({ ...a, ...b })) {
    for (const key of Object.keys({ ...own(a, table), ...own(b, table) })) yield [table, key];
  }
}

export function changesBetween(first: Keyed, second: Keyed): RowChange[] {
  return [...placesIn(first, second)].flatMap(([table, key]) => {
    const [before, after] = [rowAt(first, table, key), rowAt(second, table, key)];
    return sameJson(before, after) ? [] : { table, key, before, after };
  });
}

const placeOf = ({ table, key }: RowChange): string => JSON.stringify([table, key]);

/** Several changes in a row as one, without those that were undone. */
export function netChanges(changes: readonly RowChange[]): RowChange[] {
  const net = new Map<string, RowChange>();
  for (const change of changes) {
    const { before } = net.get(placeOf(change)) ?? change;
    net.set(placeOf(change), { ...change, before });
  }
  return [...net.values()].filter(({ before, after }) => !sameJson(before, after));
}

/** The rows that any side has changed: first as they began, and then as each side has them. Each is a fresh copy. */
export function touchedBy(sides: readonly (readonly RowChange[])[]): Keyed[] {
  return [[], ...sides].map((changes) => {
    const versions = [...sides.flat().map((change) => ({ ...change, after: change.before })), ...changes];
    const tables = new Map<string, Map<string, Json>>();
    for (const { table, key, after } of versions) tables.set(table, (tables.get(table) ?? new Map()).set(key, after));
    const present = (rows: Map<string, Json>) => Object.fromEntries([...rows].filter(([, row]) => row !== null));
    return structuredClone(Object.fromEntries([...tables].map(([table, rows]) => [table, present(rows)])));
  });
}

/** A row for display. One that is a plain value or a list gets a field to stand in. */
export function asRecord(row: Json): JsonObject | null {
  return row === null || isJsonObject(row) ? row : { value: row };
}
