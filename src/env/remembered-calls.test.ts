import fc from "fast-check";
import { expect, test } from "vitest";
import { shopStage } from "../../test/support/shop.js";
import type { ToolCall } from "../base/calls.js";
import { rememberedCalls } from "./remembered-calls.js";
import { outcomeText, SEED_STATE } from "./world.js";

const { world } = (await shopStage()).dataset;
const remembered = rememberedCalls(world);

const calls = fc.constantFrom<ToolCall>(
  { id: "", name: "place", arguments: { items: ["pen"] } },
  { id: "", name: "place", arguments: { items: ["ink"] } },
  { id: "", name: "place", arguments: { items: ["ink"] }, malformed: "{" },
  { id: "", name: "cancel", arguments: { id: "N1" } },
  { id: "", name: "switch_on", arguments: {} },
);

test("gives what the world gives, whatever earlier episodes did", () => {
  const episodes = fc.array(fc.tuple(fc.constantFrom("agent" as const, "user" as const), calls), { maxLength: 12 });
  const property = fc.property(episodes, (episode) => {
    let state = SEED_STATE;
    for (const [party, call] of episode) {
      const [kept, fresh] = [remembered(state, party, call), world.call(state, party, call)];
      expect([outcomeText(kept), kept.state]).toEqual([outcomeText(fresh), fresh.state]);
      state = kept.state;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("forgets, so that memory stays flat", () => {
  const cancel = (id: number) =>
    remembered(SEED_STATE, "agent", { id: "", name: "cancel", arguments: { id: `${id}` } });
  const first = cancel(0);
  expect(cancel(0)).toBe(first);
  for (let id = 1; id <= 2000; id++) cancel(id);
  expect(cancel(0)).not.toBe(first);
});
