import { expect, test } from "vitest";
import type { Json } from "../base/json.js";
import { NO_RESULT, readChatLog } from "./chat-log.js";

const call = (id: string, args: Json = '{"id":"P1"}') => ({ id, function: { name: "track", arguments: args } });
const result = (tool_call_id: string, content: Json) => ({ role: "tool", tool_call_id, content });
const [system, asks, calls, answer, says] = [
  { role: "system", content: "Be kind." },
  { role: "user", content: "Where is P1?\nIt is late." },
  { role: "assistant", content: null, tool_calls: [call("a")] },
  result("a", '{"status":"sent"}'),
  { role: "assistant", content: "It was sent." },
] as const satisfies Json[];
const clean: Json[] = [system, asks, calls, answer, says];

/** Without the ids, which a log may lack. */
function read(value: Json): Json {
  const { instructions, messages } = readChatLog(value);
  const text = JSON.stringify({ instructions, messages }, (key, part) => (key === "callId" ? undefined : part));
  return JSON.parse(text.replace(/"id":"\w+","name"/g, '"name"'));
}

test("a clean log", () =>
  expect(read({ messages: clean })).toEqual({
    instructions: "Be kind.",
    messages: [
      { role: "user", content: "Where is P1?\nIt is late." },
      { role: "agent", content: null, toolCalls: [{ name: "track", arguments: { id: "P1" } }] },
      { role: "tool", caller: "agent", name: "track", content: '{"status":"sent"}', error: false },
      { role: "agent", content: "It was sent." },
    ],
  }));

const text = (words: string) => ({ type: "text", text: words });
const legacy: Json[] = [
  { role: "assistant", content: "", function_call: call("").function },
  { role: "function", name: "track", content: answer.content },
];

test.each<[string, Json]>([
  ["a bare list", clean],
  ["a list kept as text", { messages: JSON.stringify(clean) }],
  [
    "a request and its response",
    { request: { messages: clean.slice(0, -1) }, response: { choices: [{ message: says }] } },
  ],
  ["the developer role, in capitals", clean.with(0, { ...system, role: "Developer" })],
  ["content parts", clean.with(1, { ...asks, content: [text("Where is P1?"), text("It is late.")] })],
  ["a result in parts", clean.with(3, result("a", [text('{"status":"sent"}')]))],
  ["a result as a value", clean.with(3, result("a", { status: "sent" }))],
  ["a result encoded twice", clean.with(3, result("a", JSON.stringify(answer.content)))],
  ["a result as MCP gives it", clean.with(3, result("a", { content: [text('{"status":"sent"}')], isError: false }))],
  ["a result with no id", clean.with(3, { role: "tool", content: answer.content })],
  ["arguments as an object", clean.with(2, { ...calls, tool_calls: [call("a", { id: "P1" })] })],
  ["the legacy function_call", clean.toSpliced(2, 2, ...legacy)],
  ["null and extra fields", clean.with(4, { ...says, tool_calls: null, function_call: null, refusal: null, at: 5 })],
  ["an empty message", clean.toSpliced(4, 0, { role: "assistant", content: " ", tool_calls: [] })],
])("%s reads as the clean one", (_, value) => expect(read(value)).toEqual(read(clean)));

test("results find their calls out of order, late, and under an id that is used again", () => {
  const both = { ...calls, tool_calls: [call("a"), call("b"), call("c")] };
  const { messages } = readChatLog([both, result("c", "3"), asks, result("b", "2"), calls, result("a", "4")]);
  expect(messages.map(({ content }) => content)).toEqual([null, NO_RESULT, "2", "3", asks.content, null, "4"]);
});

test("broken arguments are kept as written, and an image leaves a mark", () => {
  const picture = { ...asks, content: [text("This one:"), { type: "image_url", image_url: { url: "data:…" } }] };
  expect(readChatLog([picture, { ...calls, tool_calls: [call("a", '{"id": "P')] }]).messages).toMatchObject([
    { content: "This one:\n[image_url]" },
    { toolCalls: [{ malformed: '{"id": "P' }] },
    { content: NO_RESULT },
  ]);
});

test.each<[Json, boolean]>([
  [result("a", "Error: no such parcel"), true],
  [result("a", "ValueError: no such parcel"), true],
  [result("a", '{"error": "no such parcel"}'), true],
  [result("a", '{"success": false}'), true],
  [result("a", JSON.stringify({ content: [text("No such parcel.")], isError: true })), true],
  [{ ...result("a", "No such parcel."), is_error: true }, true],
  [result("a", '{"id": "P1", "error": null}'), false],
  [result("a", '{"id": "P1", "status": "error"}'), false],
  [result("a", "Errors found: none"), false],
])("%j is an error: %s", (message, error) =>
  expect(readChatLog([calls, message]).messages[1]).toMatchObject({ error }),
);

test("the fields beside the messages are kept without their keys", () =>
  expect(readChatLog({ messages: clean, rating: 2, headers: { a: "b" }, meta: { api_key: "k" } }).fields).toEqual({
    rating: 2,
    meta: {},
  }));

test.each<[Json, string]>([
  [{ text: "Hello" }, "has no list of messages"],
  [[system], "nobody says anything"],
  [[asks, { role: "bot", content: "Hi" }], 'messages[1]: unknown role "bot"'],
  [[asks, answer], "messages[1]: this result answers no call"],
  [[{ ...calls, tool_calls: [{ id: "a" }] }], "no function.name"],
  [[{ ...says, content: [{ type: "tool_use", name: "track" }] }], "not in Chat Completions form"],
])("%j is refused", (value, message) => expect(() => readChatLog(value)).toThrow(message));
