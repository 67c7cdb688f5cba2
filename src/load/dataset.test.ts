import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { fileWith, folderWith } from "../../test/support/folders.js";
import { shop } from "../../test/support/shop.js";
import { perform } from "../env/world.js";
import { loadDataset, readBudgets, readTasks } from "./dataset.js";

const domainFile = (fields: string) => `
import { blob, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { defineDomain, defineFunction, defineTool, ToolError } from "tausim";
import { z } from "zod";

const orders = sqliteTable("orders", { id: text().primaryKey(), quantity: integer().notNull() });
const cancel = defineTool({
  name: "cancel_order",
  description: "Cancel an order.",
  effect: "write",
  input: z.object({ id: z.string(), reason: z.string().optional() }),
  run({ id }: { id: string }) {
    throw new ToolError(\`No order \${id}.\`);
  },
});
const isGone = defineFunction({ name: "is_gone", input: z.strictObject({}), run: () => true });
const base = { name: "shop", schema: { orders }, tools: [cancel], assertions: [isGone], policy: "Be kind." };
export default defineDomain({ ...base, tasks: [{ id: "1" }], ${fields} });
`;

const load = (fields: string, files = {}) =>
  loadDataset({ domain: folderWith({ "domain.ts": domainFile(fields), ...files }) });

