import { closest, distance } from "fastest-levenshtein";

const LISTED = 12;

/** A fix for an unknown name: the likely intended one, or else what there is to choose from. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none to choose from.";
  const nearest = closest(name.slice(0, 200), known);
  const isTypo = distance(name.slice(0, 200).toLowerCase(), nearest.toLowerCase()) <= Math.min(3, name.length / 3);
  if (isTypo) return `Did you mean "${nearest}"?`;
  const more = known.length > LISTED ? ` and ${known.length - LISTED} more` : "";
  return `Choose from ${known.slice(0, LISTED).join(", ")}${more}.`;
}
