import type Database from "better-sqlite3";
import type { Cell } from "../rows.js";
import { quote, quoteAll, type TableInfo } from "../tables.js";
import { Changeset, type RowWrite, type Version } from "./changeset.js";
import { roundedIntegers } from "./integers.js";
import { type KeptTable, Outside, sortTables } from "./outside.js";
import { References } from "./references.js";
import { SeedTriggers } from "./triggers.js";

export const NO_CHANGES = Changeset.of({});

const SEQUENCES = "sqlite_sequence";
const ENDED = "a statement ended the transaction that tools run in. Use ABORT where it has ROLLBACK.";

const isPlain = (cell: unknown): boolean =>
  typeof cell === "number" ? Math.abs(cell) <= Number.MAX_SAFE_INTEGER : typeof cell === "string" || cell === null;

interface RowAccess {
  name: string;
  columns: string[];
  read: Database.Statement<[number], Cell[]>;
  remove: Database.Statement<[number]>;
  insert: Database.Statement<[number, readonly Cell[]]>;
  touched: Set<number>;
  /** The rows of the changeset that is applied. */
  held: Map<number, Version>;
}

/**
 * One seed database, shared by every episode. A changeset is applied inside a transaction that is never committed,
 * and stays applied until another is needed. Rows keep their rowids, so they also keep their order.
 */
export class Store {
  readonly triggers: SeedTriggers;
  private readonly access = new Map<string, RowAccess>();
  private readonly references: References;
  private readonly outside: Outside;
  private readonly begin: Database.Statement;
  private readonly rollback: Database.Statement;
  private applied: Changeset | undefined;
  private recording = false;
  private dirty = false;
  private written = 0;

  constructor(
    private readonly sqlite: Database.Database,
    private readonly tables: readonly TableInfo[],
  ) {
    sqlite.pragma("foreign_keys = OFF");
    // Cascades may run through one table twice, and REPLACE fires delete triggers only with this on.
    sqlite.pragma("recursive_triggers = ON");
    sqlite.pragma("temp_store = MEMORY");
    this.begin = sqlite.prepare("BEGIN");
    this.rollback = sqlite.prepare("ROLLBACK");
    this.references = new References(sqlite, tables, () => this.recording);
    sqlite.function("tausim_touch", (table: string, rowid: number, written: number) => {
      if (!this.recording) return null;
      if (!sqlite.inTransaction) throw new Error(ENDED);
      this.written += written;
      this.access.get(table)?.touched.add(rowid);
      this.dirty = true;
      return null;
    });
    const { kept, fixed } = sortTables(sqlite, tables);
    this.triggers = new SeedTriggers(
      sqlite,
      kept.map(({ name }) => name),
    );
    for (const table of kept) this.track(table);
    // Last, so that a changeset's counters overwrite what re-inserting its rows did to them.
    if (kept.some((table) => table.autoIncrement)) this.prepareAccess(SEQUENCES, ["name", "seq"]);
    this.outside = new Outside(sqlite, fixed);
  }

  /** Runs `work` on the seed with `changes` applied, and returns the changes after it. A throw leaves no trace. */
  transact<T>(changes: Changeset, work: () => T): { value: T; changes: Changeset } {
    return this.record(changes, () => {
      const value = work();
      if (!this.sqlite.inTransaction) throw new Error(ENDED);
      const strayed = this.outside.mayHaveChanged(this.written);
      const lost = strayed && this.outside.changed();
      if (lost) {
        throw new Error(
          `it created, redefined or wrote to "${lost}" in a way that an episode cannot keep. Keep such rows in an ordinary table of the schema, and drop a scratch table before returning.`,
        );
      }
      const after = this.dirty ? this.capture(changes) : changes;
      return [{ value, changes: after }, strayed ? undefined : after];
    });
  }

  /** Runs `work` likewise and drops whatever it writes. `wrote` says whether that was in the schema's tables. */
  read<T>(changes: Changeset, work: () => T): { value: T; wrote: boolean } {
    return this.record(changes, () => {
      const value = work();
      const wrote = this.dirty && this.tables.some(({ name }) => this.access.get(name)?.touched.size);
      return [{ value, wrote }, this.isUntouched() ? changes : undefined];
    });
  }

  seedRow(table: string, rowid: number): Cell[] | undefined {
    const access = this.access.get(table);
    if (!this.applied || access?.held.has(rowid)) this.apply(NO_CHANGES);
    return access?.read.get(rowid);
  }

