import { isJsonObject, type Json } from "../../base/json.js";
import { type NewId, pairIds } from "../row-diff.js";
import { partsOf, placesAt } from "./paths.js";
import { ID_FIELD, type Keyed } from "./snapshot.js";

/** One generated id in the place of another. `noun` is what they are ids of, such as "order". */
export interface Alias {
  noun: string;
  from: string;
  to: string;
}

export const reversed = (aliases: readonly Alias[]): Alias[] =>
  aliases.map(({ noun, from, to }) => ({ noun, from: to, to: from }));

/** A shorter id, or a plain number, could be anything else too, so it counts only under a field that says what it is. */
const isDistinctive = (id: string) => id.length >= 6 && !/^\d+$/.test(id);
const TOKEN = /[\p{L}\p{N}_-]+/gu;

const singular = (name = "") =>
  name
    .toLowerCase()
    .replace(/ies$/, "y")
    .replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, "");

/** What a field holds ids of: orders for `order_id`, and for `id` whatever its holder is a list of. */
export function nounOf(field: string, holder?: string): string {
  return singular(ID_FIELD.test(field) ? field.replace(/_?ids?$/i, "") || holder : field);
}

/** A call's own `id` has no holder, and is taken for any. */
function holdsIds(noun: string, [field = "", holder = noun]: readonly string[]): boolean {
  return ID_FIELD.test(field) ? nounOf(field, holder).endsWith(noun) : singular(field) === noun;
}

/** A copy with ids replaced wherever they stand: as values, as keys and inside text. */
export function renamed<T>(value: T, aliases: readonly Alias[], isSnapshot = false): T {
  if (aliases.length === 0) return value;
  const anywhere = new Map(aliases.filter(({ from }) => isDistinctive(from)).map(({ from, to }) => [from, to]));
  const inText = (text: string) => anywhere.get(text) ?? text.replace(TOKEN, (token) => anywhere.get(token) ?? token);
  const where = (id: string, fits: (noun: string) => boolean) =>
    aliases.find(({ noun, from }) => from === id && fits(noun))?.to;
  /** `fields` are the names above a value, innermost first. */
  const walk = (part: unknown, fields: readonly string[]): unknown => {
    if (Array.isArray(part)) return part.map((item) => walk(item, fields));
    if (isJsonObject(part)) {
      const isTable = isSnapshot && fields.length === 1 && part === (value as Keyed)[fields[0] ?? ""];
      return Object.fromEntries(
        Object.entries(part).map(([key, inner]) => [
          where(key, (noun) => noun === singular(fields[0])) ?? inText(key),
          walk(inner, isTable ? fields : [key, ...fields]),
        ]),
      );
    }
    if (typeof part !== "string" && typeof part !== "number") return part;
    const to = where(String(part), (noun) => holdsIds(noun, fields));
    return typeof part === "number" ? Number(to ?? part) : (to ?? inText(part));
  };
  return walk(value, []) as T;
}

interface Found {
  noun: string;
  id: string;
  record: Json;
}

/** The ids at a path, each with the record that it is the id of. */
function idsAt(rows: Keyed, path: string): Found[] {
  const parts = partsOf(path);
  const names = parts.filter((part) => part !== "*");
  const noun = nounOf(names.at(-1) ?? "", names.at(-2));
  return placesAt(rows, parts).flatMap(({ parent, key, value }): Found[] => {
    if (isJsonObject(value)) return [{ noun, id: key, record: value }];
    return typeof value === "string" || typeof value === "number" ? [{ noun, id: String(value), record: parent }] : [];
  });
}

function leavesOf(value: Json, field = ""): string[] {
  if (typeof value !== "object" || value === null) return [`${field}=${value}`];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, Array.isArray(value) ? field : key));
}

/** The new ids of one side, with the values of their own records and of the rows that refer to them. */
export function newIds(first: Keyed, side: Keyed, paths: readonly string[]): (NewId<string> & { noun: string })[] {
  const fresh = paths.flatMap((path) => {
    const old = new Set(idsAt(first, path).map(({ id }) => id));
    return idsAt(side, path).filter(({ id }) => !old.has(id));
  });
  return fresh.map(({ noun, id, record }) => {
    // The other new ids are blanked, since they differ from side to side. This one is marked.
    const marks = fresh.map((other) => ({ noun: other.noun, from: other.id, to: other.id === id ? "-1" : "0" }));
    const rows = Object.values(renamed(side, marks, true)).flatMap((table) => Object.values(table));
    const referring = rows.map((row) => leavesOf(row)).filter((leaves) => leaves.some((leaf) => leaf.endsWith("=-1")));
    return { noun, id, traits: [...leavesOf(renamed(record, marks)), ...referring.flat()] };
  });
}

/** For each id that is new in `actual`, the new id of `expected` whose records are most like its own. */
export function alignedIds(rows: Record<"first" | "expected" | "actual", Keyed>, paths: readonly string[]): Alias[] {
  const [expected, actual] = [newIds(rows.first, rows.expected, paths), newIds(rows.first, rows.actual, paths)];
  return [...new Set(actual.map(({ noun }) => noun))].flatMap((noun) => {
    const of = (ids: typeof actual) => ids.filter((id) => id.noun === noun);
    return [...pairIds(of(expected), of(actual))].flatMap(([from, to]) => (from === to ? [] : { noun, from, to }));
  });
}
