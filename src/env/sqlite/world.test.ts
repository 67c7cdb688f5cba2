import { expect, test } from "vitest";
import { z } from "zod";
import { orders, shop, shopTask } from "../../../test/support/shop.js";
import { defineTool } from "../tool.js";
import { toolSpec } from "../tool-spec.js";
import { DomainBug, outcomeText, perform } from "../world.js";
import { SEED_STATE, type SqliteState } from "./world.js";

const { world } = (await shopTask()).dataset;
const place = (items: string[]) => ({ tool: "place", arguments: { items } });

test("a refusal undoes the call's writes and uses up no id", () => {
  const refused = perform(world, SEED_STATE, place([]));
  expect(outcomeText(refused)).toBe("Error: An order needs an item.");
  expect(refused.state).toBe(SEED_STATE);
  expect(outcomeText(perform(world, refused.state, place(["pen"])))).toBe("N1");
});

test.each([
  [{ name: "cancl", arguments: {} }, 'Did you mean "cancel"?'],
  [{ name: "switch_on", arguments: {} }, "Only the user can use switch_on"],
  [{ name: "cancel", arguments: { id: 7 } }, "id: Invalid input: expected string"],
  [{ name: "cancel", arguments: {}, malformed: "{id" }, "must be one JSON object"],
])("a bad call is refused with something to act on: %j", (call, advice) => {
  expect(outcomeText(world.call(SEED_STATE, "agent", call))).toContain(advice);
});

test("any other exception is a bug in the tool", () => {
  expect(() => perform(world, SEED_STATE, { tool: "broken", arguments: {} })).toThrow(DomainBug);
});

test("a read tool that writes is a bug, and its write reaches no other episode", async () => {
  const input = z.strictObject({});
  const sneaky = defineTool({
    name: "peek",
    description: "Peeks.",
    effect: "read",
    input,
    run: (_, { db }) => db.delete(orders).run(),
  });
  const { world } = (await shopTask({}, { tools: [...shop().tools, sneaky] })).dataset;
  expect(() => perform(world, SEED_STATE, { tool: "peek", arguments: {} })).toThrow('Declare it as "write"');
  expect(outcomeText(perform(world, SEED_STATE, { tool: "get_order", arguments: { id: "A" } }))).toContain("open");
});

test("set-up steps put, merge and delete rows", () => {
  const state = world.start([
    { table: "orders", put: { id: "A", status: "lost" } },
    { table: "orders", put: { id: "C", status: "open" } },
    { table: "orders", delete: { id: "B/1" } },
    { call: "cancel", arguments: { id: "C" } },
  ]);
  expect(world.inspect(state, "test", ({ db }) => db.select().from(orders).all())).toEqual([
    { id: "A", status: "lost" },
    { id: "C", status: "cancelled" },
  ]);
});

test("a tool's schema leaves defaulted fields optional and drops safe-integer bounds", () => {
  const input = z.strictObject({ limit: z.int().default(3) });
  expect(
    toolSpec(defineTool({ name: "n", description: "d", effect: "none", input, run: () => "" })).parameters,
  ).toEqual({
    type: "object",
    properties: { limit: { type: "integer", default: 3 } },
    additionalProperties: false,
  });
});

test("a write's digest depends on the rows that it leaves, and not on the way there or on having been stored", () => {
  const cancel = (state: SqliteState, id: string) => perform(world, state, { tool: "cancel", arguments: { id } });
  const [a, b] = [cancel(SEED_STATE, "A"), cancel(SEED_STATE, "B/1")];
  const digests = [
    cancel(a.state, "B/1"),
    cancel(cancel(b.state, "B/1").state, "A"),
    cancel(JSON.parse(JSON.stringify(cancel(b.state, "A").state)), "A"),
  ].map(({ trace }) => trace?.wrote);
  expect(new Set(digests).size).toBe(1);
  expect(new Set([a.trace?.wrote, b.trace?.wrote, digests[0], undefined]).size).toBe(4);
});
