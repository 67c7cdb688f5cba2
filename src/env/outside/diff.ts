import { canonicalJson } from "../../base/json.js";
import type { SnapshotRules } from "../backend.js";
import { addRow, noDifference, withoutCommon } from "../row-diff.js";
import type { RowChange, StateDiff } from "../rows.js";
import { type Alias, alignedIds, nounOf, renamed } from "./generated-ids.js";
import { partsOf, placesAt } from "./paths.js";
import { asRecord, type Keyed, placesIn, rowAt, touchedBy } from "./snapshot.js";

type Changes = readonly RowChange[];

/** The rows that either side touched, without what is not compared. */
export function sidesOf(expectedChanges: Changes, actualChanges: Changes, { uncompared = [] }: SnapshotRules) {
  const sides = touchedBy([expectedChanges, actualChanges]);
  for (const { parent, key } of uncompared.flatMap((path) => placesAt(sides, ["*", ...partsOf(path)]))) {
    delete parent[key];
  }
  const [first = {}, expected = {}, actual = {}] = sides;
  return { first, expected, actual };
}

/** What the generated ids of `actual` are called in `expected`. */
export function aliasesBetween(expected: Changes, actual: Changes, rules: SnapshotRules): Alias[] {
  return rules.generatedIds?.length ? alignedIds(sidesOf(expected, actual, rules), rules.generatedIds) : [];
}

function ignoreOrder(expected: Keyed, actual: Keyed, paths: readonly string[]): void {
  // The innermost lists first, since their order decides that of the lists around them.
  for (const parts of paths.map(partsOf).sort((a, b) => b.length - a.length)) {
    for (const { value } of placesAt([expected, actual], ["*", ...parts])) {
      if (Array.isArray(value)) value.sort((a, b) => (canonicalJson(a) < canonicalJson(b) ? -1 : 1));
    }
    const [table = "", ...inside] = parts;
    if (inside.length > 0) continue;
    const rowsIn = (side: Keyed) => Object.entries(side[table] ?? {});
    const [missing, extra] = withoutCommon(rowsIn(expected), rowsIn(actual), ([, row]) => canonicalJson(row));
    [expected[table], actual[table]] = [Object.fromEntries(missing), Object.fromEntries(extra)];
  }
}

/** The rows that two sessions touched, in a form that is equal wherever the rules see no difference. */
export function comparable(expectedChanges: Changes, actualChanges: Changes, rules: SnapshotRules) {
  const sides = sidesOf(expectedChanges, actualChanges, rules);
  const aliases = alignedIds(sides, rules.generatedIds ?? []);
  const [expected, actual] = [sides.expected, renamed(sides.actual, aliases, true)];
  ignoreOrder(expected, actual, rules.unordered ?? []);
  return { expected, actual, aliases };
}

/** How two sessions differ, given what each has changed since the same set-up. */
export function diffChanges(expectedChanges: Changes, actualChanges: Changes, rules: SnapshotRules): StateDiff {
  const { expected, actual, aliases } = comparable(expectedChanges, actualChanges, rules);
  const diff = noDifference();
  for (const [table, key] of placesIn(expected, actual)) {
    const row = {
      table,
      key,
      expected: asRecord(rowAt(expected, table, key)),
      actual: asRecord(rowAt(actual, table, key)),
    };
    addRow(diff, row, aliases.find(({ noun, to }) => noun === nounOf(table) && to === key)?.from);
  }
  return diff;
}
