import type { Json, JsonObject } from "../../src/base/json.js";
import { listIn, objectIn } from "../../src/llm/lenient.js";
import type { ApiName } from "../../src/llm/settings.js";
import type { RawReply, WireRequest } from "./model-server.js";

/** What a stand-in model says, in no API's form. Each reply counts 100 tokens in, 40 of them cached, and 7 out. */
export interface Said {
  thought?: string;
  text?: string;
  /** `input` is the arguments as the model wrote them. */
  calls?: { id: string; name: string; input: string }[];
}

/** What a request holds of the model's earlier turns. */
export interface Heard {
  thoughts: Json[];
  calls: Json[];
  /** The id of the call, and the result. */
  results: Json[][];
}

interface StandIn {
  path: string;
  whole(said: Said): object;
  events(said: Said): (object | string)[];
  errorEvent(type: string, message: string): object;
  heard(request: WireRequest): Heard;
}

const pieces = (text = ""): string[] => text.match(/.{1,4}/gsu) ?? [];
const field = (items: JsonObject[], name: string): Json[] => items.flatMap((item) => item[name] ?? []);
const objects = (list: unknown): JsonObject[] => listIn(list as Json).map(objectIn);
const ofType = (items: JsonObject[], wanted: string) => items.filter(({ type }) => type === wanted);

const CHAT_USAGE = { prompt_tokens: 100, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 40 } };

const chat: StandIn = {
  path: "/v1/chat/completions",
  whole({ thought, text = null, calls }) {
    const tool_calls = calls?.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
    const message = { content: text, reasoning_content: thought, tool_calls };
    return { choices: [{ message, finish_reason: calls ? "tool_calls" : "stop" }], usage: CHAT_USAGE };
  },
  events({ thought, text, calls = [] }) {
    const deltas = [
      { role: "assistant", content: null },
      ...pieces(thought).map((reasoning_content) => ({ reasoning_content })),
      ...pieces(text).map((content) => ({ content })),
      ...calls.flatMap(({ id, name, input }, index) => [
        { tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] },
        ...pieces(input).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ];
    return [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }], usage: null })),
      { choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }] },
      { choices: [], usage: CHAT_USAGE },
      "[DONE]",
    ];
  },
  errorEvent: (type, message) => ({ error: { type, message } }),
  heard(request) {
    const messages = objects(request.messages);
    return {
      thoughts: field(messages, "reasoning_content"),
      calls: field(objects(field(messages, "tool_calls")), "id"),
      results: messages.flatMap(({ tool_call_id: id, content = null }) => (id ? [[id, content]] : [])),
    };
  },
};

const responses: StandIn = {
  path: "/v1/responses",
  whole: ({ thought, text, calls = [] }) => ({
    status: "completed",
    output: [
      ...(thought ? [{ type: "reasoning", summary: [], encrypted_content: thought }] : []),
      ...(text ? [{ type: "message", content: [{ type: "output_text", text }] }] : []),
      ...calls.map(({ id, name, input }) => ({ type: "function_call", call_id: id, name, arguments: input })),
    ],
    usage: { input_tokens: 100, output_tokens: 7, input_tokens_details: { cached_tokens: 40 } },
  }),
  events: (said) => [
    { type: "response.created", response: { status: "in_progress", output: [] } },
    ...pieces(said.text).map((delta) => ({ type: "response.output_text.delta", delta })),
    { type: "response.completed", response: responses.whole(said) },
  ],
  errorEvent: (code, message) => ({
    type: "response.failed",
    response: { status: "failed", error: { code, message } },
  }),
  heard(request) {
    const items = objects(request.input);
    return {
      thoughts: field(items, "encrypted_content"),
      calls: field(ofType(items, "function_call"), "call_id"),
      results: ofType(items, "function_call_output").map(({ call_id = null, output = null }) => [call_id, output]),
    };
  },
};

const MESSAGES_USAGE = { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 7 };

function blockEvents(index: number, start: object, deltas: object[]): object[] {
  return [
    { type: "content_block_start", index, content_block: start },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

const messages: StandIn = {
  path: "/v1/messages",
  whole: ({ thought, text, calls = [] }) => ({
    type: "message",
    content: [
      ...(thought ? [{ type: "thinking", thinking: thought, signature: `signed ${thought}` }] : []),
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input: JSON.parse(input) })),
    ],
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    usage: MESSAGES_USAGE,
  }),
  events({ thought, text, calls = [] }) {
    const thinking = [
      ...pieces(thought).map((piece) => ({ type: "thinking_delta", thinking: piece })),
      { type: "signature_delta", signature: `signed ${thought}` },
    ];
    const words = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
    const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
    return [
      { type: "message_start", message: { content: [], usage: { ...MESSAGES_USAGE, output_tokens: 1 } } },
      { type: "ping" },
      ...(thought ? blockEvents(0, { type: "thinking", thinking: "" }, thinking) : []),
      ...(text ? blockEvents(1, { type: "text", text: "" }, words) : []),
      ...calls.flatMap(({ id, name, input }, at) => {
        const deltas = pieces(input).map((partial_json) => ({ type: "input_json_delta", partial_json }));
        return blockEvents(2 + at, { type: "tool_use", id, name, input: {} }, deltas);
      }),
      { type: "message_delta", delta: { stop_reason }, usage: { input_tokens: null, output_tokens: 7 } },
      { type: "message_stop" },
    ];
  },
  errorEvent: (type, message) => ({ type: "error", error: { type, message } }),
  heard(request) {
    const blocks = objects(field(objects(request.messages), "content"));
    const intact = ofType(blocks, "thinking").filter(({ thinking, signature }) => signature === `signed ${thinking}`);
    return {
      thoughts: field(intact, "thinking"),
      calls: field(ofType(blocks, "tool_use"), "id"),
      results: ofType(blocks, "tool_result").map(({ tool_use_id = null, content = null }) => [tool_use_id, content]),
    };
  },
};

export const STAND_INS: Record<ApiName, StandIn> = { chat, responses, messages };

export function eventText(event: object | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

export function streamOf(events: readonly (object | string)[]): RawReply {
  return { status: 200, headers: { "content-type": "text/event-stream" }, body: events.map(eventText).join("") };
}
