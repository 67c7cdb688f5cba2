import { groupBy } from "../../base/collections.js";
import { plural } from "../../base/text.js";
import { type ComparisonWarning, ownWarnings, unlikeConditions } from "../compare/warnings.js";
import type { Entry } from "./entries.js";

function unlike(first: Entry, other: Entry): ComparisonWarning[] {
  const shared = new Set([...first.tallies.keys()].filter((id) => other.tallies.has(id)));
  const warnings = unlikeConditions(first, other, [first.name, other.name], shared);
  const [inFirst, inOther] = [first.tallies.size, other.tallies.size];
  if (shared.size === Math.max(inFirst, inOther)) return warnings;
  const text = `${first.name} graded ${plural(inFirst, "task")} and ${other.name} ${inOther}. They share ${shared.size || "none"}, so their scores are not of the same tasks.`;
  return [...warnings, { about: "tasks", text }];
}

/** Each run is held against the first of its domain. */
export function tableWarnings(entries: readonly Entry[], k: number): ComparisonWarning[] {
  return groupBy(entries, ({ domain }) => domain).flatMap((group) => {
    const [first, ...others] = group;
    const tooFew = group
      .filter(({ summary }) => summary.graded > 0 && summary.passHatK[k] === undefined)
      .map(({ name }) => ({ about: "incomplete" as const, text: `${name} has too few trials for pass^${k}.` }));
    return [
      ...others.flatMap((other) => unlike(first, other)),
      ...group.flatMap((entry) => ownWarnings(entry.name, entry)),
      ...tooFew,
    ].map(({ about, text }) => ({ about, text: `${first.domain}: ${text}` }));
  });
}
