import { sql } from "drizzle-orm";
import { integer, numeric, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { loadDataset } from "../../../test/support/dataset.js";
import { call, calls, play, saying, shop, shopTask } from "../../../test/support/shop.js";
import type { JsonObject } from "../../base/json.js";
import { oracle } from "../../sim/participants/oracle.js";
import type { Action, SetupStep } from "../task.js";
import { defineTool, type Tool, ToolError } from "../tool.js";
import { DomainBug, outcomeText } from "../world.js";
import { SEED_STATE, type SqliteState } from "./world.js";

const items = sqliteTable("items", {
  id: integer().primaryKey(),
  name: text(),
  edits: integer().default(0),
  code: numeric(),
  mass: real(),
});
const totals = sqliteTable("totals", { id: integer().primaryKey(), count: integer() });

const sqlTool = (effect: Tool["effect"]) =>
  defineTool({
    name: effect,
    description: "Runs statements.",
    effect,
    input: z.strictObject({ statements: z.array(z.string()) }),
    run({ statements }, { db }) {
      for (const statement of statements) {
        if (statement === "refuse") throw new ToolError("Refused.");
        try {
          db.run(sql.raw(statement));
        } catch (error) {
          if (!statement.endsWith("-- may fail")) throw error;
        }
      }
    },
  });

/** A world whose seed function runs these statements, and whose tools run any. */
async function worldOf(seed: string[] = [], setup: SetupStep[] = []) {
  const rows = ["INSERT INTO items (id, name) VALUES (1, 'pen'), (2, 'ink')", "INSERT INTO totals VALUES (1, 0)"];
  const { world } = await loadDataset({
    domain: shop(
      { setup },
      {
        schema: { items, totals },
        tools: [sqlTool("write"), sqlTool("read")],
        seed: (db) => [...rows, ...seed].map((statement) => db.run(sql.raw(statement))),
      },
    ),
  });
  const using =
    (name: string) =>
    (state: SqliteState, ...statements: string[]) =>
      world.call(state, "agent", { name, arguments: { statements } }).state;
  const query = (state: SqliteState, text: string) =>
    world.inspect(state, "test", ({ db }) => db.values(sql.raw(text)).flat());
  // A stored copy is always applied afresh.
  const stored = (state: SqliteState, text: string) => query(JSON.parse(JSON.stringify(state)), text);
  return { world, write: using("write"), read: using("read"), query, stored };
}

describe("integers past 2^53", () => {
  const ODD = "9007199254740993";
  const places = [
    ["id", `INSERT INTO items (id) VALUES (${ODD})`],
    ["id", `UPDATE items SET id = -${ODD} WHERE id = 1`],
    ["edits", `UPDATE items SET edits = ${ODD} WHERE id = 2`],
    ["code", `UPDATE items SET code = '${ODD}'`],
  ];

  test.each(places)("are refused in a seed function's %s", async (column, statement) => {
    await expect(worldOf([statement])).rejects.toThrow(new RegExp(`items.${column} holds -?${ODD}.*\n.*text`));
  });

  test.each(places)("are a bug in a tool that writes them to %s, and leave no trace", async (column, statement) => {
    const { write, query } = await worldOf();
    expect(() => write(SEED_STATE, statement)).toThrow(new RegExp(`bug in tool write: items.${column} holds -?${ODD}`));
    expect(query(SEED_STATE, "SELECT id, edits, code FROM items")).toEqual([1, 0, null, 2, 0, null]);
  });

  test.each<JsonObject>([{ id: Number(ODD) }, { id: 1, edits: -Number(ODD) }])(
    "are refused in a set-up step: %j",
    async (put) => {
      await expect(worldOf([], [{ table: "items", put }])).rejects.toThrow(/setup.*is past 2\^53/);
    },
  );

  test("are kept where JavaScript holds them exactly, so that an agent's huge argument is no bug", async () => {
    const { world, write, stored } = await worldOf([`INSERT INTO items (id, mass) VALUES (1 << 60, ${ODD})`]);
    const state = write(SEED_STATE, "UPDATE items SET edits = 1e18 WHERE id = 1 << 60");
    expect(stored(state, "SELECT id, edits FROM items WHERE id > 2")).toEqual([2 ** 60, 1e18]);
    expect(world.show(SEED_STATE, state).map((rows) => rows.get("items")?.[0]?.edits)).toEqual([0, 1e18]);
  });
});

describe("a seed function's trigger", () => {
  const COUNT = "BEGIN UPDATE totals SET count = count + 1; END";

  test.each([
    `CREATE TRIGGER t AFTER INSERT ON items ${COUNT}`,
    `CREATE TRIGGER t BEFORE INSERT ON Items FOR EACH ROW ${COUNT}`,
    `create trigger "when" /* begin select */ after insert on [items] when new.name = 'begin update' or 1 -- when\n${COUNT}`,
    "CREATE TRIGGER t AFTER INSERT ON items BEGIN UPDATE totals SET count = CASE WHEN 1 THEN count + 1 END; END",
    `CREATE TRIGGER t AFTER DELETE ON items ${COUNT}`,
  ])("fires once, for the tool's own write: %s", async (trigger) => {
    // The row of `totals` is applied after those of `items`, and would hide a second firing.
    const log = [
      "CREATE TABLE log (count)",
      "CREATE TRIGGER l AFTER UPDATE ON totals BEGIN INSERT INTO log VALUES (new.count); END",
    ];
    const { write, query, stored } = await worldOf([trigger, ...log]);
    const state = write(SEED_STATE, "INSERT INTO items (id) VALUES (3)", "DELETE FROM items WHERE id = 1");
    expect(query(state, "SELECT count FROM totals")).toEqual([1]);
    expect(stored(state, "SELECT count FROM totals UNION ALL SELECT count FROM log")).toEqual([1, 1]);
    expect(stored(write(SEED_STATE, "UPDATE items SET name = 'nib'"), "SELECT count FROM totals")).toEqual([0]);
  });

  test("that forbids deleting does not stop an update from being applied", async () => {
    const { write, stored } = await worldOf([
      "CREATE TRIGGER t BEFORE DELETE ON items BEGIN SELECT RAISE(ABORT, 'kept'); END",
    ]);
    expect(stored(write(SEED_STATE, "UPDATE items SET name = 'nib'"), "SELECT name FROM items")).toEqual([
      "nib",
      "nib",
    ]);
    expect(() => write(SEED_STATE, "DELETE FROM items")).toThrow(DomainBug);
  });

  test("that updates its own row does not set itself off, even after it has failed", async () => {
    const { write, stored } = await worldOf([
      `CREATE TRIGGER t AFTER UPDATE ON items BEGIN
         SELECT RAISE(ABORT, 'no') WHERE new.name = 'bad'; UPDATE items SET edits = edits + 1 WHERE id = new.id; END`,
    ]);
    const rename = (name: string) => `UPDATE items SET name = '${name}' WHERE id = 1`;
    const state = write(SEED_STATE, `${rename("bad")} -- may fail`, rename("nib"), "UPDATE items SET mass = 1");
    expect(stored(state, "SELECT edits FROM items")).toEqual([2, 1]);
  });

  test("on a view writes through to the tables, and the view shows each episode its own rows", async () => {
    const { write, stored } = await worldOf([
      "CREATE VIEW names AS SELECT name FROM items",
      "CREATE TRIGGER v INSTEAD OF INSERT ON names BEGIN INSERT INTO items (name) VALUES (new.name); END",
      "CREATE TRIGGER t AFTER INSERT ON items BEGIN INSERT INTO totals (count) VALUES (new.id); END",
    ]);
    const state = write(SEED_STATE, "INSERT INTO names VALUES ('nib')");
    const all = "SELECT name FROM names UNION ALL SELECT count FROM totals";
    expect(stored(state, all)).toEqual(["pen", "ink", "nib", 0, 3]);
    expect(stored(SEED_STATE, all)).toEqual(["pen", "ink", 0]);
  });

  test("that rolls back cannot let a tool write to the seed", async () => {
    const { write, query } = await worldOf([
      "CREATE TRIGGER t BEFORE DELETE ON items BEGIN SELECT RAISE(ROLLBACK, 'kept'); END",
    ]);
    for (const more of [[], ["UPDATE totals SET count = 5"]]) {
      expect(() => write(SEED_STATE, "DELETE FROM items -- may fail", ...more)).toThrow(DomainBug);
    }
    expect(query(SEED_STATE, "SELECT count FROM totals")).toEqual([0]);
  });
});

describe("outside the schema", () => {
  const ADD = "INSERT INTO notes (body) VALUES ('new')";
  const NOTES = "SELECT body FROM notes";
  const seeded = (create: string) => worldOf([create, "INSERT INTO notes (body) VALUES ('old')"]);
  const ordinary = [
    "CREATE TABLE notes (body)",
    "CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, body, size AS (length(body)))",
  ];
  const special = [
    "CREATE VIRTUAL TABLE notes USING fts5(body)",
    "CREATE TABLE notes (body PRIMARY KEY) WITHOUT ROWID",
  ];

  test.each(ordinary)("each episode has its own rows: %s", async (create) => {
    const { write, query, stored } = await seeded(create);
    const state = write(SEED_STATE, ADD);
    expect(query(SEED_STATE, NOTES)).toEqual(["old"]);
    expect(stored(write(state, ADD), NOTES)).toEqual(["old", "new", "new"]);
  });

  test("each episode has its own values in a column that the seed function added", async () => {
    const { write, stored } = await worldOf(["ALTER TABLE items ADD shelf", "UPDATE items SET shelf = id"]);
    expect(stored(write(SEED_STATE, "UPDATE items SET name = 'nib'"), "SELECT shelf FROM items")).toEqual([1, 2]);
  });

  test.each(special)("a table that changesets cannot hold is read, and writing it is a bug: %s", async (create) => {
    const { write, query, stored } = await seeded(create);
    expect(() => write(SEED_STATE, "UPDATE items SET name = 'nib'", ADD)).toThrow(/bug in tool write: .*"notes"/);
    expect(query(SEED_STATE, NOTES)).toEqual(["old"]);
    expect(stored(write(SEED_STATE, "DELETE FROM items WHERE id = 1", NOTES), "SELECT id FROM items")).toEqual([2]);
  });

  test.each([...ordinary, ...special])("a read or a refused call leaves nothing: %s", async (create) => {
    const { write, read, query } = await seeded(create);
    expect(read(SEED_STATE, ADD)).toBe(SEED_STATE);
    expect(query(SEED_STATE, NOTES)).toEqual(["old"]);
    expect(write(SEED_STATE, ADD, "refuse")).toBe(SEED_STATE);
    expect(query(SEED_STATE, NOTES)).toEqual(["old"]);
  });

  test.each([...ordinary, ...special, "CREATE TEMP TABLE notes (body)"])(
    "a table that a tool creates lasts for that call: %s",
    async (create) => {
      const { write, read, query, stored } = await worldOf();
      expect(() => write(SEED_STATE, create, ADD)).toThrow(/bug in tool write: .*"notes"/);
      expect(read(SEED_STATE, create, ADD)).toBe(SEED_STATE);
      expect(write(SEED_STATE, create, "refuse")).toBe(SEED_STATE);
      expect(query(SEED_STATE, "SELECT name FROM pragma_table_list WHERE name = 'notes'")).toEqual([]);
      const state = write(SEED_STATE, create, ADD, `UPDATE items SET name = (${NOTES})`, "DROP TABLE notes");
      expect(stored(state, "SELECT name FROM items")).toEqual(["new", "new"]);
    },
  );

  test.each([
    ["INSERT INTO notes VALUES (x'00')", "notes.body holds a blob"],
    ["ALTER TABLE items ADD shelf", '"items"'],
    ["DROP TABLE notes", '"notes"'],
  ])("%s is a bug", async (statement, named) => {
    const { write } = await seeded("CREATE TABLE notes (body)");
    expect(() => write(SEED_STATE, statement)).toThrow(named);
  });
});

describe.each(["read", "none", "handoff"] as const)("a tool of effect %s that takes an id", (effect) => {
  const quote = defineTool({
    name: "quote",
    description: "Quotes.",
    effect,
    input: z.strictObject({}),
    run: (_, { nextId }) => `Q${nextId()}`,
  });
  const actions: Action[] = [
    { tool: "quote", arguments: {} },
    { tool: "place", arguments: { items: ["pen"] } },
  ];

  test("uses none up, so the oracle passes, and so does an agent that calls it more often", async () => {
    const prepared = await shopTask({ actions }, { tools: [...shop().tools, quote] });
    const outcome = prepared.dataset.world.call(SEED_STATE, "agent", { name: "quote", arguments: {} });
    expect(outcomeText(outcome)).toBe("Q1");
    expect(outcome.state).toBe(SEED_STATE);
    expect((await play(prepared, oracle(prepared, "agent"), oracle(prepared, "user"))).status).toBe("passed");
    const curious = saying(calls(call("quote"), call("quote"), call("place", { items: ["pen"] })), "Done.");
    expect((await play(prepared, curious)).status).toBe("passed");
  });
});
