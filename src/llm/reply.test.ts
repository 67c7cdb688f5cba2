import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  choiceReply,
  errorReply,
  failureOf,
  following,
  inTurn,
  LOOK_UP,
  modelServing,
} from "../../test/support/model-client.js";
import { callReply } from "../../test/support/model-server.js";
import type { Json } from "../base/json.js";
import { chatApi } from "./chat-api.js";
import { Fault } from "./fault.js";
import { messagesApi } from "./messages-api.js";
import { tidy } from "./reply.js";
import { responsesApi } from "./responses-api.js";

const read = (message: Json, finish_reason = "stop") => tidy(chatApi.read({ choices: [{ message, finish_reason }] }));

describe("text", () => {
  it.each([
    ["<think>plan</think>\nHello", "Hello"],
    ["plan ###STOP###</think>Hello", "Hello"],
    ["Hello <think>plan</think>there<thinking>more</thinking>", "Hello there"],
    ["<think>cut off", null],
    ["<reasoning>plan</reasoning>Hello", "Hello"],
    ["<seed:think>plan</seed:think>Hello", "Hello"],
    ["[THINK]plan[/THINK]Hello", "Hello"],
    ["plan[/THINK]Hello", "Hello"],
    ["◁think▷plan◁/think▷Hello", "Hello"],
    ["<|begin_of_thought|>plan<|end_of_thought|>Hello", "Hello"],
    ["<|START_THINKING|>plan<|END_THINKING|>Hello", "Hello"],
    ["<|channel>thought\nplan<channel|>Hello", "Hello"],
    ["<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Hello", "Hello"],
    ["<think>a <reasoning>b</reasoning> c <think> d</think>Hello", "Hello"],
    [
      "Give a [reason], [think] and [OK]: <reason>late</reason>",
      "Give a [reason], [think] and [OK]: <reason>late</reason>",
    ],
    [" \n", null],
    ["a < b > c\n", "a < b > c\n"],
  ])("reads %j as %j", (content, spoken) => expect(read({ content }).content).toBe(spoken));

  it("keeps only the text parts of a list", () => {
    const content = [
      { type: "thinking", text: "plan" },
      { type: "text", text: "Hello" },
    ];
    expect(read({ content }).content).toBe("Hello");
  });

  it("records a refusal as one", () => {
    expect(read({ content: null, refusal: "No." })).toMatchObject({
      content: "No.",
      notes: [expect.stringMatching(/^refusal/)],
    });
  });

  it.each([
    ["length", /^truncated/],
    ["content_filter", /^filtered/],
    ["recitation", /^finish reason: recitation$/],
  ])("notes the finish reason %s", (reason, note) => {
    expect(read({ content: "Hel" }, reason)).toMatchObject({ content: "Hel", notes: [expect.stringMatching(note)] });
  });
});

describe("calls", () => {
  const callWith = (args: Json, id = "a") => ({ id, function: { name: "f", arguments: args } });

  it.each<[Json, object]>([
    ['{"x":1}', { arguments: { x: 1 } }],
    [{ x: 1 }, { arguments: { x: 1 } }],
    ["", { arguments: {} }],
    ['{"x":', { arguments: {}, malformed: '{"x":' }],
    ["[1]", { arguments: {}, malformed: "[1]" }],
  ])("reads the arguments %j, even when the finish reason is stop", (args, expected) => {
    expect(read({ tool_calls: [callWith(args)] }).toolCalls).toEqual([{ id: "a", name: "f", ...expected }]);
  });

  it("leaves calls with an empty or repeated id for the transcript to name", () => {
    const ids = read({ tool_calls: ["a", "a", ""].map((id) => callWith("{}", id)) }).toolCalls.map(({ id }) => id);
    expect(ids).toEqual(["a", "", ""]);
  });

  it.each([
    '<tool_call>\n{"name": "look_up", "arguments": {"id": "7"}}\n</tool_call>',
    'One moment. {"name": "look_up", "parameters": {"id": "7"}}',
    '[TOOL_CALLS]look_up[ARGS]{"id": "7"}',
    "<function=look_up><parameter=id>7</parameter></function>",
    '[look_up(id="7")]',
  ])("names the server's flags at the first call in plain text: %s", async (text) => {
    const { ask, warnings } = await modelServing(() => text);
    expect((await ask({ tools: [LOOK_UP] })).notes).toEqual([expect.stringMatching(/^unparsed call.*look_up/)]);
    expect(warnings).toEqual([expect.stringMatching(/plain text.*--jinja.*--tool-call-parser/)]);
  });

  it("does not blame a server that has parsed a call, or take talk of a tool for a call", async () => {
    const text = '{"name": "look_up", "arguments": {';
    const { ask, warnings } = await modelServing(inTurn("I will use look_up(id).", callReply("look_up"), text));
    const noted = async () => (await ask({ tools: [LOOK_UP] })).notes.length;
    expect([await noted(), await noted(), await noted(), warnings]).toEqual([0, 0, 1, []]);
  });

  it("accepts the older function_call", () => {
    const { toolCalls } = read({ function_call: { name: "f", arguments: '{"x":1}' } }, "function_call");
    expect(toolCalls).toMatchObject([{ name: "f", arguments: { x: 1 } }]);
  });

  it("sends malformed arguments back as valid JSON", async () => {
    const { ask, requests } = await modelServing(() => ({ tool_calls: [callWith("{oops")] }));
    await ask(following(await ask()));
    expect(requests[1]?.messages.slice(2)).toEqual([
      { role: "assistant", content: null, tool_calls: [{ type: "function", ...callWith("{}") }] },
      { role: "tool", tool_call_id: "a", content: "done" },
    ]);
  });
});

