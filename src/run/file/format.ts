import { closeSync, openSync, readSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { codeOf, InputError, Interruption, messageOf } from "../../base/errors.js";

/** "TAUS", in the SQLite header. */
const APPLICATION_ID = 0x54415553;
const FORMAT_VERSION = 1;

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

const NOT_A_RUN =
  "Name a file that `tausim run` wrote. For τ²-bench's results, use `tausim regrade FILE --save-to RUN` first.";

/** Turns what SQLite or the disk reports about a run file into something a person can act on. */
export function explainFileError(file: string, error: unknown): unknown {
  const code = codeOf(error) ?? "";
  const cause = messageOf(error);
  if (code === "SQLITE_NOTADB")
    return new InputError({ file, problem: "is not a run file, or its start is damaged", fix: NOT_A_RUN });
  if (code.startsWith("SQLITE_CORRUPT") || error instanceof SyntaxError) return damaged(file, cause);
  if (/^(SQLITE_FULL|SQLITE_IOERR|ENOSPC|EDQUOT|EFBIG)/.test(code)) {
    return new Interruption(`${file} could not be written (${cause}). The disk may be full: free some space.`);
  }
  if (code.startsWith("SQLITE_BUSY"))
    return new Interruption(`${file} is busy in another program. Close that, and try again.`);
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG)/.test(code)) {
    return new InputError({ file, problem: `cannot be used: ${cause}`, fix: "Check the path and its permissions." });
  }
  return error;
}

function damaged(file: string, cause: string): InputError {
  const fix = "It was left as it is. Restore a copy, or salvage it with sqlite3's .recover command.";
  return new InputError({ file, problem: `the run file is damaged (${cause})`, fix });
}

/** Whether a path holds a SQLite database, going by its first bytes. */
export function isSqliteFile(path: string): boolean {
  const start = Buffer.alloc(16);
  try {
    // Opening a pipe would wait for its other end.
    if (!statSync(path).isFile()) return false;
    const descriptor = openSync(path, "r");
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    return false;
  }
  return start.toString("latin1") === "SQLite format 3\0";
}

/** Opens a run file for reading, or says why it is not one that this version can use. */
export function openChecked(file: string, { thoroughly = false } = {}): Database.Database {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new InputError({ file, problem: stats ? "is a folder, not a run file" : "no such run file", fix: NOT_A_RUN });
  const sqlite = new Database(file, { readonly: true });
  try {
    const read = (pragma: string) => sqlite.pragma(pragma, { simple: true });
    if (read("application_id") !== APPLICATION_ID) {
      throw new InputError({
        file,
        problem: stats.size === 0 ? "is empty, not a run file" : "is not a run file",
        fix: NOT_A_RUN,
      });
    }
    const version = Number(read("user_version"));
    if (version > FORMAT_VERSION) {
      const problem = `has format ${version}, which is newer than the ${FORMAT_VERSION} that this tausim reads`;
      throw new InputError({ file, problem, fix: "Upgrade tausim to open it." });
    }
    const health = thoroughly ? String(read("quick_check(1)")) : "ok";
    if (health !== "ok") throw damaged(file, health.replace(/^\*.*\n/, ""));
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}
