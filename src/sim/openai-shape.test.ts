import { expect, test } from "vitest";
import type { Json } from "../base/json.js";
import { openAiPrompt, replyFromOpenAi } from "./openai-shape.js";
import { BadReply, toMessage } from "./reply.js";

const call = { id: "a", type: "function", function: { name: "find", arguments: '{"id":7}' } };

test("a view becomes a prompt in which its own party is the assistant", () => {
  const tool = { name: "find", description: "Finds.", parameters: {} };
  const prompt = openAiPrompt("user", {
    instructions: "Be brief.",
    tools: [tool],
    messages: [
      { role: "agent", content: "Hello" },
      { role: "user", content: null, toolCalls: [{ id: "a", name: "find", arguments: { id: 7 } }] },
      { role: "tool", caller: "user", callId: "a", name: "find", content: "found", error: false },
    ],
  });
  expect(prompt).toEqual({
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hello" },
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: "a", content: "found" },
    ],
    tools: [{ type: "function", function: tool }],
  });
});

test("a message reads the same bare as in a completion, and usage counts only where it is given", () => {
  const message = { role: "assistant", content: null, tool_calls: [call] };
  const bare = replyFromOpenAi(message);
  expect(bare).toEqual({ content: null, toolCalls: [{ id: "a", name: "find", arguments: { id: 7 } }], notes: [] });
  expect(replyFromOpenAi({ choices: [{ message }], usage: { prompt_tokens: 9, completion_tokens: 2 } })).toEqual({
    ...bare,
    usage: { calls: 1, inputTokens: 9, outputTokens: 2, cost: null },
  });
});

test("calls without an id, or with a repeated one, are named by their place", () => {
  const reply = replyFromOpenAi({ tool_calls: [call, call, { function: { name: "find", arguments: "{oops" } }] });
  expect(toMessage("agent", reply, 3).toolCalls).toEqual([
    { id: "a", name: "find", arguments: { id: 7 } },
    { id: "c00003001", name: "find", arguments: { id: 7 } },
    { id: "c00003002", name: "find", arguments: {}, malformed: "{oops" },
  ]);
});

test.each<[Json]>([[null], [7], [["a"]], [{ text: "hi" }], [{ tool_calls: "find" }], [{ choices: [] }]])(
  "%j is no reply",
  (body) => expect(() => replyFromOpenAi(body)).toThrow(BadReply),
);