describe("reasoning", () => {
  const signature = { google: { thought_signature: "c2ln" } };
  const call = {
    id: "a",
    type: "function" as const,
    function: { name: "f", arguments: "{}" },
    extra_content: signature,
  };
  const reasoning = { reasoning_content: "plan", reasoning: "plan", reasoning_details: [{ type: "x", data: "y" }] };

  it.each([
    [undefined, reasoning],
    [false, {}],
  ])("with echoReasoning %s returns %j and the signatures, after a resume too", async (echoReasoning, returned) => {
    const { ask, requests } = await modelServing(() => ({ ...reasoning, tool_calls: [call] }), { echoReasoning });
    const reply = await ask();
    expect(reply.content).toBeNull();
    await ask(following(reply));
    expect(requests[1]?.messages[2]).toEqual({ role: "assistant", content: null, tool_calls: [call], ...returned });
  });

  it("returns the signatures that LiteLLM passes on, and none of its other fields", async () => {
    const signed = {
      provider_specific_fields: { thought_signatures: ["c2ln"] },
      thinking_blocks: [{ type: "thinking", thinking: "plan", signature: "c2ln" }],
      tool_calls: [{ ...call, provider_specific_fields: { thought_signature: "c2ln" } }],
    };
    const { ask, requests } = await modelServing(
      inTurn(signed, { content: "Hi", provider_specific_fields: { refusal: null, thought_signatures: null } }),
    );
    expect((await ask(following(await ask()))).echo).toBeUndefined();
    expect(requests[1]?.messages[2]).toEqual({ role: "assistant", content: null, ...signed });
  });
});

describe("empty replies", () => {
  it("are resampled, and every call is counted", async () => {
    const { ask, requests } = await modelServing(inTurn("", { reasoning_content: "hmm" }, "Hi"));
    const reply = await ask();
    expect(reply).toMatchObject({ content: "Hi", usage: { calls: 3 }, notes: { length: 2 } });
    expect(reply.echo).toBeUndefined();
    expect(requests[2]).toEqual(requests[0]);
  });

  it("end as the model's fault after three calls, which differ at temperature 0", async () => {
    const { ask, requests } = await modelServing(() => "", {
      args: { temperature: 0 },
    });
    expect(await failureOf(ask())).toMatchObject({ failure: "empty_reply", usage: { calls: 3 } });
    expect(new Set(requests.map(({ messages }) => messages[0]?.content)).size).toBe(3);
  });

  it("include those that the server itself could not parse", async () => {
    const { ask } = await modelServing(
      inTurn(errorReply(500, "error parsing tool call: raw='{'"), callReply("look_up")),
    );
    expect(await ask({ tools: [LOOK_UP] })).toMatchObject({
      usage: { calls: 2 },
      notes: [expect.stringContaining("could not parse")],
    });
  });
});

describe("usage", () => {
  const price = { input: 2, output: 10, cachedInput: 1 };
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 100,
    total_tokens: 1100,
    prompt_tokens_details: { cached_tokens: 400, cache_write_tokens: 50 },
    completion_tokens_details: { reasoning_tokens: 60 },
  };
  const serving = (counts?: object) => () => choiceReply({ message: { content: "Hi" } }, counts);

  it("has the details, counts reasoning once and follows the price given", async () => {
    const { ask, model } = await modelServing(serving({ ...usage, cost: 7 }), { price });
    expect(model.priced).toBe(true);
    expect((await ask()).usage).toEqual({
      calls: 1,
      inputTokens: 1000,
      outputTokens: 100,
      cachedTokens: 400,
      cacheWriteTokens: 50,
      reasoningTokens: 60,
      cost: 0.0026,
    });
  });

  it("counts reasoning that is only in the total, and takes the provider's own cost", async () => {
    const { ask } = await modelServing(serving({ ...usage, total_tokens: 1160, cost: 0.5 }));
    expect((await ask()).usage).toMatchObject({ outputTokens: 160, cost: 0.5 });
  });

  it("has an unknown cost without a price or without counts", async () => {
    const unpriced = await modelServing(serving(usage), { model: "openai/gpt-4.1" });
    expect(unpriced.model.priced).toBe(false);
    expect((await unpriced.ask()).usage.cost).toBeNull();
    expect((await (await modelServing(serving(), { price })).ask()).usage.cost).toBeNull();
  });

  it("counts the calls that came without counts", async () => {
    const { ask } = await modelServing(inTurn(choiceReply({ message: { content: "" } }), serving(usage)()));
    expect((await ask()).usage).toMatchObject({ calls: 2, inputTokens: 1000, uncountedCalls: 1 });
  });
});

it("reads any JSON as a reply or a fault", () => {
  const anything = fc.jsonValue({ maxDepth: 2 });
  const some = (...names: string[]) => fc.dictionary(fc.constantFrom(...names), anything);
  const calls = fc.array(fc.record({ id: anything, function: some("name", "arguments") }));
  const message = fc.oneof(some("content", "refusal", "tool_calls", "reasoning"), fc.record({ tool_calls: calls }));
  const item = fc.record({
    type: fc.constantFrom("message", "reasoning", "function_call"),
    content: anything,
    arguments: anything,
  });
  const body = fc.oneof(
    anything,
    fc.record({
      choices: fc.array(fc.record({ message })),
      output: fc.array(item),
      content: fc.array(item),
      usage: anything,
    }),
  );
  const property = fc.property(body, fc.constantFrom(chatApi, responsesApi, messagesApi), (json, api) => {
    try {
      return tidy(api.read(json as Json)).toolCalls.every(({ name }) => name !== "");
    } catch (error) {
      return error instanceof Fault;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
