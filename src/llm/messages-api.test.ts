import { afterEach, expect, it, vi } from "vitest";
import { STAND_INS, streamOf } from "../../test/support/model-apis.js";
import { errorReply, failureOf, following, HELLO, LOOK_UP, modelServing } from "../../test/support/model-client.js";
import type { JsonObject } from "../base/json.js";
import { createModel } from "./client.js";
import { messagesArguments, toolChoiceOf } from "./messages-arguments.js";

const api = "messages";
const cache_control = { type: "ephemeral" };
const replying = (content: object[], fields: object = {}) => ({
  status: 200,
  body: { content, stop_reason: "end_turn", ...fields },
});
const HI = replying([{ type: "text", text: "Hi" }]);

afterEach(() => vi.unstubAllEnvs());

it("caches the tools, the system prompt and the latest turn, and returns thinking unchanged and in its place", async () => {
  const use = (id: string) => ({ type: "tool_use", id, name: "look_up", input: { id } });
  const blocks = [
    { type: "thinking", thinking: "First.", signature: "c2ln" },
    { type: "text", text: "One moment." },
    use("a"),
    { type: "redacted_thinking", data: "aGlk" },
    use("b"),
  ];
  const { ask, requests } = await modelServing(() => replying(blocks), { api, args: { temperature: 0 } });
  const tools = [{ ...LOOK_UP, name: "other" }, LOOK_UP];
  await ask({ ...following(await ask({ tools })), tools });
  const tool = { description: LOOK_UP.description, input_schema: LOOK_UP.parameters };
  const result = { type: "tool_result", content: "done" };
  expect(requests[1]).toEqual({
    model: "m",
    max_tokens: 16_000,
    temperature: 0,
    tools: [
      { name: "other", ...tool },
      { name: "look_up", ...tool, cache_control },
    ],
    system: [{ type: "text", text: "Be brief.", cache_control }],
    messages: [
      { role: "user", content: [{ type: "text", text: "Hello" }] },
      { role: "assistant", content: blocks },
      {
        role: "user",
        content: [
          { ...result, tool_use_id: "a" },
          { ...result, tool_use_id: "b", cache_control },
        ],
      },
    ],
  });
});

it("opens with the user, also after a greeting and with no messages", async () => {
  const { ask, requests } = await modelServing(() => HI, { api });
  await ask({ messages: [{ role: "assistant", content: "Welcome!" }, ...HELLO.messages] });
  await ask({ messages: [] });
  expect(requests.map(({ messages }) => messages.map(({ role }) => role))).toEqual([["user"], ["user"]]);
  expect(JSON.stringify(requests[0]?.system)).toContain("Welcome!");
});

it("counts and prices the cache's reads and writes", async () => {
  const usage = { input_tokens: 10, cache_read_input_tokens: 100, cache_creation_input_tokens: 1000, output_tokens: 1 };
  const price = { input: 4, output: 20, cachedInput: 0.5, cacheWrite: 5 };
  const { ask } = await modelServing(() => replying([{ type: "text", text: "Hi" }], { usage }), { api, price });
  const counts = { inputTokens: 1110, outputTokens: 1, cachedTokens: 100, cacheWriteTokens: 1000 };
  expect((await ask()).usage).toEqual({ calls: 1, ...counts, cost: 0.00511 });
});

it.each<[string, JsonObject, JsonObject]>([
  [
    "claude-opus-4-6",
    { reasoning_effort: "max" },
    { thinking: { type: "adaptive" }, output_config: { effort: "max" } },
  ],
  [
    "claude-sonnet-4-5-20250929",
    { reasoning_effort: "high" },
    { thinking: { type: "enabled", budget_tokens: 4096 }, max_tokens: 20_096 },
  ],
  ["claude-opus-4-6", { reasoning_effort: "none" }, {}],
  ["m", { thinking: { budget_tokens: 30_000 } }, { thinking: { budget_tokens: 30_000 }, max_tokens: 46_000 }],
  ["m", { max_completion_tokens: 5, stop: "END" }, { max_tokens: 5, stop_sequences: ["END"] }],
])("gives %s the arguments %j as %j", (model, given, sent) => {
  expect(messagesArguments(given, model)).toEqual({ max_tokens: 16_000, ...sent });
});

it.each<[JsonObject, JsonObject | undefined]>([
  [{}, undefined],
  [{ tool_choice: "required" }, { type: "any" }],
  [{ tool_choice: "required", thinking: { type: "adaptive" } }, { type: "auto" }],
  [{ parallel_tool_calls: false }, { type: "auto", disable_parallel_tool_use: true }],
])("turns %j into the tool choice %j", (args, choice) => expect(toolChoiceOf(args)).toEqual(choice));

it("leaves out a seed and a refused temperature, and says so", async () => {
  const { ask, requests, warnings } = await modelServing(
    (body) => ("temperature" in body ? errorReply(400, "temperature: Extra inputs are not permitted") : HI),
    { model: "anthropic/m", api, args: { seed: 1, temperature: 0 } },
  );
  expect((await ask()).notes).toEqual(["dropped argument: seed", "dropped argument: temperature"]);
  expect(requests.filter((request) => "seed" in request)).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('not sent "seed"'), expect.stringContaining("adapted")]);
});

it("keeps streamed arguments that are not JSON as a malformed call", async () => {
  const events = STAND_INS.messages.events({ calls: [{ id: "a", name: "look_up", input: '{"id": "W' }] });
  const { ask } = await modelServing(() => streamOf(events), { api });
  expect((await ask()).toolCalls).toEqual([{ id: "a", name: "look_up", arguments: {}, malformed: '{"id": "W' }]);
});

it("stops the run at a spending limit", async () => {
  const details = { error_code: "enforced_spend_limit_reached" };
  const { ask } = await modelServing(() => errorReply(429, "No", { type: "rate_limit_error", details }), { api });
  expect((await failureOf(ask())).failure).toBe("unavailable");
});

it.each([
  ["anthropic/m", "anthropic-key"],
  ["claude-x", "anthropic-key"],
  ["m", undefined],
  ["llamacpp/m", undefined],
])("sends %s the key %s, and nothing else from the environment", async (model, key) => {
  vi.stubEnv("ANTHROPIC_API_KEY", "anthropic-key").stubEnv("OPENAI_API_KEY", "other");
  vi.stubEnv("ANTHROPIC_AUTH_TOKEN", "other").stubEnv("ANTHROPIC_CUSTOM_HEADERS", "x-mine: other\nX-Api-Key: other");
  const seen = vi.fn();
  const { baseUrl } = await modelServing((_, { url, headers }) => {
    seen(url, headers["x-api-key"], headers["anthropic-version"], Object.values(headers).join().includes("other"));
    return HI;
  });
  for (const url of [baseUrl, baseUrl.replace("/v1", ""), `${baseUrl}/messages`]) {
    await (await createModel("agent", { model, baseUrl: url, api })).complete(HELLO);
  }
  expect(seen.mock.calls).toEqual(Array(3).fill(["/v1/messages", key, "2023-06-01", false]));
});
