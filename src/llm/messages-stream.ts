import { type JsonObject, tryParseJson } from "../base/json.js";
import { cutShort } from "./events.js";
import { objectIn, textIn } from "./lenient.js";

const PIECEMEAL = ["text", "thinking", "signature", "partial_json"];

const withoutNulls = (fields: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

/** Arguments that are not JSON stay as text, so that the call is known to be malformed. */
function finished({ partial_json: text, ...block }: JsonObject): JsonObject {
  return text ? { ...block, input: tryParseJson(textIn(text)) ?? text } : block;
}

/** The message that a stream of the Messages API adds up to. */
export function wholeMessage(events: readonly JsonObject[]): JsonObject {
  const message: JsonObject = {};
  const usage: JsonObject = {};
  const blocks = new Map<unknown, JsonObject>();
  for (const event of events) {
    const delta = objectIn(event.delta);
    if (event.type === "message_start") Object.assign(usage, objectIn(objectIn(event.message).usage));
    if (event.type === "content_block_start") blocks.set(event.index, objectIn(event.content_block));
    if (event.type === "content_block_delta") {
      const block = blocks.get(event.index);
      if (!block) throw cutShort();
      for (const name of PIECEMEAL) if (name in delta) block[name] = textIn(block[name]) + textIn(delta[name]);
    }
    if (event.type === "message_delta") {
      Object.assign(message, delta);
      Object.assign(usage, withoutNulls(objectIn(event.usage)));
    }
  }
  if (!message.stop_reason && !events.some(({ type }) => type === "message_stop")) throw cutShort();
  return { ...message, content: [...blocks.values()].map(finished), usage };
}
