import { canonicalJson, isJsonObject, type JsonObject } from "../../../base/json.js";
import { oncePer } from "../../../base/once.js";
import type { Party } from "../../../env/message.js";
import type { ReplayedCall } from "../../../env/replay.js";
import type { StateRow } from "../../../env/rows.js";
import type { Tool } from "../../../env/tool.js";
import type { CallOutcome, World } from "../../../env/world.js";
import { valuesIn } from "../../../language/values.js";

/** A row that a call changed, added or removed. */
export interface RowChange {
  table: string;
  before: StateRow | undefined;
  after: StateRow | undefined;
  columns: string[];
}

/** What a successful call did and showed. */
export interface Fact {
  tool: Tool;
  party: Party;
  arguments: JsonObject;
  result: unknown;
  rows: RowChange[];
}

export const isDeed = ({ effect }: Tool): boolean => effect === "write" || effect === "handoff";

function changesIn(table: string, before: StateRow[], after: StateRow[]): RowChange[] {
  // Rows come in one order on both sides, so equal counts mean that they pair up.
  if (before.length === after.length) {
    return after.flatMap((row, at) => {
      const columns = Object.keys(row).filter((column) => row[column] !== before[at]?.[column]);
      return columns.length > 0 ? [{ table, before: before[at], after: row, columns }] : [];
    });
  }
  const only = (rows: StateRow[], others: StateRow[]) => {
    const known = new Set(others.map((row) => canonicalJson(row)));
    return rows.filter((row) => !known.has(canonicalJson(row)));
  };
  return [
    ...only(before, after).map((row) => ({ table, before: row, after: undefined, columns: Object.keys(row) })),
    ...only(after, before).map((row) => ({ table, before: undefined, after: row, columns: Object.keys(row) })),
  ];
}

// Trials that repeat a call share its outcome, and so what is worked out from it.
const known = new WeakMap<CallOutcome, Fact>();

export function factOf(world: World, { party, call, before, outcome }: ReplayedCall): Fact[] {
  if (!outcome.ok) return [];
  const kept = known.get(outcome);
  if (kept) return [kept];
  const [was, is] = before === outcome.state ? [] : world.show(before, outcome.state);
  const rows = [...(is ?? [])].flatMap(([table, after]) => changesIn(table, was?.get(table) ?? [], after));
  const fact = { tool: outcome.tool, party, arguments: call.arguments, result: outcome.result, rows };
  known.set(outcome, fact);
  return [fact];
}

const objectsInside = oncePer((whole: object) => {
  const objects: JsonObject[] = [];
  const visit = (part: unknown): void => {
    if (isJsonObject(part)) objects.push(part);
    if (typeof part === "object" && part !== null) Object.values(part).forEach(visit);
  };
  visit(whole);
  return objects;
});

/** Every object inside a value, itself included. */
export function objectsIn(value: unknown): readonly JsonObject[] {
  return typeof value === "object" && value !== null ? objectsInside(value) : [];
}

/** The identifiers in a value, as claims give them. */
export function idsIn(value: unknown): string[] {
  return valuesIn(value).flatMap((text) => text.toLowerCase().match(/[a-z\d]+(?:[_-][a-z\d]+)*/g) ?? []);
}

/** Every identifier that a call was given, returned or wrote beside. */
export const idsOf = oncePer(({ arguments: given, result, rows }: Fact) => new Set(idsIn([given, result, rows])));

/** The identifiers of what a write was done to. A bare list in its result only points to other records. */
export const idsWrittenBy = oncePer(({ arguments: given, result, rows }: Fact) => {
  const cells = objectsIn(result).flatMap((record) => Object.values(record).filter((cell) => typeof cell !== "object"));
  return new Set(idsIn([given, rows, cells.length > 0 ? cells : result]));
});

const keysOf = oncePer(({ result }: Fact) => {
  const firsts = objectsIn(result).map((record) => Object.values(record)[0]);
  return new Set(
    firsts.flatMap((first) => (typeof first === "string" && /\d|^[A-Z]+$/.test(first) ? idsIn(first).join() : [])),
  );
});

/** Whether a result holds a record that goes by this identifier. */
export const isKeyIn = (fact: Fact, id: string): boolean => keysOf(fact).has(id);

const shapeOf = (id: string) => id.replace(/\d/g, "0");

const kindsOf = oncePer(({ arguments: given, rows }: Fact) => {
  const codes = valuesIn(given).filter((value) => /^#?[A-Z\d]+$/.test(value) && /[A-Z]/.test(value));
  return {
    lengths: new Set(codes.map((code) => code.replace("#", "").length)),
    shapes: new Set(idsIn([given, rows]).map(shapeOf)),
  };
});

/** Whether an identifier is of a kind that the call's own arguments or rows have, so that it would show there. */
export function couldConcern(fact: Fact, id: string): boolean {
  const { lengths, shapes } = kindsOf(fact);
  return (lengths.has(id.length) && /[a-z]/.test(id)) || (/\d/.test(id) && shapes.has(shapeOf(id)));
}

/**
 * The identifiers in a message. Of those that no call knows, the first of each kind stands for the rest, so that there
 * are no more in a long message than in a short one.
 */
export function recordsIn(message: string, facts: readonly Fact[]): string[] {
  const kinds = new Set<string>();
  return [...new Set(idsIn(message))].filter((id) => {
    if (facts.some((fact) => idsOf(fact).has(id))) return true;
    const kind = facts.map((fact) => Number(couldConcern(fact, id))).join("");
    return !kinds.has(kind) && kinds.add(kind);
  });
}
