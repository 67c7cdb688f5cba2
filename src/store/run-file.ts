import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { draftOf } from "../base/draft.js";
import { InputError, messageOf } from "../base/errors.js";
import { refuseExisting } from "../base/refusals.js";
import { suggest } from "../base/suggest.js";
import type { Task } from "../env/task.js";
import type { EpisodeRecord, Status } from "../grade/verdict.js";
import { createTables, damaged, explainFileError, FORMAT_VERSION } from "./format.js";
import type { RunHeader } from "./header.js";
import { lockRun } from "./lock.js";
import { openChecked } from "./open.js";
import { type Outline, outlineOf } from "./outline.js";
import { type Checkpoint, type Increment, withIncrement } from "./progress.js";

/**
 * `play` adds episodes, and is for one process at a time. `label` may write labels while a run goes on. Both first
 * check the whole file for damage, which `label again` spares a caller that has done so already.
 */
export type FileAccess = "read" | "label" | "label again" | "play";

export function explained<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw explainFileError(path, error);
  }
}

/** Gives a finished file its name. */
export function moveIntoPlace(draft: string, path: string): void {
  // The log of a deleted run at this path would be read as this one's.
  for (const suffix of ["-wal", "-shm", "-journal"]) rmSync(path + suffix, { force: true });
  // On a full disk, the draft's own log could not be folded into it.
  if (existsSync(`${draft}-wal`)) renameSync(`${draft}-wal`, `${path}-wal`);
  renameSync(draft, path);
}

/** One run in one SQLite file: its header, its tasks, every episode and every label. Each write is atomic. */
export class RunFile {
  private readonly statements = new Map<string, Database.Statement>();

  private constructor(
    readonly path: string,
    private readonly sqlite: Database.Database,
    private readonly unlock?: () => void,
  ) {}

