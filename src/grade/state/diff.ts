import jsonPatch, { type Operation } from "fast-json-patch";
import { type Json, type JsonObject, tryParseJson } from "../../base/json.js";
import type { TableInfo } from "../../env/tables.js";
import type { State, StateRow, World } from "../../env/world.js";
import type { RowDifference } from "../verdict.js";
import { alignGeneratedIds } from "./generated-ids.js";
import type { DiffRules } from "./rows.js";
import { comparedTables, contentOf, touchedRows } from "./rows.js";

export interface StateDiff {
  /** From the expected rows to the actual ones, at /table/primary key/column. */
  patch: Operation[];
  rows: RowDifference[];
  /** For each of `rows`, the key that it really has in the actual state. A generated id is shown as the expected one. */
  actualKeys: string[];
}

/** Drops the rows that both sides have, wherever in an unordered collection they stand. */
function withoutCommon(
  expected: StateRow[],
  actual: StateRow[],
  unordered: readonly string[],
): [StateRow[], StateRow[]] {
  const waiting = new Map<string, StateRow[]>();
  for (const row of actual) {
    const content = contentOf(row, unordered);
    waiting.set(content, [...(waiting.get(content) ?? []), row]);
  }
  const missing = expected.filter((row) => !waiting.get(contentOf(row, unordered))?.shift());
  return [missing, [...waiting.values()].flat()];
}

function readable({ columns }: TableInfo, row: StateRow): JsonObject {
  const cells = Object.entries(row).map(([name, cell]): [string, Json] => {
    const type = cell === null ? undefined : columns.find((column) => column.name === name)?.dataType;
    if (type === "json") return [name, tryParseJson(String(cell)) ?? cell];
    return [name, type === "boolean" ? cell === 1 : cell];
  });
  return Object.fromEntries(cells);
}

function keyOf({ primaryKey }: TableInfo, row: StateRow): string {
  const parts = primaryKey.map((name) => String(row[name]));
  return parts.length === 1 ? parts.join() : parts.map((part) => part.replace(/[\\,]/g, "\\$&")).join();
}

/** How two states differ under the domain's rules of comparison. It costs what changed, not what exists. */
export function diffStates(
  world: World,
  expectedState: State,
  actualState: State,
  rules: DiffRules = world.domain,
): StateDiff {
  const diff: StateDiff = { patch: [], rows: [], actualKeys: [] };
  if (expectedState === actualState) return diff;
  const touched = touchedRows(world, rules, expectedState, actualState);
  const realKeys = new Map(
    comparedTables(rules).flatMap(({ info }) =>
      (touched.actual.get(info.name) ?? []).map((row) => [row, keyOf(info, row)] as const),
    ),
  );
  alignGeneratedIds(rules, touched);
  for (const { info, unordered } of comparedTables(rules)) {
    const table = info.name;
    if (!touched.seed.has(table)) continue;
    const sides = withoutCommon(touched.expected.get(table) ?? [], touched.actual.get(table) ?? [], unordered);
    const byKey = (rows: StateRow[]) => new Map(rows.map((row) => [keyOf(info, row), readable(info, row)]));
    const [expected, actual] = [byKey(sides[0]), byKey(sides[1])];
    const renamed = new Map(sides[1].map((row) => [keyOf(info, row), realKeys.get(row)]));
    for (const key of new Set([...expected.keys(), ...actual.keys()])) {
      const row = { table, key, expected: expected.get(key) ?? null, actual: actual.get(key) ?? null };
      const document = (version: JsonObject | null) => ({ [table]: version ? { [key]: version } : {} });
      const operations = jsonPatch.compare(document(row.expected), document(row.actual));
      if (operations.length === 0) continue;
      diff.patch.push(...operations);
      diff.rows.push(row);
      diff.actualKeys.push(renamed.get(key) ?? key);
    }
  }
  return diff;
}
