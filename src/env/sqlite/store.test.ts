import { eq, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { defineDomain } from "../domain.js";
import { type Db, defineTool, ToolError } from "../tool.js";
import { DomainBug } from "../world.js";
import { buildSeed } from "./seed.js";
import { SEED_STATE, type SqliteState, SqliteWorld } from "./world.js";

const teams = sqliteTable("teams", { id: text().primaryKey(), rank: integer().unique() });
const players = sqliteTable("players", {
  id: integer().primaryKey({ autoIncrement: true }),
  team: text().references(() => teams.id, { onDelete: "cascade", onUpdate: "cascade" }),
});
const notes = sqliteTable("notes", {
  id: text().primaryKey(),
  player: integer().references(() => players.id, { onDelete: "set null" }),
  team: text().references(() => teams.id),
});
const schema = { teams, players, notes };
const rows = {
  teams: [
    { id: "b", rank: 1 },
    { id: "a", rank: 2 },
  ],
  players: [{ team: "a" }, { team: "b" }, { team: "a" }],
  notes: [{ id: "a", player: 1, team: null }],
};

const input = z.strictObject({ edit: z.string(), a: z.string(), b: z.string(), n: z.number(), refuse: z.boolean() });
type Edit = z.output<typeof input>;

const EDITS: Record<string, (db: Db, edit: Edit) => unknown> = {
  addTeam: (db, { a, n }) => db.insert(teams).values({ id: a, rank: n }).run(),
  replaceTeam: (db, { a, n }) => db.run(sql`INSERT OR REPLACE INTO teams VALUES (${a}, ${n})`),
  dropTeam: (db, { a }) => db.delete(teams).where(eq(teams.id, a)).run(),
  renameTeam: (db, { a, b }) => db.update(teams).set({ id: b }).where(eq(teams.id, a)).run(),
  swapRanks(db) {
    db.run(sql`UPDATE teams SET rank = -rank`);
    db.run(sql`UPDATE teams SET rank = 6 + rank`);
  },
  addPlayer: (db, { a }) => db.insert(players).values({ team: a }).run(),
  movePlayer: (db, { a, n }) => db.update(players).set({ team: a }).where(eq(players.id, n)).run(),
  dropPlayer: (db, { n }) => db.delete(players).where(eq(players.id, n)).run(),
  addNote: (db, { a, b, n }) => db.insert(notes).values({ id: a, player: n, team: b }).run(),
  dropNote: (db, { a }) => db.delete(notes).where(eq(notes.id, a)).run(),
};

function applyEdit(db: Db, edit: Edit): void {
  EDITS[edit.edit]?.(db, edit);
  if (edit.refuse) throw new ToolError("Refused after writing.");
}

const contents = (db: Db) =>
  Object.keys(schema).map((table) => db.all(sql.raw(`SELECT rowid, * FROM ${table} ORDER BY rowid`)));

/** The same rows under SQLite's own foreign keys. */
function plainCopy() {
  const sqlite = buildSeed({});
  sqlite.exec(`
    PRAGMA foreign_keys = ON;
    CREATE TABLE teams (id TEXT PRIMARY KEY NOT NULL, rank INTEGER UNIQUE);
    CREATE TABLE players (id INTEGER PRIMARY KEY AUTOINCREMENT, team TEXT REFERENCES teams ON DELETE CASCADE ON UPDATE CASCADE);
    CREATE TABLE notes (id TEXT PRIMARY KEY NOT NULL, player INTEGER REFERENCES players ON DELETE SET NULL, team TEXT REFERENCES teams);`);
  const db = drizzle(sqlite);
  db.insert(teams).values(rows.teams).run();
  db.insert(players).values(rows.players).run();
  db.insert(notes).values(rows.notes).run();
  return db;
}

test("interleaved episodes on one seed behave like private copies of the database", () => {
  const tool = defineTool({
    name: "edit",
    description: "",
    effect: "write",
    input,
    run: (edit, { db }) => applyEdit(db, edit),
  });
  const world = new SqliteWorld(
    defineDomain({ name: "league", schema, tools: [tool], policy: "", tasks: [] }),
    buildSeed(schema, rows),
  );
  const name = fc.constantFrom("a", "b", "c", "d");
  const move = fc.record({
    episode: fc.integer({ min: 0, max: 2 }),
    stored: fc.boolean(),
    edit: fc.record({
      edit: fc.constantFrom(...Object.keys(EDITS)),
      a: name,
      b: name,
      n: fc.integer({ min: 1, max: 5 }),
      refuse: fc.integer({ min: 0, max: 5 }).map((n) => n === 0),
    }),
  });
  const succeeds = (work: () => unknown) => {
    try {
      return work() !== false;
    } catch (error) {
      if (error instanceof DomainBug || error instanceof ToolError || /constraint|Failed to run/.test(String(error)))
        return false;
      throw error;
    }
  };

  fc.assert(
    fc.property(fc.array(move, { minLength: 10, maxLength: 40 }), (moves) => {
      const episodes = [0, 1, 2].map(() => ({ state: SEED_STATE, copy: plainCopy() }));
      const history: [SqliteState, unknown][] = [];
      for (const { episode, stored, edit } of moves) {
        const current = episodes[episode]!;
        if (stored) current.state = JSON.parse(JSON.stringify(current.state));
        const here = succeeds(() => {
          const outcome = world.call(current.state, "agent", { name: "edit", arguments: { ...edit } });
          current.state = outcome.state;
          return outcome.ok;
        });
        expect(here).toBe(succeeds(() => current.copy.transaction(() => applyEdit(current.copy, edit))));
        expect(world.inspect(current.state, "test", ({ db }) => contents(db))).toEqual(contents(current.copy));
        if (episode === 0) history.push([current.state, contents(current.copy)]);
      }
      // As grading does, which brings the database forward by what was written since.
      for (const [state, rows] of history.filter((_, at) => at % 3 !== 1))
        expect(world.inspect(state, "test", ({ db }) => contents(db))).toEqual(rows);
    }),
    { seed: 20, numRuns: 100 },
  );
});
