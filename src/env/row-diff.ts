import jsonPatch from "fast-json-patch";
import type { JsonObject } from "../base/json.js";
import { keptIn } from "../base/once.js";
import type { RowDifference, StateDiff } from "./rows.js";

export const noDifference = (): StateDiff => ({ patch: [], rows: [], actualKeys: [] });

/** Adds a row to a diff, unless its two sides are the same. */
export function addRow(diff: StateDiff, row: RowDifference, actualKey = row.key): void {
  const document = (version: JsonObject | null) => ({ [row.table]: version ? { [row.key]: version } : {} });
  const operations = jsonPatch.compare(document(row.expected), document(row.actual));
  if (operations.length === 0) return;
  diff.patch.push(...operations);
  diff.rows.push(row);
  diff.actualKeys.push(actualKey);
}

/** Drops what both sides have, wherever it stands. */
export function withoutCommon<T>(expected: T[], actual: T[], contentOf: (row: T) => string): [T[], T[]] {
  const waiting = new Map<string, T[]>();
  for (const row of actual) {
    const content = contentOf(row);
    keptIn(waiting, content, (): T[] => []).push(row);
  }
  const missing = expected.filter((row) => !waiting.get(contentOf(row))?.shift());
  return [missing, [...waiting.values()].flat()];
}

/** A generated id, and what hangs on it. */
export interface NewId<Id> {
  id: Id;
  traits: readonly string[];
}

/** 1 for the same traits, 0 for none in common. */
function likeness(expected: readonly string[], actual: readonly string[]): number {
  const left = [...actual];
  const shared = expected.filter((trait) => left.includes(trait) && left.splice(left.indexOf(trait), 1)).length;
  return shared / Math.max(expected.length, actual.length, 1);
}

/** For each actual id, the expected one that it is most like. One that is left over gets an id that is still free. */
export function pairIds<Id>(expected: readonly NewId<Id>[], actual: readonly NewId<Id>[]): Map<Id, Id> {
  const pairs = actual
    .flatMap((from) => expected.map((to) => ({ from: from.id, to: to.id, score: likeness(to.traits, from.traits) })))
    .sort((a, b) => b.score - a.score || Number(b.from === b.to) - Number(a.from === a.to));
  const renamed = new Map<Id, Id>();
  const taken = new Set<Id>();
  const pair = (from: Id, to: Id) => {
    if (renamed.has(from) || taken.has(to)) return;
    renamed.set(from, to);
    taken.add(to);
  };
  for (const { from, to } of pairs) pair(from, to);
  let spare = 0;
  for (const { id } of actual) {
    pair(id, id);
    for (let next = actual[spare]; next && !renamed.has(id); next = actual[++spare]) pair(id, next.id);
  }
  return renamed;
}
