import { oncePer } from "../../base/once.js";
import { type Cell, rowDigest } from "../rows.js";

/** A row's cells, or null for one that was deleted. */
export type Version = readonly Cell[] | null;

/** Rows by table and rowid. Never changed in place. */
export type ChangedRows = { readonly [table: string]: { readonly [rowid: string]: Version } };

/** What one call did to a row. `was` is missing where the row was still as the seed has it. */
export interface RowWrite {
  table: string;
  rowid: number;
  was?: Version;
  is: Version;
}

function withWrites(rows: ChangedRows, writes: readonly RowWrite[]): ChangedRows {
  const tables: Record<string, Record<string, Version>> = {};
  for (const { table, rowid, is } of writes) {
    tables[table] ??= { ...rows[table] };
    tables[table][rowid] = is;
  }
  return { ...rows, ...tables };
}

/**
 * The rows that differ from the seed. A changeset holds one call's writes and points to the one before it, so a write
 * costs the same however many came earlier.
 */
export class Changeset {
  /** The changeset of rows that were stored as JSON. */
  static readonly of = oncePer((rows: ChangedRows) => {
    const writes = Object.entries(rows).flatMap(([table, versions]) =>
      Object.entries(versions).map(([rowid, is]) => ({ table, rowid: Number(rowid), is })),
    );
    return new Changeset(writes);
  });

  /** The same for the same rows, however they came about. */
  readonly digest: bigint;
  private readonly size: number;
  private whole: ChangedRows | undefined;

  constructor(
    readonly writes: readonly RowWrite[],
    readonly base?: Changeset,
  ) {
    let digest = base?.digest ?? 0n;
    for (const { table, rowid, was, is } of writes)
      digest ^= rowDigest(table, rowid, is) ^ (was === undefined ? 0n : rowDigest(table, rowid, was));
    this.digest = digest;
    this.size = (base?.size ?? 0) + writes.filter(({ was }) => was === undefined).length;
  }

  get rows(): ChangedRows {
    if (this.whole) return this.whole;
    const { from, writes } = this.backTo(({ whole }) => whole !== undefined);
    this.whole = withWrites(from?.whole ?? {}, writes);
    // Otherwise a long episode would hold a copy of its rows for each of its writes.
    if (from) from.whole = undefined;
    return this.whole;
  }

  /** What leads here from an earlier changeset, unless it is none or starting again would be less work. */
  since(earlier: Changeset): ChangedRows | undefined {
    const { from, writes } = this.backTo((changeset, steps) => changeset === earlier || steps > this.size);
    return from === earlier ? withWrites({}, writes) : undefined;
  }

  /** The nearest changeset that passes a test, and the writes since in their order. */
  private backTo(isFound: (changeset: Changeset, steps: number) => boolean) {
    const later: Changeset[] = [];
    let from: Changeset | undefined = this;
    for (; from && !isFound(from, later.length); from = from.base) later.push(from);
    return { from, writes: later.reverse().flatMap(({ writes }) => writes) };
  }
}

/** The rows of each changeset that may differ from the others'. For the two sides of one call, those that it wrote. */
export function differingRows(sides: readonly Changeset[]): ChangedRows[] {
  const [before, after] = sides;
  if (sides.length !== 2 || !after || after.base !== before) return sides.map(({ rows }) => rows);
  const undone = after.writes.flatMap(({ was, ...write }) => (was === undefined ? [] : { ...write, is: was }));
  return [withWrites({}, undone), withWrites({}, after.writes)];
}
