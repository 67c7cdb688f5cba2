import { closest, distance } from "fastest-levenshtein";
import { someOf } from "./text.js";

const LISTED = 12;

/** A fix for an unknown name: the likely intended one, or else what there is to choose from. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none to choose from.";
  const nearest = closest(name.slice(0, 200), known);
  const isTypo = distance(name.slice(0, 200).toLowerCase(), nearest.toLowerCase()) <= Math.min(3, name.length / 3);
  if (isTypo) return `Did you mean "${nearest}"?`;
  return `Choose from ${someOf(known, LISTED)}.`;
}