async function complaint(fields: string, files = {}): Promise<string> {
  const message = await load(fields, files).then(
    () => "",
    (error: Error) => error.message,
  );
  return message.replace(/\S*tausim-\w+\//g, "");
}

describe("finding a domain", () => {
  it("runs TypeScript from a folder with no node_modules, sharing our ToolError", async () => {
    const { world } = await load("");
    const outcome = perform(world, world.start([]), { tool: "cancel_order", arguments: { id: "9" } });
    expect(outcome).toMatchObject({ ok: false, refusal: "No order 9." });
  });

  it("knows a refusal from a JavaScript domain's own copy of the package", async () => {
    const { domain } = await load("");
    const run = () => {
      throw Object.assign(new Error("No."), { name: "ToolError" });
    };
    const { world } = await loadDataset({
      domain: { ...domain, tools: domain.tools.map((tool) => ({ ...tool, run })) },
    });
    const outcome = perform(world, world.start([]), { tool: "cancel_order", arguments: { id: "9" } });
    expect(outcome).toMatchObject({ ok: false, refusal: "No." });
  });

  it("takes a file, an object, and a package installed in the working folder", async () => {
    const folder = folderWith({
      "node_modules/shop-domain/package.json": '{ "name": "shop-domain", "exports": { "import": "./main.ts" } }',
      "node_modules/shop-domain/main.ts": domainFile('policy: { file: "policy.md" }'),
      "node_modules/shop-domain/policy.md": "From the package.",
    });
    const fromFile = await loadDataset({ domain: join(folder, "node_modules/shop-domain/main.ts") });
    const before = process.cwd();
    process.chdir(folder);
    onTestFinished(() => process.chdir(before));
    const fromPackage = await loadDataset({ domain: "shop-domain" });
    const fromObject = await loadDataset({ domain: { ...fromFile.domain, policy: "From the package." } });
    expect(fromPackage.policy).toBe("From the package.");
    expect([fromPackage.fingerprint, fromObject.fingerprint]).toEqual([fromFile.fingerprint, fromFile.fingerprint]);
  });

  it("says what is wrong with anything else", async () => {
    const from = (domain: string) => expect(loadDataset({ domain })).rejects;
    await from("retial").toThrow('Did you mean "retail"?');
    await from("telecom-workflow").toThrow("Add --tau2-data DIR");
    await from(folderWith()).toThrow("tausim init");
    await from(fileWith("a.ts", "export const a = 1;")).toThrow("no default export");
    await from(fileWith("a.ts", "export default {")).toThrow("cannot be loaded");
    await from(fileWith("a.ts", "\nnope();")).toThrow(/nope is not defined\n {2}Correct the code at .*a\.ts:2/);
    await from(folderWith({ "dataset.json": '{"format":1,"domain":".","seed":1,"count":1}' })).toThrow("domain itself");
    await from(fileWith("a.csv", "a,b")).toThrow("not a domain");
  });
});

it("changes the fingerprint with the rows, the policy or the tasks", async () => {
  const changes = ["", 'seed: { orders: [{ id: "1", quantity: 1 }] }', 'policy: "Other."', 'tasks: [{ id: "2" }]'];
  const datasets = await Promise.all(changes.map((fields) => load(fields)));
  expect(new Set(datasets.map(({ fingerprint }) => fingerprint)).size).toBe(changes.length);
});

it("gathers and flattens tasks from code, YAML, JSON and TypeScript", async () => {
  const { tasks } = await load('tasks: [{ id: "code" }, "a.yaml", "b.json", "c.ts"]', {
    "a.yaml": "- id: 007\n  branches: [{ id: 1 }]",
    "b.json": '{ "$schema": "x", "tasks": [{ "id": "json" }] }',
    "c.ts": 'export default [{ id: "ts" as string }];',
  });
  expect(tasks.map(({ id }) => id)).toEqual(["code", "007", "007/1", "json", "ts"]);
});

it("reports every mistake in a domain at once", async () => {
  const fields = `
    schema: { orders, logs: sqliteTable("logs", { body: blob(), by: text().references(() => orders.quantity) }) },
    tools: [
      cancel,
      { ...cancel, needsConfirmaton: true, async run() {} },
      { ...cancel, name: "look up", input: z.string() },
      { ...cancel, name: "book", input: z.object({ on: z.date() }) },
    ],
    unordered: [orders.quantity],
    polcy: "",
    policy: { file: "absent.md" },
    budgets: { classes: [{ name: "a", reason: "r", allowedTools: ["cancel_ordr"] }] },
    tasks: [{ id: "1" }, { id: "1" }],`;
  expect(await complaint(fields)).toMatchInlineSnapshot(`
    "domain.ts: tools[1].needsConfirmaton: unknown field
      Did you mean "needsConfirmation"?
    domain.ts: polcy: unknown field
      Did you mean "policy"?
    domain.ts: schema.logs: no primary key
      Add .primaryKey() to a column, or primaryKey({ columns: [a, b] }) to the table.
    domain.ts: schema.logs.by: refers to orders.quantity, which is not unique
      Refer to the primary key, or add .unique() there.
    domain.ts: schema.logs.body: blob and bigint columns have no JSON form, so they cannot be saved or compared
      Use text(), text({ mode: "json" }), integer() or real().
    domain.ts: tools[1].name: "cancel_order" is defined twice
      Rename or remove one.
    domain.ts: tools[2].name: models cannot call "look up"
      Use up to 64 letters, digits, underscores and hyphens.
    domain.ts: tools[2].input: the input of look up is not an object
      Use z.strictObject({ … }).
    domain.ts: tools[3].input: the input of book has no JSON Schema form: Date cannot be represented in JSON Schema
      Use types that JSON has, such as z.iso.date() for z.date().
    domain.ts: tools[1].run: cancel_order is async
      Remove async and await. Queries are synchronous: end them with .get(), .all() or .run(). A tool that touches no rows may be async, with effect: "none".
    domain.ts: unordered[0]: orders.quantity is not part of the primary key
      Add it to the key, or list it in \`uncompared\` instead.
    domain.ts: classes[0].allowedTools: unknown tool "cancel_ordr"
      Did you mean "cancel_order"?
    domain.ts: tasks[1].id: the id "1" is also used by domain.ts: tasks[0]
      Rename one.
    absent.md: no such file
      Check the path."
  `);
});

it("reports a table that SQLite cannot create", async () => {
  const schema = 'schema: { a: sqliteTable("sqlite_a", { id: text().primaryKey() }) }';
  expect(await complaint(schema)).toContain("domain.ts: schema: SQLite refuses it: object name reserved");
});

it("reports every mistake in the tasks at once, with its line", async () => {
  const tasks = `tasks:
  - id: a
    scenaro: Hello
    class: lng
    actions:
      - tool: cancel_ordr
      - tool: cancel_order
        arguments: { id: 5, reasn: late }
    outputs:
      - { type: date, value: 03/04 }
      - { type: money, value: "1,5" }
    forbiddenCalls: [{ tool: cancel_order }, { tool: cancel_order, arguments: { idd: x } }]
  - id: b
    setup:
      - { call: prepare }
      - { table: order, put: {} }
      - { table: orders, put: { id: "1", quantty: 1, quantity: many } }
    userTools: [cancel_order]
    branches:
      - { id: c, assertions: [{ name: is_gon }] }
  - id: d
    setup: [{ table: orders, delete: { id: "9" } }]
`;
  const fields = 'tasks: "t.yaml", budgets: { classes: [{ name: "long", reason: "r" }] }';
  expect(await complaint(fields, { "t.yaml": tasks })).toMatchInlineSnapshot(`
    "t.yaml: line 3: tasks[0].scenaro: unknown field
      Did you mean "scenario"?
    t.yaml: line 4: tasks[0].class: unknown budget class "lng"
      Did you mean "long"?
    t.yaml: line 6: tasks[0].actions[0].tool: unknown tool "cancel_ordr"
      Did you mean "cancel_order"?
    t.yaml: line 8: tasks[0].actions[1].arguments.id: expected text, but found 5
      Put it in quotes.
    t.yaml: line 8: tasks[0].actions[1].arguments.reasn: unknown field
      Did you mean "reason"?
    t.yaml: line 10: tasks[0].outputs[0].value: "03/04" is not written as year-month-day
      Write it like 2025-03-14.
    t.yaml: line 11: tasks[0].outputs[1].value: "1,5" is not a plain number
      Write it like 1234.5, with no currency sign or thousands separator.
    t.yaml: line 12: tasks[0].forbiddenCalls[1].arguments.idd: unknown field
      Did you mean "id"?
    t.yaml: line 15: tasks[1].setup[0].call: unknown set-up function "prepare"
      Choose from cancel_order.
    t.yaml: line 16: tasks[1].setup[1].table: unknown table "order"
      Did you mean "orders"?
    t.yaml: line 17: tasks[1].setup[2].put.quantty: unknown column "quantty"
      Did you mean "quantity"?
    t.yaml: line 17: tasks[1].setup[2].put.quantity: expected a number, but found "many"
    t.yaml: line 18: tasks[1].userTools[0]: unknown user tool "cancel_order"
      There are none to choose from.
    t.yaml: line 20: tasks[1].branches[0].assertions[0].name: unknown assertion "is_gon"
      Did you mean "is_gone"?
    t.yaml: line 22: tasks[2].setup: fails: orders has no row 9
      Correct the steps, or the rows they rely on."
  `);
});

it("checks further tasks and budgets against the dataset", async () => {
  const dataset = await load("");
  expect(await readTasks(fileWith("t.yaml", "id: extra"), dataset)).toMatchObject([{ id: "extra", splits: ["base"] }]);
  await expect(readTasks(fileWith("t.yaml", "id: x\nactions: [{ tool: nope }]"), dataset)).rejects.toThrow(
    'unknown tool "nope"',
  );
  const budgets = fileWith("b.toml", '[[classes]]\nname = "a"\nreason = "r"\nmaxCalls = { nope = 1 }');
  expect(await readBudgets(budgets)).toEqual({ classes: [{ name: "a", reason: "r", maxCalls: { nope: 1 } }] });
  await expect(readBudgets(budgets, dataset.domain)).rejects.toThrow('unknown tool "nope"');
});

it("refuses a slip in the name of a default split, and takes any other name", async () => {
  await expect(loadDataset({ domain: shop({ splits: ["mine", "Base "] }) })).rejects.toThrow(
    /^[^\n]*splits\[1\]: unknown split "Base "\s+Did you mean "base"\?$/,
  );
});
