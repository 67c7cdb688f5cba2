import { type Model, resume, run } from "tausim";
import { expect, test } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { recordsIn } from "../../test/support/run-records.js";
import { shop } from "../../test/support/shop.js";

const path = scratch();
const domain = shop({ actions: [{ tool: "cancel", arguments: { id: "A" } }], questions: [{ question: "Polite?" }] });

const agent: Model = {
  name: "mine",
  complete: async ({ messages }) =>
    messages.at(-1)?.role === "tool"
      ? { content: "Goodbye.", usage: { inputTokens: 5 } }
      : { toolCalls: [{ name: "cancel", arguments: { id: "A" } }] },
};
const user: Model = {
  name: "theirs",
  complete: async ({ messages }) => ({ content: messages.length > 1 ? "###STOP###" : "Cancel A." }),
};
const judge: Model = { name: "fair", complete: async () => ({ content: "yes" }) };
const down: Model = { name: "mine", complete: () => Promise.reject(new Error("no route")) };

test("an object can be the model of any role", async () => {
  expect(await run({ domain, models: { agent, user, judge }, saveTo: path() })).toMatchObject({
    agent: "mine",
    user: "theirs",
    passed: 1,
    usage: { agent: { calls: 2, inputTokens: 5, cost: null }, judge: { calls: 1 } },
  });
});

test("a client that throws loses the episode, and is passed again to resume", async () => {
  const { run: file, lost } = await run({ domain, models: { agent: down, user, judge }, saveTo: path() });
  expect([lost, (await recordsIn(file))[0]!.stop.detail]).toEqual([1, expect.stringContaining("no route")]);
  await expect(resume(file, { domain })).rejects.toThrow("Pass it again as `models.agent`");
  expect(await resume(file, { domain, models: { agent, user, judge } })).toMatchObject({ passed: 1 });
});

test("an empty answer is the agent's own fault", async () => {
  const mute: Model = { name: "mute", complete: async () => ({}) };
  expect(await run({ domain, models: { agent: mute, user, judge }, saveTo: path() })).toMatchObject({ failed: 1 });
});

test("its replies are cached", async () => {
  const cache = { dir: path("cache") };
  await run({ domain, models: { agent, user, judge }, cache, saveTo: path() });
  expect(await run({ domain, models: { agent: down, user, judge }, cache, saveTo: path() })).toMatchObject({
    passed: 1,
  });
});
