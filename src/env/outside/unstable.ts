import jsonPatch from "fast-json-patch";
import { canonicalJson, isJsonObject, type Json, sameJson } from "../../base/json.js";
import type { SnapshotRules } from "../backend.js";
import type { RowChange } from "../rows.js";
import { comparable } from "./diff.js";
import { ID_FIELD } from "./snapshot.js";

export interface UnstablePath {
  path: string;
  /** The declaration that would make it compare alike. */
  rule: keyof SnapshotRules;
}

const contentsOf = (value: object) => Object.values(value).map(canonicalJson).sort().join();

function differences(a: Json | undefined, b: Json | undefined, path: string): UnstablePath[] {
  if (sameJson(a, b)) return [];
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) {
    const isId = a !== undefined && b !== undefined && ID_FIELD.test(path.split("/").at(-1) ?? "");
    return [{ path, rule: isId ? "generatedIds" : "uncompared" }];
  }
  const [left, right] = [a, b] as Record<string, Json>[] as [Record<string, Json>, Record<string, Json>];
  const keys = Object.keys({ ...a, ...b });
  const isTable = path.lastIndexOf("/") === 0;
  if (keys.some((key) => !(key in left)) && keys.some((key) => !(key in right))) {
    return [{ path: `${path}/*`, rule: "generatedIds" }];
  }
  if ((isTable || Array.isArray(a)) && contentsOf(a) === contentsOf(b)) return [{ path, rule: "unordered" }];
  return keys.flatMap((key) => {
    const isRow = /^\d+$/.test(key) || (isJsonObject(left[key]) && (isTable || /\d/.test(key)));
    const part = key === "" ? "" : `/${isRow ? "*" : jsonPatch.escapePathComponent(key)}`;
    return differences(left[key], right[key], path + part);
  });
}

/** Where two sessions differ after the same calls. Ids are settled first, since rows cannot be paired without them. */
export function unstablePaths(a: readonly RowChange[], b: readonly RowChange[], rules: SnapshotRules): UnstablePath[] {
  const { expected, actual } = comparable(a, b, rules);
  const found = Object.keys(expected).flatMap((table) =>
    differences(expected[table], actual[table], `/${jsonPatch.escapePathComponent(table)}`),
  );
  const { generatedIds = [] } = rules;
  const ids = found.filter(({ rule, path }) => rule === "generatedIds" && !generatedIds.includes(path));
  // Keys come before fields, which may only refer to them.
  const id = ids.find(({ path }) => /\/(?:\*|id)$/.test(path)) ?? ids[0];
  return id ? [id, ...unstablePaths(a, b, { ...rules, generatedIds: [...generatedIds, id.path] })] : found;
}