  /** Makes the file, whole or not at all, and opens it to play. It never overwrites. */
  static create(path: string, header: RunHeader, tasks: readonly Task[]): RunFile {
    return explained(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      return RunFile.locked(path, () => {
        refuseExisting(path, `Save to another path, or carry that run on with: tausim resume ${path}`);
        const inMemory = new RunFile(path, new Database(":memory:"));
        createTables(inMemory.sqlite);
        inMemory.setMeta("header", header);
        for (const task of tasks)
          inMemory.execute("INSERT INTO tasks (id, task) VALUES (?, ?)", task.id, JSON.stringify(task));
        const image = inMemory.sqlite.serialize();
        inMemory.close();
        const draft = draftOf(path);
        try {
          writeFileSync(draft.path, image, { flush: true });
          moveIntoPlace(draft.path, path);
        } finally {
          draft.discard();
        }
      });
    });
  }

  static open(path: string, access: FileAccess = "read"): RunFile {
    return explained(path, () => {
      const reader = openChecked(path, { thoroughly: access === "play" || access === "label" });
      if (access === "read") return new RunFile(path, reader);
      reader.close();
      return access === "play" ? RunFile.locked(path) : new RunFile(path, new Database(path));
    });
  }

  private static locked(path: string, prepare?: () => void): RunFile {
    const unlock = lockRun(path);
    try {
      prepare?.();
      const sqlite = new Database(path);
      sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
      return new RunFile(path, sqlite, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  header(): RunHeader {
    // Opening the file has made sure of it.
    return this.meta("header") as RunHeader;
  }

  /** For a run that this version is about to carry on. An earlier format becomes the present one in the same commit. */
  takeOver(header: RunHeader): void {
    this.atomically(() => {
      this.setMeta("header", header);
      this.sqlite.pragma(`user_version = ${FORMAT_VERSION}`);
    });
  }

  /** When the run was made. Unlike the header's date, a regraded file has that of its source. */
  origin(): string {
    return this.meta<string>("origin") ?? this.header().createdAt;
  }

  meta<T>(key: string): T | undefined {
    return this.one<T>("SELECT value FROM meta WHERE key = ?", key);
  }

  setMeta(key: string, value: unknown): void {
    this.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, JSON.stringify(value));
  }

  tasks(): Task[] {
    return [...this.each<Task>("SELECT task FROM tasks ORDER BY position")];
  }

  task(id: string): Task | undefined {
    return this.one<Task>("SELECT task FROM tasks WHERE id = ?", id);
  }

  taskIds(): string[] {
    return [...this.each<string>("SELECT json_quote(id) FROM tasks ORDER BY position")];
  }

  /** In task order, then by trial. Read one at a time, and the file cannot be written meanwhile. */
  outlines(): Iterable<Outline> {
    return this.each<Outline>("SELECT outline FROM episodes ORDER BY task, trial");
  }

  records(): Iterable<EpisodeRecord> {
    return this.each<EpisodeRecord>("SELECT record FROM episodes ORDER BY task, trial");
  }

  record(id: string): EpisodeRecord | undefined {
    return this.one<EpisodeRecord>("SELECT record FROM episodes WHERE id = ?", id);
  }

  /** The episode that a person means: by its id, or else a task's first trial by the task's id. */
  find(name: string): EpisodeRecord {
    const found =
      this.record(name) ??
      this.one<EpisodeRecord>(
        "SELECT record FROM episodes WHERE task = (SELECT position FROM tasks WHERE id = ?) ORDER BY trial",
        name,
      );
    if (found) return found;
    const ids = [...this.each<string>("SELECT json_quote(id) FROM episodes ORDER BY task, trial LIMIT 5000")];
    throw new InputError({ file: this.path, problem: `has no episode "${name}"`, fix: suggest(name, ids) });
  }

  /** Changes whenever the header or an episode does, but not with labels. An episode saved again takes a new rowid. */
  revision(): string {
    return JSON.stringify([this.header(), this.one("SELECT coalesce(max(rowid), 0) FROM episodes")]);
  }

  statusOf(id: string): Status | undefined {
    return this.one<Status>("SELECT json_quote(status) FROM episodes WHERE id = ?", id);
  }

  /** Stores an episode in place of any earlier version and of its checkpoints. */
  save(record: EpisodeRecord): void {
    const { id, taskId, trial, status } = record;
    const values = [id, taskId, trial, status, JSON.stringify(outlineOf(record)), JSON.stringify(record)];
    this.atomically(() => {
      this.execute(
        "INSERT OR REPLACE INTO episodes VALUES (?, (SELECT position FROM tasks WHERE id = ?), ?, ?, ?, ?)",
        ...values,
      );
      this.execute("DELETE FROM progress WHERE episode = ?", id);
    });
  }

  saveProgress(increments: readonly Increment[]): void {
    if (increments.length === 0) return;
    this.atomically(() => {
      for (const [from, part] of increments)
        this.execute("INSERT INTO progress VALUES (?, ?, ?)", part.id, from, JSON.stringify(part));
    });
  }

  /** An episode as of its last checkpoint. */
  progress(id: string): Checkpoint | undefined {
    const sql = "SELECT '[' || first_message || ',' || part || ']' FROM progress WHERE episode = ? ORDER BY rowid";
    return [...this.each<Increment>(sql, id)].reduce<Checkpoint | undefined>(withIncrement, undefined);
  }

  /** For a new file that is thrown away unless `work` finishes. With one commit and no log, all is written just once. */
  async fillAtOnce<T>(work: () => Promise<T>): Promise<T> {
    explained(this.path, () => this.sqlite.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE"));
    const result = await work();
    this.execute("COMMIT");
    return result;
  }

  /** Runs several writes as one commit. */
  atomically<T>(work: () => T): T {
    if (this.sqlite.inTransaction) return work();
    return explained(this.path, () => this.sqlite.transaction(work).immediate());
  }

  execute(sql: string, ...values: unknown[]): void {
    explained(this.path, () => this.statement(sql).run(values));
  }

  /** The first result of a query that selects one column of JSON. */
  one<T>(sql: string, ...values: unknown[]): T | undefined {
    return explained(this.path, () => {
      const text = this.statement(sql).pluck().get(values);
      return text === undefined ? undefined : this.parse<T>(text);
    });
  }

  /** Every result of a query that selects one column of JSON. */
  *each<T>(sql: string, ...values: unknown[]): Generator<T> {
    try {
      for (const text of this.statement(sql).pluck().iterate(values)) yield this.parse<T>(text);
    } catch (error) {
      throw explainFileError(this.path, error);
    }
  }

  close(): void {
    try {
      // Folds the log into the file, which can then be copied on its own. Only the second step needs every reader gone.
      if (this.unlock)
        this.sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 200; PRAGMA journal_mode = DELETE");
    } catch {
      // A reader has it open, or the disk is full. The log stays beside the file, and nothing is lost.
    }
    this.sqlite.close();
    this.unlock?.();
  }

  private parse<T>(text: unknown): T {
    try {
      return JSON.parse(String(text));
    } catch (error) {
      throw damaged(this.path, messageOf(error));
    }
  }

  private statement(sql: string): Database.Statement {
    const known = this.statements.get(sql);
    // A statement that is being iterated cannot start again.
    if (known && !known.busy) return known;
    const statement = this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

/** Opens a run file for the length of `use`. */
export async function withRunFile<T>(
  path: string,
  access: FileAccess,
  use: (file: RunFile) => T | Promise<T>,
): Promise<T> {
  const file = RunFile.open(path, access);
  try {
    return await use(file);
  } finally {
    file.close();
  }
}
