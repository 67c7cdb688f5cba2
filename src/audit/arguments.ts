import { isJsonObject, type Json } from "../base/json.js";
import { clip } from "../base/text.js";
import type { Action } from "../env/task.js";
import type { Tool } from "../env/tool.js";
import { toolSpec } from "../env/tool-spec.js";
import { describeCall } from "../grade/wording.js";

export type Scalar = string | number | boolean;
export type Path = readonly (string | number)[];

export interface Leaf {
  path: Path;
  /** The nearest property above it. */
  name: string;
  value: Scalar;
}

/** The parts of JSON Schema that the audit reads. */
export interface Shape {
  type?: string | string[];
  enum?: Scalar[];
  const?: Scalar;
  anyOf?: Shape[];
  oneOf?: Shape[];
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  minItems?: number;
  minimum?: number;
}

export function leavesOf(value: Json, path: Path = [], name = ""): Leaf[] {
  if (value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, at) => leavesOf(item, [...path, at], name));
  if (!isJsonObject(value)) return [{ path, name, value }];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key], key));
}

/** A copy with the part at `path` replaced, or without it. */
export function replaced(whole: Json, [key, ...rest]: Path, part: Json | undefined): Json {
  const changed = (item: Json): Json[] => {
    if (rest.length > 0) return [replaced(item, rest, part)];
    return part === undefined ? [] : [part];
  };
  if (Array.isArray(whole)) return whole.flatMap((item, at) => (at === key ? changed(item) : [item]));
  return Object.fromEntries(
    Object.entries(whole ?? {}).flatMap(([name, item]) =>
      (name === key ? changed(item) : [item]).map((kept) => [name, kept]),
    ),
  );
}

/** A union stands for its first member, or for all of them if they are constants. */
function plain(shape: Shape = {}): Shape {
  const members = (shape.anyOf ?? shape.oneOf)?.filter(({ type }) => type !== "null");
  const constants = (members ?? [shape]).flatMap((member) => member.const ?? []);
  if (constants.length > 0) return { enum: constants };
  return members ? plain(members[0]) : { ...shape, type: [shape.type ?? []].flat()[0] };
}

export function shapeAt(tool: Tool, path: Path = []): Shape {
  return path.reduce<Shape>(
    (shape, key) => plain(typeof key === "number" ? shape.items : shape.properties?.[key]),
    plain(toolSpec(tool).parameters as Shape),
  );
}

/** The smallest value of a shape, with `choose` supplying every scalar. */
export function filled(shape: Shape, choose: (name: string, shape: Shape) => Scalar, name = ""): Json {
  if (shape.type === "array") {
    return Array.from({ length: shape.minItems || 1 }, () => filled(plain(shape.items), choose, name));
  }
  if (shape.type !== "object") return choose(name, shape);
  return Object.fromEntries(
    (shape.required ?? []).map((key) => [key, filled(plain(shape.properties?.[key]), choose, key)]),
  );
}

/** "newItemIds" and "new_item_ids" are both new, item, id. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) =>
    word.toLowerCase().replace(/(?<=[^s])s$/, ""),
  );
}

const PROSE = new Set(["reason", "summary", "note", "comment", "message", "description", "text", "subject", "body"]);

/** Whether the caller words this value as they like. */
export function isFreeText({ name, value }: Leaf): boolean {
  return typeof value === "string" && (PROSE.has(wordsOf(name).at(-1) ?? "") || value.split(/\s+/).length > 5);
}

export const describeAction = (action: Action): string => clip(describeCall(action.tool, action.arguments), 200);
