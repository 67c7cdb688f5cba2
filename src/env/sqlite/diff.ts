import { type Json, type JsonObject, tryParseJson } from "../../base/json.js";
import { addRow, noDifference, withoutCommon } from "../row-diff.js";
import type { StateDiff, StateRow } from "../rows.js";
import type { TableInfo } from "../tables.js";
import type { State, World } from "../world.js";
import { alignGeneratedIds } from "./generated-ids.js";
import { comparedTables, contentOf, type DiffRules, touchedRows } from "./rows.js";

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
export function diffStates(world: World, expectedState: State, actualState: State, rules: DiffRules): StateDiff {
  const diff = noDifference();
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
    if (!touched.actual.has(table)) continue;
    const sides = withoutCommon(touched.expected.get(table) ?? [], touched.actual.get(table) ?? [], (row) =>
      contentOf(row, unordered),
    );
    const byKey = (rows: StateRow[]) => new Map(rows.map((row) => [keyOf(info, row), readable(info, row)]));
    const [expected, actual] = [byKey(sides[0]), byKey(sides[1])];
    const renamed = new Map(sides[1].map((row) => [keyOf(info, row), realKeys.get(row)]));
    for (const key of new Set([...expected.keys(), ...actual.keys()])) {
      const row = { table, key, expected: expected.get(key) ?? null, actual: actual.get(key) ?? null };
      addRow(diff, row, renamed.get(key));
    }
  }
  return diff;
}
