import { describe, expect, it } from "vitest";
import {
  choiceReply,
  errorReply,
  failureOf,
  following,
  HELLO,
  LOOK_UP,
  modelServing,
} from "../../test/support/model-client.js";
import { callReply, type ModelHandler } from "../../test/support/model-server.js";
import type { ToolSpec } from "../base/calls.js";
import type { ChatMessage } from "./model.js";
import { strictTool } from "./strict.js";

const user = (content: string): ChatMessage => ({ role: "user", content });
const assistant = (content: string): ChatMessage => ({ role: "assistant", content });
const GREETED = [assistant("Hi!"), user("One"), user("Two")];

describe("a request", () => {
  it("holds what was configured and the history as it is", async () => {
    const { ask, requests } = await modelServing(() => "Yes", { args: { parallel_tool_calls: false } });
    await ask({ system: 'Say "é" 😀', messages: GREETED, tools: [LOOK_UP], toolChoice: "required" });
    await ask({ system: "", tools: [], toolChoice: "required" });
    await ask({ messages: [] });
    expect(requests).toEqual([
      {
        model: "m",
        parallel_tool_calls: false,
        tools: [{ type: "function", function: LOOK_UP }],
        tool_choice: "required",
        messages: [{ role: "system", content: 'Say "é" 😀' }, ...GREETED],
      },
      { model: "m", messages: HELLO.messages },
      { model: "m", messages: [{ role: "system", content: HELLO.system }] },
    ]);
  });
});

describe("a strict template", () => {
  const alternating: ModelHandler = ({ messages }) => {
    const turns = messages.filter(({ role }) => role !== "system");
    const fits = turns.length > 0 && turns.every(({ role }, at) => role === (at % 2 ? "assistant" : "user"));
    return fits ? "Yes" : errorReply(500, "Conversation roles must alternate user/assistant/user/assistant/...");
  };

  it("gets the greeting in the system prompt and neighbours merged, from then on", async () => {
    const { ask, requests, warnings } = await modelServing(alternating);
    await Promise.all([ask({ messages: GREETED }), ask({ messages: GREETED })]);
    expect(requests.at(-1)?.messages).toEqual([
      { role: "system", content: expect.stringMatching(/^Be brief\..*Hi!$/s) },
      user("One\n\nTwo"),
    ]);
    const sent = requests.length;
    await ask({ messages: [user("Hi!"), assistant("One"), assistant("Two"), user("Three")] });
    await ask({ messages: [] });
    expect(requests).toHaveLength(sent + 2);
    expect(warnings).toHaveLength(1);
  });

  it("with no system role gets the prompt in the first message", async () => {
    const { ask, requests } = await modelServing(({ messages }) =>
      messages[0]?.role === "system" ? errorReply(400, "System role not supported") : "Yes",
    );
    await ask();
    expect(requests[1]?.messages).toEqual([user("Be brief.\n\nHello")]);
  });

  it("gets call ids of nine characters that still match their results", async () => {
    const { ask, requests } = await modelServing(({ messages }) => {
      const id = messages.at(-1)?.tool_call_id;
      if (id && id.length !== 9) return errorReply(400, "Tool call IDs should be alphanumeric strings with length 9!");
      return { tool_calls: [{ id: "call_1", function: { name: "f", arguments: "{}" } }] };
    });
    await ask(following(await ask()));
    const [call, result] = requests[2]?.messages.slice(2) ?? [];
    expect(result?.tool_call_id).toMatch(/^[a-z0-9]{9}$/);
    expect(call?.tool_calls?.[0]?.id).toBe(result?.tool_call_id);
  });

  it("that is never satisfied costs one more request", async () => {
    const { ask, requests } = await modelServing(() => errorReply(400, "roles must alternate"));
    expect((await failureOf(ask())).failure).toBe("outage");
    expect(requests).toHaveLength(2);
  });
});

