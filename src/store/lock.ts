import { existsSync, lstatSync, realpathSync, rmSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { codeOf, InputError } from "../base/errors.js";

const lockOf = (file: string): string => `${existsSync(file) ? realpathSync(file) : file}.tausim-lock`;

/** Whether a living process is playing the run. One that was killed leaves its lock's file, but not the lock. */
export function isBeingPlayed(file: string): boolean {
  const path = lockOf(file);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  let lock: Database.Database | undefined;
  try {
    lock = new Database(path, { readonly: true, timeout: 0 });
    lock.pragma("schema_version");
    return false;
  } catch (error) {
    return codeOf(error)?.startsWith("SQLITE_BUSY") ?? false;
  } finally {
    lock?.close();
  }
}

/**
 * Keeps a second process from playing the same run, and returns the release. The lock is SQLite's, on a file beside
 * the run, so the system frees it when its holder is killed.
 */
export function lockRun(file: string): () => void {
  const path = lockOf(file);
  const inUse = new InputError({
    file,
    problem: "another tausim process is writing this run",
    fix: "Wait for it to finish, or stop it.",
  });
  const identity = () => statSync(path, { throwIfNoEntry: false })?.ino;
  // Made first, so that it can be identified from before it is opened.
  new Database(path).close();
  const opened = identity();
  // Without a short wait, two processes that start together could both give up.
  const lock = new Database(path, { timeout: 100 });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    // The last holder may have removed the file between our opening and locking it.
    if (opened === undefined || opened !== identity()) throw inUse;
  } catch (error) {
    lock.close();
    throw codeOf(error)?.startsWith("SQLITE_BUSY") ? inUse : error;
  }
  return () => {
    // Windows cannot remove a file that is open.
    if (process.platform === "win32") lock.close();
    rmSync(path, { force: true });
    lock.close();
  };
}
