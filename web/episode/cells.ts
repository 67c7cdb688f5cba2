import type { Json } from "../../src/base/json.js";

type Side = Json | undefined;

export interface Cell {
  /** A column, or a place inside a column of JSON, such as `items[1].price`. */
  path: string;
  /** As JSON, and empty where that side has nothing. */
  texts: [string, string];
}

const partsOf = (value: Side) =>
  typeof value === "object" && value !== null ? new Map(Object.entries(value)) : undefined;

/** The innermost places at which two values differ. Lists of unequal length are shown whole: their items do not pair up. */
export function differingCells(left: Side, right: Side, path = ""): Cell[] {
  const texts: Cell["texts"] = [JSON.stringify(left) ?? "", JSON.stringify(right) ?? ""];
  if (texts[0] === texts[1]) return [];
  const [inLeft, inRight, isList] = [partsOf(left), partsOf(right), Array.isArray(left)];
  if (!inLeft || !inRight || isList !== Array.isArray(right) || (isList && inLeft.size !== inRight.size))
    return [{ path, texts }];
  return [...new Set([...inLeft.keys(), ...inRight.keys()])].flatMap((name) =>
    differingCells(inLeft.get(name), inRight.get(name), isList ? `${path}[${name}]` : path ? `${path}.${name}` : name),
  );
}
