import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { expect, it } from "vitest";
import { z } from "zod";
import { fileWith } from "../../test/support/folders.js";
import { defineTool } from "../env/tool.js";
import { perform } from "../env/world.js";
import { loadDataset } from "./dataset.js";

const cards = sqliteTable("cards", { id: text().primaryKey(), seen: integer({ mode: "timestamp" }) });
const look = defineTool({
  name: "look",
  description: "List the cards.",
  effect: "read",
  input: z.strictObject({ id: z.string().optional(), count: z.number().optional(), cardNo: z.number().optional() }),
  run: (_, { db }) => db.select().from(cards).all(),
});

const load = (task: string, format = "yaml") =>
  loadDataset({
    domain: { name: "bank", schema: { cards }, tools: [look], policy: "", tasks: fileWith(`t.${format}`, task) },
  });

const ID = "12345678901234567891";

it.each(["json", "yaml"])("keeps every digit of a long id in %s", async (format) => {
  const task = `{"id": ${ID}, "script": {"lines": ["Hi"], "facts": {"card": ${ID}}},
    "actions": [{"tool": "look", "arguments": {"id": ${ID}}}], "outputs": [{"type": "id", "value": ${ID}}]}`;
  expect((await load(task, format)).tasks).toMatchObject([
    { id: ID, script: { facts: { card: ID } }, actions: [{ arguments: { id: ID } }], outputs: [{ value: ID }] },
  ]);
});

it.each([
  [`"actions": [{"tool": "look", "arguments": {"count": ${ID}}}]`, /count: expected a number.*\n.*would lose digits/],
  ['"actions": [{"tool": "look", "arguments": {"cardNo": 1.23457E+17}}]', /cardNo: .*past 2\^53/],
  ['"script": {"lines": ["Hi"], "facts": {"ticket": 1.23457E+17}}', /ticket: expected text.*\n.*quotes/],
  ['"outputs": [{"type": "number", "value": 1.23457E+17}]', /value: .*past 2\^53/],
  ['"setup": [{"table": "cards", "put": {"id": "1", "seen": 1741942800000}}]', /seen: 1741942800000 is not a date/],
])("refuses a number that it cannot keep (%#)", async (field, message) => {
  for (const format of ["json", "yaml"]) await expect(load(`{"id": "1", ${field}}`, format)).rejects.toThrow(message);
});

it("keeps a version's last zero, and spells an amount as the first release did", async () => {
  const { tasks } = await load(`
id: a
script: { lines: [Hi], facts: { app version: 1.10, amount: 12.50 } }
outputs: [{ type: text, value: 2.10 }, { type: money, value: 12.50 }]`);
  expect(tasks).toMatchObject([
    { script: { facts: { "app version": "1.10", amount: "12.5" } }, outputs: [{ value: "2.10" }, { value: 12.5 }] },
  ]);
});

it("sets up a timestamp from ISO text, in UTC", async () => {
  const { world, tasks } = await load("{ id: a, setup: [{ table: cards, put: { id: c, seen: 2025-03-14 09:00 } }] }");
  const outcome = await perform(world, await world.start(tasks[0]?.setup ?? []), { tool: "look", arguments: {} });
  expect(JSON.stringify(outcome)).toContain("2025-03-14T09:00:00.000Z");
});
