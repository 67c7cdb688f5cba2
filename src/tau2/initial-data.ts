import { isJsonObject, type JsonObject } from "../base/json.js";
import type { Schema, SeedRows } from "../env/domain.js";
import { encodeRow } from "../env/sqlite/seed.js";
import { describeTables, type TableInfo } from "../env/tables.js";
import type { SetupStep } from "../env/task.js";

/** Objects merge key by key; arrays and scalars replace. */
export function merged(base: JsonObject, update: JsonObject): JsonObject {
  const changed = Object.entries(update).map(([key, value]) => {
    const old = base[key];
    return [key, isJsonObject(old) && isJsonObject(value) ? merged(old, value) : value];
  });
  return { ...base, ...Object.fromEntries(changed) };
}

function byPrimaryKey(info: TableInfo, rows: readonly object[] = []): Map<string, string> {
  return new Map(
    rows.map((row) => {
      const cells = encodeRow(info, row);
      const key = Object.fromEntries(info.primaryKey.map((name) => [name, cells.get(name)]));
      return [JSON.stringify(key), JSON.stringify(row)];
    }),
  );
}

/** The set-up steps that turn one set of rows into another. */
export function editsBetween(schema: Schema, before: SeedRows, after: SeedRows): SetupStep[] {
  const deletes: SetupStep[] = [];
  const puts: SetupStep[] = [];
  for (const info of describeTables(schema)) {
    const old = byPrimaryKey(info, before[info.key]);
    const now = byPrimaryKey(info, after[info.key]);
    for (const key of old.keys()) if (!now.has(key)) deletes.push({ table: info.key, delete: JSON.parse(key) });
    for (const [key, text] of now) {
      const previous = old.get(key);
      if (previous === text) continue;
      // A put merges, so a field that the new row leaves out has to be cleared by name.
      const cleared = Object.keys(JSON.parse(previous ?? "{}")).map((field) => [field, null]);
      puts.push({ table: info.key, put: { ...Object.fromEntries(cleared), ...JSON.parse(text) } });
    }
  }
  // Children are declared after their parents, and go first so that no cascade removes a row that is still to go.
  return [...deletes.reverse(), ...puts];
}
