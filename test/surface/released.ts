import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { cli, scratch } from "../support/cli.js";

const FIXTURES = fileURLToPath(new URL("../fixtures/released", import.meta.url));

/** The released domain, with the tasks that the labelled run, the baseline and the cache were made on. */
export const SCENARIOS = "--domain broadband --tasks inputs/scenarios.yaml";

/** Call at the top of a test file. Gives the built CLI, working in its own copy of the released files. */
export function releasedFiles() {
  const path = scratch();
  const cwd = path("");
  cpSync(FIXTURES, cwd, { recursive: true });
  const tausim = (command: string) => cli(command.split(" "), { cwd });
  return {
    cwd,
    path,
    tausim,
    /** The one JSON value that a command prints, once it has exited with `status`. */
    async json(command: string, status = 0) {
      const finished = await tausim(`${command} --json`);
      expect(finished.status, finished.stderr).toBe(status);
      return JSON.parse(finished.stdout);
    },
    /** What the release stored, read without tausim. Call it before anything writes to the file. */
    stored(run: string, table: "episodes" | "tasks") {
      const db = new Database(path(run), { readonly: true });
      const column = table === "episodes" ? "record" : "task";
      const rows = db.prepare<[], string>(`SELECT ${column} FROM ${table}`).pluck().all();
      db.close();
      return rows.map((row) => JSON.parse(row));
    },
  };
}

export const jsonLines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