describe("arguments", () => {
  it("that a model does not take are renamed, or dropped with a note", async () => {
    const refusals = {
      max_tokens: errorReply(400, "Unsupported parameter", { param: "max_tokens" }),
      temperature: errorReply(400, "Unsupported value: 'temperature' does not support 0 with this model."),
      seed: { status: 400, body: [{ error: { code: 400, message: 'Unknown name "seed": Cannot find field.' } }] },
    };
    const { ask, requests } = await modelServing(
      (body) => Object.entries(refusals).find(([name]) => name in body)?.[1] ?? "Yes",
      { args: { max_tokens: 50, temperature: 0, seed: 1, top_p: 1 } },
    );
    await ask();
    expect((await ask()).notes).toEqual(["dropped argument: temperature", "dropped argument: seed"]);
    expect(requests).toHaveLength(5);
    expect(requests[4]).toEqual({ model: "m", max_completion_tokens: 50, top_p: 1, messages: expect.any(Array) });
  });

  it.each([
    ["reasoning_effort", "Unrecognized request argument supplied: reasoning_effort"],
    ["temperature", "Invalid 'temperature': above the maximum of 2"],
  ])("stop the run when %s is refused and matters", async (name, complaint) => {
    const { ask } = await modelServing(() => errorReply(400, complaint), { args: { [name]: 5 } });
    const { failure, message } = await failureOf(ask());
    expect(failure).toBe("setup");
    expect(message).toMatch(new RegExp(`"${name}".*--agent-llm-args`, "s"));
  });

  it("use the only limit that Ollama reads", async () => {
    const { ask, requests } = await modelServing(() => "Yes", {
      model: "ollama/m",
      args: { max_completion_tokens: 5 },
    });
    await ask();
    expect(requests[0]).toEqual({ model: "m", max_tokens: 5, messages: expect.any(Array) });
  });

  it("that a provider ignores get a warning", async () => {
    const settings = { model: "anthropic/m", args: { seed: 1, temperature: 0 }, strictTools: true };
    const { warnings } = await modelServing(() => "Yes", settings);
    expect(warnings).toEqual([expect.stringContaining('"seed"'), expect.stringContaining('"strict"')]);
    const ollama = await modelServing(() => "Yes", { model: "ollama/m" });
    await ollama.ask({ tools: [LOOK_UP], toolChoice: "required" });
    expect(ollama.warnings).toEqual([expect.stringContaining('"tool_choice"')]);
  });
});

describe("strict tools", () => {
  const text = { type: "string" };
  const orNull = { anyOf: [text, { type: "null" }] };
  const line = { type: "object", properties: { gift: text } };
  const tool: ToolSpec = {
    name: "order",
    description: "Order.",
    parameters: {
      type: "object",
      properties: { lines: { type: "array", items: line }, note: orNull },
      required: ["lines"],
    },
  };

  it("make optional fields nullable, and take those nulls out of the call again", async () => {
    const reply = callReply("order", { lines: [{ gift: null }, { gift: "yes" }], note: null });
    const { ask, requests } = await modelServing(() => reply, { strictTools: true });
    const { toolCalls } = await ask({ tools: [tool] });
    const closed = { type: "object", additionalProperties: false };
    const items = { ...closed, properties: { gift: orNull }, required: ["gift"] };
    expect(requests[0]?.tools?.[0]?.function).toEqual({
      ...tool,
      strict: true,
      parameters: {
        ...closed,
        properties: { lines: { type: "array", items }, note: orNull },
        required: ["lines", "note"],
      },
    });
    expect(toolCalls[0]?.arguments).toEqual({ lines: [{}, { gift: "yes" }], note: null });
  });

  it("leave alone a tool that takes free keys", () => {
    const free = {
      ...tool,
      parameters: { type: "object", properties: { tags: { type: "object", additionalProperties: text } } },
    };
    expect(strictTool(free)).toBe(free);
  });
});

it("warns once when the prompt stops growing with the conversation", async () => {
  const { ask, warnings } = await modelServing(({ messages }) =>
    choiceReply({ message: { content: "Yes" } }, { prompt_tokens: Math.min(messages.length * 1024, 4096) }),
  );
  const messages: ChatMessage[] = [];
  const noted: number[] = [];
  for (let turn = 0; turn < 4; turn++) {
    messages.push(user("More"));
    noted.push((await ask({ messages })).notes.length);
    messages.push(assistant("Yes"));
  }
  expect(noted).toEqual([0, 0, 1, 1]);
  expect(warnings).toEqual([expect.stringContaining("OLLAMA_CONTEXT_LENGTH")]);
});
