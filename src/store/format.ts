import { closeSync, openSync, readSync, statSync } from "node:fs";
import type Database from "better-sqlite3";
import { codeOf, InputError, Interruption, isDiskFull, messageOf } from "../base/errors.js";

/** "TAUS", in the SQLite header. */
export const APPLICATION_ID = 0x54415553;
/** Format 1 has the same tables and reads as it is. docs/run-files.md says what its readers would misread in 2. */
export const FORMAT_VERSION = 2;

// `record` comes last, so that reading an outline never follows a transcript's overflow pages.
const TABLES = `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE tasks (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, task TEXT NOT NULL);
  CREATE TABLE episodes (
    id TEXT PRIMARY KEY, task INTEGER NOT NULL REFERENCES tasks, trial INTEGER NOT NULL, status TEXT NOT NULL,
    outline TEXT NOT NULL, record TEXT NOT NULL
  );
  CREATE INDEX episodes_in_order ON episodes (task, trial);
  CREATE TABLE progress (episode TEXT NOT NULL, first_message INTEGER NOT NULL, part TEXT NOT NULL);
  CREATE INDEX progress_of_episode ON progress (episode);
  CREATE TABLE labels (
    episode TEXT NOT NULL, source TEXT NOT NULL, annotator TEXT NOT NULL, label TEXT NOT NULL,
    PRIMARY KEY (episode, source, annotator)
  );`;

export function createTables(sqlite: Database.Database): void {
  sqlite.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION}; ${TABLES}`);
}

export const NOT_A_RUN =
  "Name a file that `tausim run` wrote. For τ²-bench's results, use `tausim regrade FILE --save-to RUN` first.";

/** Turns what SQLite or the disk reports about a run file into something a person can act on. */
export function explainFileError(file: string, error: unknown): unknown {
  const code = codeOf(error) ?? "";
  const cause = messageOf(error);
  if (code === "SQLITE_NOTADB")
    return new InputError({ file, problem: "is not a run file, or its start is damaged", fix: NOT_A_RUN });
  if (
    code.startsWith("SQLITE_CORRUPT") ||
    /^(no such (table|column)|unsupported file format|malformed JSON)/.test(cause)
  )
    return damaged(file, cause);
  if (isDiskFull(error)) {
    return new Interruption(`${file} could not be written (${cause}). The disk may be full: free some space.`);
  }
  if (code.startsWith("SQLITE_BUSY"))
    return new Interruption(`${file} is busy in another program. Close that, and try again.`);
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG)/.test(code)) {
    return new InputError({ file, problem: `cannot be used: ${cause}`, fix: "Check the path and its permissions." });
  }
  return error;
}

export function damaged(file: string, cause: string): InputError {
  const fix = "It was left as it is. Restore a copy, or salvage it with sqlite3's .recover command.";
  return new InputError({ file, problem: `the run file is damaged (${cause})`, fix });
}

export function startOf(path: string, length: number): Buffer {
  const start = Buffer.alloc(length);
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, start);
    return start;
  } finally {
    closeSync(descriptor);
  }
}

/** Whether a path holds a SQLite database, going by its first bytes. */
export function isSqliteFile(path: string): boolean {
  try {
    // Opening a pipe would wait for its other end.
    return statSync(path).isFile() && startOf(path, 16).toString("latin1") === "SQLite format 3\0";
  } catch {
    return false;
  }
}

/** Whether a path is meant as a run file, even one whose start is damaged. */
export const isMeantAsRun = (path: string): boolean => path.endsWith(".sqlite") || isSqliteFile(path);
