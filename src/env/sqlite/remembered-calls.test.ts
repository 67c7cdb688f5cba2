import fc from "fast-check";
import { expect, test } from "vitest";
import { shopTask } from "../../../test/support/shop.js";
import type { ToolCall } from "../../base/calls.js";
import { outcomeText } from "../world.js";
import { rememberedCalls } from "./remembered-calls.js";
import type { SqliteState } from "./world.js";
import { SEED_STATE } from "./world.js";

const { world } = (await shopTask()).dataset;
const remembered = rememberedCalls(world);

const calls = fc.constantFrom<ToolCall>(
  { id: "", name: "place", arguments: { items: ["pen"] } },
  { id: "", name: "place", arguments: { items: ["ink"] } },
  { id: "", name: "place", arguments: { items: ["ink"] }, malformed: "{" },
  { id: "", name: "cancel", arguments: { id: "N1" } },
  { id: "", name: "switch_on", arguments: {} },
);

test("gives what the world gives, whatever earlier episodes did", async () => {
  const episodes = fc.array(fc.tuple(fc.constantFrom("agent" as const, "user" as const), calls), { maxLength: 12 });
  const property = fc.asyncProperty(episodes, async (episode) => {
    let state = SEED_STATE;
    for (const [party, call] of episode) {
      const [kept, fresh] = [await remembered(state, party, call), world.call(state, party, call)];
      expect([outcomeText(kept), kept.state]).toEqual([outcomeText(fresh), fresh.state]);
      state = kept.state as SqliteState;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("forgets, so that memory stays flat", () => {
  const cancel = (id: number) => remembered(SEED_STATE, "agent", { name: "cancel", arguments: { id: `${id}` } });
  const first = cancel(0);
  expect(cancel(0)).toBe(first);
  for (let id = 1; id <= 2000; id++) cancel(id);
  expect(cancel(0)).not.toBe(first);
});
