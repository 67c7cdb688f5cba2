import type { SnapshotRules } from "../backend.js";
import type { RowChange } from "../rows.js";
import { sidesOf } from "./diff.js";
import { type Alias, newIds } from "./generated-ids.js";

export interface MadeId {
  noun: string;
  id: string;
}

/** Far above any counter of a test database, and within 32 bits. */
const FIRST_NUMBER = 900_000_000;

/** The generated ids that one call made, in an order that does not depend on their values. */
export function idsMadeBy(changes: readonly RowChange[], rules: SnapshotRules): MadeId[] {
  const { first, actual } = sidesOf([], changes, rules);
  return newIds(first, actual, rules.generatedIds ?? [])
    .map(({ noun, id, traits }) => ({ noun, id, order: [noun, ...traits.toSorted()].join() }))
    .sort((a, b) => Number(a.order > b.order) - Number(a.order < b.order));
}

function namesAt(made: readonly MadeId[], at: number, noun: string) {
  const nth = made.slice(0, at + 1).filter((other) => other.noun === noun).length;
  return { text: `new-${noun}-${nth}`, number: String(FIRST_NUMBER + nth) };
}

/** From their names to the ids that set-up has made so far, for its later steps. */
export const namedIds = (made: readonly MadeId[]): Alias[] =>
  made.flatMap(({ noun, id }, at) => Object.values(namesAt(made, at, noun)).map((from) => ({ noun, from, to: id })));

/**
 * A name for each id that two plays of a set-up make differently. Every session then speaks of the record alike, so a
 * call that names it can be replayed, and a solution can name it too.
 */
export function steadyNames(once: readonly MadeId[], again: readonly MadeId[]): (string | undefined)[] {
  return once.map(({ noun, id }, at) => {
    if (id === again[at]?.id) return undefined;
    const { text, number } = namesAt(once, at, noun);
    return /^\d+$/.test(id + again[at]?.id) ? number : text;
  });
}

export const aliasesTo = (names: readonly (string | undefined)[], made: readonly MadeId[]): Alias[] =>
  made.flatMap(({ noun, id }, at) => (names[at] ? { noun, from: id, to: names[at] } : []));
