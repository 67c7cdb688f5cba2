import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadDataset } from "../../test/support/dataset.js";
import { call, calls, play, saying, shop } from "../../test/support/shop.js";
import { audit } from "../audit/audit.js";
import { prepareTask } from "../sim/prepared-task.js";
import type { SqliteState } from "./sqlite/world.js";
import type { World } from "./world.js";

const local = await loadDataset({ domain: shop({ actions: [{ tool: "cancel", arguments: { id: "A" } }] }) });
const { world: inner } = local;
const reads = inner.toolsFor("agent").filter(({ effect }) => effect === "read");

/** Every answer must be waited for, and after a write the agent is offered only reads. */
const world: World = {
  domain: inner.domain,
  seed: inner.seed,
  start: (steps) => setImmediate(inner.start(steps)),
  call: (state: SqliteState, access, made) => setImmediate(inner.call(state, access, made)),
  replay: (state: SqliteState, access, made) => setImmediate(inner.call(state, access, made)),
  holds: (state: SqliteState, name, args) => setImmediate(inner.holds(state, name, args)),
  toolsFor: (access, state) => (access === "agent" && state !== inner.seed ? reads : inner.toolsFor(access)),
  tool: inner.tool.bind(inner),
  show: inner.show.bind(inner),
  diff: inner.diff.bind(inner),
  same: inner.same.bind(inner),
  seedTables: inner.seedTables.bind(inner),
  inspect: inner.inspect.bind(inner),
};
const dataset = { ...local, world };

test("an episode waits for a world's calls, and is offered the tools of its state", async () => {
  const agent = saying(calls(call("cancel", { id: "A" }), call("get_order", { id: "A" })), "Goodbye.");
  const { status, messages } = await play(prepareTask(dataset, dataset.tasks[0]!), agent);
  expect(status).toBe("passed");
  expect(messages[4]!.content).toContain("cancelled");
  expect(agent.views.map(({ tools }) => tools.length)).toEqual([4, 1]);
});

test("an audit gives the same on a world that must be waited for", async () => {
  const found = await audit(dataset);
  expect(found.mutants.tried).toBeGreaterThan(0);
  expect(found).toEqual(await audit(local));
});
