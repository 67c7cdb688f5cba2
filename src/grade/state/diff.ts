import jsonPatch, { type Operation } from "fast-json-patch";
import { type Json, type JsonObject, tryParseJson } from "../../base/json.js";
import type { TableInfo } from "../../env/tables.js";
import type { State } from "../../env/world.js";
import type { RowDifference } from "../verdict.js";
import { alignGeneratedIds } from "./generated-ids.js";
import { type ComparedWorld, comparedTables, contentOf, type Row, touchedRows } from "./rows.js";

export interface StateDiff {
  /** From the expected rows to the actual ones, at /table/primary key/column. */
  patch: Operation[];
  rows: RowDifference[];
}

/** Drops the rows that both sides have, wherever in an unordered collection they stand. */
function withoutCommon(expected: Row[], actual: Row[], unordered: readonly string[]): [Row[], Row[]] {
  const waiting = new Map<string, Row[]>();
  for (const row of actual) {
    const content = contentOf(row, unordered);
    waiting.set(content, [...(waiting.get(content) ?? []), row]);
  }
  const missing = expected.filter((row) => !waiting.get(contentOf(row, unordered))?.shift());
  return [missing, [...waiting.values()].flat()];
}

function readable({ columns }: TableInfo, row: Row): JsonObject {
  const cells = Object.entries(row).map(([name, cell]): [string, Json] => {
    const type = cell === null ? undefined : columns.find((column) => column.name === name)?.dataType;
    if (type === "json") return [name, tryParseJson(String(cell)) ?? cell];
    return [name, type === "boolean" ? cell === 1 : cell];
  });
  return Object.fromEntries(cells);
}

function keyOf({ primaryKey }: TableInfo, row: Row): string {
  const parts = primaryKey.map((name) => String(row[name]));
  return parts.length === 1 ? parts.join() : parts.map((part) => part.replace(/[\\,]/g, "\\$&")).join();
}

/** How two states differ under the domain's rules of comparison. It costs what changed, not what exists. */
export function diffStates(world: ComparedWorld, expectedState: State, actualState: State): StateDiff {
  const diff: StateDiff = { patch: [], rows: [] };
  if (expectedState.changes === actualState.changes) return diff;
  const touched = touchedRows(world, expectedState, actualState);
  alignGeneratedIds(world, touched);
  for (const { info, unordered } of comparedTables(world)) {
    const table = info.name;
    if (!touched.seed.has(table)) continue;
    const sides = withoutCommon(touched.expected.get(table) ?? [], touched.actual.get(table) ?? [], unordered);
    const byKey = (rows: Row[]) => new Map(rows.map((row) => [keyOf(info, row), readable(info, row)]));
    const [expected, actual] = [byKey(sides[0]), byKey(sides[1])];
    for (const key of new Set([...expected.keys(), ...actual.keys()])) {
      const row = { table, key, expected: expected.get(key) ?? null, actual: actual.get(key) ?? null };
      const document = (version: JsonObject | null) => ({ [table]: version ? { [key]: version } : {} });
      const operations = jsonPatch.compare(document(row.expected), document(row.actual));
      if (operations.length === 0) continue;
      diff.patch.push(...operations);
      diff.rows.push(row);
    }
  }
  return diff;
}
