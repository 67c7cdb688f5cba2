import { expect, it } from "vitest";
import { STAND_INS, streamOf } from "../../test/support/model-apis.js";
import { errorReply, modelServing } from "../../test/support/model-client.js";
import type { JsonObject } from "../base/json.js";
import { chatApi } from "./chat-api.js";
import { DONE } from "./events.js";
import { tidy } from "./reply.js";

const read = (...deltas: JsonObject[]) =>
  tidy(chatApi.read(chatApi.whole([{ choices: [] }, ...deltas.map((delta) => ({ choices: [{ delta }] })), DONE])));
const piece = (fields: JsonObject, name: string | null, args: string) => ({
  tool_calls: [{ ...fields, function: { name, arguments: args } }],
});

it.each<[string, JsonObject[]]>([
  [
    "take turns",
    [
      piece({ index: 0, id: "a" }, "f", '{"x"'),
      piece({ index: 1, id: "b" }, "g", "{"),
      piece({ index: 0 }, null, ":1}"),
      piece({ index: 1, id: "" }, "", "}"),
    ],
  ],
  ["share an index", [piece({ index: 0, id: "a" }, "f", '{"x":1}'), piece({ index: 0, id: "b" }, "g", "{}")]],
  ["have no index", [piece({ id: "a" }, "f", '{"x"'), piece({}, null, ":1}"), piece({ id: "b" }, "g", "{}")]],
  [
    "repeat their names",
    [
      piece({ index: 0, id: "a" }, "f", '{"x"'),
      piece({ index: 0, id: "a" }, "f", ":1}"),
      piece({ index: 1, id: "b" }, "g", ""),
    ],
  ],
])("puts together calls that %s", (_, deltas) => {
  expect(read(...deltas).toolCalls).toEqual([
    { id: "a", name: "f", arguments: { x: 1 } },
    { id: "b", name: "g", arguments: {} },
  ]);
});

it("puts together reasoning and its signatures", () => {
  const detail = { type: "reasoning.text", index: 0 };
  const sealed = { type: "reasoning.encrypted", index: 0, data: "aGlk" };
  const extra_content = { google: { thought_signature: "c2ln" } };
  const { echo } = read(
    { reasoning_details: [{ ...detail, text: "One" }] },
    { reasoning_details: [{ ...detail, text: " two", signature: "c2ln" }, sealed] },
    piece({ index: 0, id: "a", extra_content }, "f", "{}"),
  );
  expect(echo).toEqual({
    reasoning_details: [{ ...detail, text: "One two", signature: "c2ln" }, sealed],
    call_extra_content: [extra_content],
  });
});

it("keeps the words of content that begins in parts", () => {
  expect(read({ content: [{ type: "thinking", thinking: [] }] }, { content: "He" }, { content: "y" }).content).toBe(
    "Hey",
  );
});

it("asks for usage, and does without when the server refuses", async () => {
  const refusal = errorReply(400, "Unrecognized request argument supplied: stream_options");
  const { ask, requests } = await modelServing(
    (body) => (body.stream_options ? refusal : streamOf(STAND_INS.chat.events({ text: "Hi" }))),
    { args: { stream: true } },
  );
  expect((await ask()).content).toBe("Hi");
  expect(requests.map(({ stream, stream_options }) => [stream, stream_options])).toEqual([
    [true, { include_usage: true }],
    [true, undefined],
  ]);
});
