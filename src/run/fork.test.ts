import { existsSync } from "node:fs";
import { resume, run } from "tausim";
import { beforeAll, expect, it } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { obedient, ordering } from "../../test/support/order-desk.js";
import { recordsIn } from "../../test/support/run-records.js";
import { call, calls, saying, shop } from "../../test/support/shop.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { fork } from "./fork.js";

const path = scratch();
const domain = shop({ ...ordering("t", "cancel A"), branches: [ordering("next", "cancel B/1")] });
const source = path();
let originals: EpisodeRecord[];

beforeAll(async () => {
  await run({ domain, agent: obedient, saveTo: source });
  originals = await recordsIn(source);
});

async function forked(episode: string, options: Parameters<typeof fork>[2]) {
  return recordsIn((await fork(source, episode, { domain, agent: obedient, saveTo: path(), ...options })).run);
}

it("comes to the same end from any message of a task or a branch, and leaves the source as it is", async () => {
  for (const { id, taskId, messages, state } of originals) {
    for (const at of messages.keys()) {
      const forkedFrom = { episode: id, at };
      expect(await forked(id, { at })).toMatchObject([{ taskId, status: "passed", messages, state, forkedFrom }]);
    }
  }
  expect(await recordsIn(source)).toEqual(originals);
});

it.each([
  [1, "open"],
  [3, "cancelled"],
])("has the state as of message %i, when the order was %s", async (at, status) => {
  const [record] = await forked("t", { at, agent: saying(calls(call("get_order", { id: "A" })), "Done.") });
  expect(JSON.parse(record!.messages[at + 2]!.content!)).toEqual({ id: "A", status });
});

it("makes a run that can be resumed", async () => {
  const saveTo = path();
  const options = { at: 1, domain, agent: obedient, numTrials: 2, saveTo };
  expect(await fork(source, "t", options, { signal: AbortSignal.abort() })).toMatchObject({ pending: 2 });
  expect(await resume(saveTo, { domain, agent: obedient })).toMatchObject({ passed: 2 });
  expect((await recordsIn(saveTo)).map(({ forkedFrom }) => forkedFrom?.at)).toEqual([1, 1]);
});

it.each([
  ["Choose from 0 to 5.", { at: 99 }],
  ["keeps its own memory", { at: 1, agent: { ...obedient, keepsMemory: true } }],
  ["has changed since this run was made", { at: 1, domain: shop({}, { policy: "Another." }) }],
])("refuses with %j, and makes no file", async (message, options) => {
  const saveTo = path();
  await expect(forked("t", { ...options, saveTo })).rejects.toThrow(message);
  expect(existsSync(saveTo)).toBe(false);
});
