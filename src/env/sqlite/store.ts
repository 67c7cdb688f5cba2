import type Database from "better-sqlite3";
import { type Cell, quote, quoteAll, type TableInfo } from "../tables.js";
import { References } from "./references.js";

/** The rows that differ from the seed, by table and rowid; null marks a deleted row. Never changed in place. */
export type Changeset = { readonly [table: string]: { readonly [rowid: string]: readonly Cell[] | null } };

export const NO_CHANGES: Changeset = {};

const SEQUENCES = "sqlite_sequence";

interface RowAccess {
  name: string;
  read: Database.Statement<[number], Cell[]>;
  remove: Database.Statement<[number]>;
  insert: Database.Statement<[number, readonly Cell[]]>;
  touched: Set<number>;
}

/**
 * One seed database, shared by every episode. A changeset is applied inside a transaction that is never committed,
 * and stays applied until another is needed. Rows keep their rowids, so they also keep their order.
 */
export class Store {
  private readonly access = new Map<string, RowAccess>();
  private readonly references: References;
  private readonly begin: Database.Statement;
  private readonly rollback: Database.Statement;
  private applied: Changeset | undefined;
  private recording = false;
  private dirty = false;

  constructor(
    private readonly sqlite: Database.Database,
    tables: readonly TableInfo[],
  ) {
    sqlite.pragma("foreign_keys = OFF");
    // Cascades may run through one table twice, and REPLACE fires delete triggers only with this on.
    sqlite.pragma("recursive_triggers = ON");
    sqlite.pragma("temp_store = MEMORY");
    this.begin = sqlite.prepare("BEGIN");
    this.rollback = sqlite.prepare("ROLLBACK");
    this.references = new References(sqlite, tables, () => this.recording);
    sqlite.function("tausim_touch", (table: string, rowid: number) => {
      if (!this.recording) return null;
      this.access.get(table)?.touched.add(rowid);
      this.dirty = true;
      return null;
    });
    for (const table of tables) this.track(table);
    // Last, so that a changeset's counters overwrite what re-inserting its rows did to them.
    if (tables.some((table) => table.autoIncrement)) this.prepareAccess(SEQUENCES, ["name", "seq"]);
  }

  /** Runs `work` on the seed with `changes` applied, and returns the changes after it. A throw leaves no trace. */
  transact<T>(changes: Changeset, work: () => T): { value: T; changes: Changeset } {
    this.apply(changes);
    this.recording = true;
    try {
      const value = work();
      if (!this.dirty) return { value, changes };
      const violation = this.references.takeViolation();
      if (violation) throw new Error(`FOREIGN KEY constraint failed: ${violation}`);
      this.applied = this.capture(changes);
      return { value, changes: this.applied };
    } catch (error) {
      if (this.dirty || !this.sqlite.inTransaction) this.discard();
      throw error;
    } finally {
      this.recording = false;
      this.dirty = false;
    }
  }

  seedRow(table: string, rowid: number): Cell[] | undefined {
    this.apply(NO_CHANGES);
    return this.access.get(table)?.read.get(rowid);
  }

  private apply(changes: Changeset): void {
    if (this.applied === changes) return;
    this.applied = undefined;
    if (this.sqlite.inTransaction) this.rollback.run();
    this.begin.run();
    for (const { name, remove, insert } of this.access.values()) {
      const rows = changes[name];
      if (!rows) continue;
      // Every old version goes before any new one comes, or two rows that swapped a unique value would collide.
      for (const rowid in rows) remove.run(Number(rowid));
      for (const rowid in rows) if (rows[rowid]) insert.run(Number(rowid), rows[rowid]);
    }
    this.applied = changes;
  }

  private capture(before: Changeset): Changeset {
    const after = { ...before };
    for (const { name, read, touched } of this.access.values()) {
      if (touched.size === 0) continue;
      const rows = { ...before[name] };
      for (const rowid of touched) rows[rowid] = read.get(rowid) ?? null;
      after[name] = rows;
      touched.clear();
    }
    return after;
  }

  private discard(): void {
    this.references.takeViolation();
    for (const { touched } of this.access.values()) touched.clear();
    this.applied = undefined;
  }

  private track({ name, columns, autoIncrement }: TableInfo): void {
    this.prepareAccess(
      name,
      columns.map((column) => column.name),
    );
    const touch = (table: string, rowid: string) => `SELECT tausim_touch('${table.replaceAll("'", "''")}', ${rowid});`;
    const bodies = {
      INSERT: touch(name, "new.rowid") + (autoIncrement ? touch(SEQUENCES, String(this.sequenceRowid(name))) : ""),
      UPDATE: touch(name, "old.rowid") + touch(name, "new.rowid"),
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
      read: this.sqlite.prepare<[number], Cell[]>(`SELECT ${list} FROM ${table} WHERE rowid = ?`).raw(),
      remove: this.sqlite.prepare(`DELETE FROM ${table} WHERE rowid = ?`),
      insert: this.sqlite.prepare(`INSERT INTO ${table} (rowid, ${list}) VALUES (?${", ?".repeat(columns.length)})`),
      touched: new Set(),
    });
  }
}