  /** `work` returns its result, and the changeset that the database then holds, if it holds one. */
  private record<T>(changes: Changeset, work: () => [T, Changeset | undefined]): T {
    this.apply(changes);
    this.outside.beginCall();
    this.recording = true;
    try {
      const [result, applied] = work();
      if (applied) this.applied = applied;
      else this.discard();
      return result;
    } catch (error) {
      if (!this.isUntouched()) this.discard();
      throw error;
    } finally {
      this.recording = false;
      this.dirty = false;
      this.written = 0;
    }
  }

  private isUntouched(): boolean {
    return !this.dirty && this.sqlite.inTransaction && !this.outside.mayHaveChanged(0);
  }

  private apply(changes: Changeset): void {
    if (this.applied === changes) return;
    const further = this.applied && changes.since(this.applied);
    this.applied = undefined;
    if (!further) {
      if (this.sqlite.inTransaction) this.rollback.run();
      this.begin.run();
    }
    const tables = further ?? changes.rows;
    for (const { name, remove, insert, held } of this.access.values()) {
      if (!further && held.size > 0) held.clear();
      const rows = tables[name];
      if (!rows) continue;
      // Every old version goes before any new one comes, or two rows that swapped a unique value would collide.
      for (const rowid in rows) remove.run(Number(rowid));
      for (const [rowid, row] of Object.entries(rows)) {
        if (row) insert.run(Number(rowid), row);
        held.set(Number(rowid), row);
      }
    }
    this.applied = changes;
  }

  private capture(before: Changeset): Changeset {
    const violation = this.references.takeViolation();
    if (violation) throw new Error(`FOREIGN KEY constraint failed: ${violation}`);
    const writes: RowWrite[] = [];
    for (const access of this.access.values()) {
      const { name: table, touched, held } = access;
      for (const rowid of touched) {
        const is = this.rowAt(access, rowid);
        writes.push({ table, rowid, was: held.get(rowid), is });
        held.set(rowid, is);
      }
      if (touched.size > 0) touched.clear();
    }
    return new Changeset(writes, before);
  }

  /** A row as a changeset holds it, which must be as the database does. */
  private rowAt({ name, columns, read }: RowAccess, rowid: number): Cell[] | null {
    const found = read.get(rowid) ?? null;
    const cells = found ?? [];
    if (isPlain(rowid) && cells.every(isPlain)) return found;
    const where = isPlain(rowid) ? `rowid = ${rowid}` : undefined;
    const [rounded] = roundedIntegers(this.sqlite, name, [...columns, "rowid"], where);
    if (rounded) throw new Error(`${rounded.problem}. ${rounded.fix}`);
    const blob = cells.findIndex(Buffer.isBuffer);
    if (blob >= 0) throw new Error(`${name}.${columns[blob]} holds a blob, which cannot be saved. Store it as text.`);
    return found;
  }

  private discard(): void {
    this.references.takeViolation();
    for (const { touched } of this.access.values()) touched.clear();
    this.applied = undefined;
  }

  private track({ name, columns, autoIncrement }: KeptTable): void {
    this.prepareAccess(name, columns);
    const touch = (table: string, rowid: string, written = 0) =>
      `SELECT tausim_touch('${table.replaceAll("'", "''")}', ${rowid}, ${written});`;
    const bodies = {
      INSERT: touch(name, "new.rowid", 1) + (autoIncrement ? touch(SEQUENCES, String(this.sequenceRowid(name))) : ""),
      UPDATE: touch(name, "old.rowid") + touch(name, "new.rowid", 1),
      DELETE: touch(name, "old.rowid"),
    };
    for (const [event, body] of Object.entries(bodies)) {
      this.sqlite.exec(
        `CREATE TEMP TRIGGER ${quote(`${name}:${event}`)} AFTER ${event} ON ${quote(name)} BEGIN ${body} END`,
      );
    }
  }

  private sequenceRowid(table: string): unknown {
    const existing = this.sqlite.prepare(`SELECT rowid FROM ${SEQUENCES} WHERE name = ?`).pluck().get(table);
    return existing ?? this.sqlite.prepare(`INSERT INTO ${SEQUENCES} VALUES (?, 0)`).run(table).lastInsertRowid;
  }

  private prepareAccess(name: string, columns: string[]): void {
    const table = quote(name);
    const list = quoteAll(columns);
    this.access.set(name, {
      name,
      columns,
      read: this.sqlite.prepare<[number], Cell[]>(`SELECT ${list} FROM ${table} WHERE rowid = ?`).raw(),
      remove: this.sqlite.prepare(`DELETE FROM ${table} WHERE rowid = ?`),
      insert: this.sqlite.prepare(`INSERT INTO ${table} (rowid, ${list}) VALUES (?${", ?".repeat(columns.length)})`),
      touched: new Set(),
      held: new Map(),
    });
  }
}
