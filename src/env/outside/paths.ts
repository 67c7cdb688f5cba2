import jsonPatch from "fast-json-patch";
import type { Json } from "../../base/json.js";

export const partsOf = (path: string): string[] => path.split("/").slice(1).map(jsonPatch.unescapePathComponent);

export interface Place {
  parent: Record<string, Json>;
  key: string;
  value: Json;
}

/** Every place in a value that a path leads to. */
export function placesAt(value: unknown, [part, ...rest]: readonly string[]): Place[] {
  if (typeof value !== "object" || value === null) return [];
  const parent = value as Record<string, Json>;
  return Object.entries(parent)
    .filter(([key]) => part === "*" || part === key)
    .flatMap(([key, inner]) => (rest.length > 0 ? placesAt(inner, rest) : { parent, key, value: inner }));
}
