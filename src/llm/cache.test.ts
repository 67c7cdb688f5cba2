import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import {
  errorReply,
  failureOf,
  following,
  HELLO,
  inTurn,
  LOOK_UP,
  modelServing,
} from "../../test/support/model-client.js";
import { callReply, type ModelHandler } from "../../test/support/model-server.js";
import { createModel } from "./client.js";
import type { ModelSettings } from "./settings.js";

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "tausim-cache-"));
});
afterEach(() => {
  rmSync(dir, { recursive: true });
  vi.unstubAllEnvs();
});

const recording = (handler: ModelHandler, settings?: Partial<ModelSettings>) =>
  modelServing(handler, settings, { cache: { dir, replayOnly: false } });
const replaying = (settings?: Partial<ModelSettings>) =>
  modelServing(() => "live", settings, { cache: { dir, replayOnly: true } });
const files = () =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

function counting(): ModelHandler {
  let count = 0;
  return () => `Reply ${++count}`;
}

it("replays a conversation exactly, from another address and without a request", async () => {
  const live = await recording(inTurn("", { ...callReply("look_up"), reasoning: "plan" }, "Done"));
  const first = await live.ask();
  const second = await live.ask(following(first));
  const { ask, requests } = await replaying();
  const again = await ask();
  expect(JSON.stringify([again, await ask(following(again))])).toBe(JSON.stringify([first, second]));
  expect(second.content).toBe("Done");
  expect(requests).toEqual([]);
});

it("replays over Anthropic's own API what was recorded by chat, and only at Anthropic's address", async () => {
  const model = "anthropic/m";
  await (await recording(counting(), { model })).ask();
  const atAnthropic = await createModel("agent", { model, api: "messages" }, { cache: { dir, replayOnly: true } });
  expect((await atAnthropic.complete(HELLO)).content).toBe("Reply 1");
  expect((await failureOf((await replaying({ model, api: "messages" })).ask())).message).toContain("holds no reply");
});

it("keeps samples, requests and settings apart", async () => {
  const handler = counting();
  const { ask } = await recording(handler);
  const changes = [{}, { sample: "t" }, { system: "Other" }, { tools: [LOOK_UP] }, { messages: [] }, {}];
  const replies = [];
  for (const change of changes) replies.push(await ask(change));
  for (const settings of [{ model: "n" }, { args: { top_p: 1 } }])
    replies.push(await (await recording(handler, settings)).ask());
  expect(replies.map(({ content }) => content?.at(-1)).join("")).toBe("12345167");
});

it("records the model's own faults, and not outages", async () => {
  const { ask } = await recording(inTurn(errorReply(400, "Odd"), errorReply(400, "maximum context length")));
  expect((await failureOf(ask())).failure).toBe("outage");
  expect(files()).toEqual([]);
  const overflow = await failureOf(ask());
  expect(overflow.failure).toBe("context_overflow");
  expect(await failureOf((await replaying()).ask())).toEqual(overflow);
});

it("stops the run at a miss when it may only replay", async () => {
  const { ask, requests } = await replaying();
  expect(await failureOf(ask())).toMatchObject({
    failure: "setup",
    message: expect.stringContaining("holds no reply"),
  });
  expect(requests).toEqual([]);
});

it("stores no key, and needs none until a miss", async () => {
  const key = "sk-0123456789abcdef";
  const live = await recording((_, { headers }) => `${headers.authorization}`, { args: { api_key: key } });
  await live.ask();
  expect(files().map((file) => readFileSync(file, "utf8").includes(key))).toEqual([false]);
  vi.stubEnv("UNSET", "");
  const settings = { model: "m", baseUrl: live.baseUrl, apiKeyEnv: "UNSET" };
  const keyless = await createModel("agent", settings, { cache: { dir, replayOnly: false } });
  expect((await keyless.complete(HELLO)).content).toBe("Bearer [redacted]");
  expect((await failureOf(keyless.complete({ ...HELLO, sample: "new" }))).message).toContain("Set UNSET");
});

it("gives writers that race the one reply that is kept", async () => {
  const arrived: (() => void)[] = [];
  const together: ModelHandler = () =>
    new Promise((resolve) => {
      const count: number = arrived.push(() => resolve(`Reply ${count}`));
      if (count === 4) for (const release of arrived) release();
    });
  const writers = await Promise.all([1, 2, 3, 4].map(() => recording(together)));
  const replies = await Promise.all(writers.map(({ ask }) => ask()));
  expect(replies).toEqual(Array(4).fill(await (await replaying()).ask()));
  expect(files()).toHaveLength(1);
});

it.each([
  ['{"version":1,"compl', /is damaged/],
  ['{"version":2}', /newer tausim/],
])("refuses the entry %s and leaves it untouched", async (text, advice) => {
  const { ask } = await recording(counting());
  await ask();
  const [file = ""] = files();
  writeFileSync(file, text);
  expect((await failureOf(ask())).message).toMatch(advice);
  expect(readFileSync(file, "utf8")).toBe(text);
});

it("names --cache when the folder is a file", async () => {
  writeFileSync(join(dir, "file"), "");
  const { ask, requests } = await modelServing(
    counting(),
    {},
    { cache: { dir: join(dir, "file"), replayOnly: false } },
  );
  expect(await failureOf(ask())).toMatchObject({ failure: "setup", message: expect.stringContaining("--cache") });
  expect(requests).toEqual([]);
});
