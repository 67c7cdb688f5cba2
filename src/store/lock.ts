import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { codeOf, InputError } from "../base/errors.js";

/**
 * Keeps a second process from playing the same run, and returns the release. The lock is SQLite's, on a file beside
 * the run, so the system frees it when its holder is killed.
 */
export function lockRun(file: string): () => void {
  const path = `${existsSync(file) ? realpathSync(file) : file}.tausim-lock`;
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
