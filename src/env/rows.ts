import type { Operation } from "fast-json-patch";
import { fingerprint, type Json, type JsonObject } from "../base/json.js";

export type Cell = string | number | null;
export type StateRow = Record<string, Cell>;

/** Rows by table name. */
export type Rows = Map<string, StateRow[]>;

/** A table of a world, before any set-up. */
export interface SeedTable {
  name: string;
  columns: string[];
  primaryKey: string[];
  rows(most?: number): StateRow[];
}

/** What a call did to one row of a world outside the process. A side is null where the row does not exist. */
export interface RowChange {
  table: string;
  key: string;
  before: Json;
  after: Json;
  /** The two sides again, with the numbers as text that the world tells apart and JavaScript does not, such as `2.0`. */
  spelt?: Pick<RowChange, "before" | "after">;
}

/** Combined with `^`, these make a digest of many rows that a write updates without reading the others. */
export const rowDigest = (table: string, key: string | number, row: unknown): bigint =>
  BigInt(`0x${fingerprint(JSON.stringify([table, key, row]))}`);

/** One row that differs. A side is null where the row does not exist. */
export interface RowDifference {
  table: string;
  key: string;
  expected: JsonObject | null;
  actual: JsonObject | null;
}

/** `graded` follows all that the domain declares, `strict` also compares what it leaves out, and `raw` follows none. */
export type Scope = "graded" | "strict" | "raw";

export interface StateDiff {
  /** From the expected rows to the actual ones, at /table/primary key/column. */
  patch: Operation[];
  rows: RowDifference[];
  /** For each of `rows`, the key that it really has in the actual state. A generated id is shown as the expected one. */
  actualKeys: string[];
}
