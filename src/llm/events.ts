import { createParser } from "eventsource-parser";
import { isJsonObject, type JsonObject, tryParseJson } from "../base/json.js";
import { Fault, faultInBody } from "./fault.js";

/** Stands for the `[DONE]` with which a stream may end. */
export const DONE: JsonObject = {};

/** Goes by the body, since servers and proxies label a stream in many ways. */
export const isEventStream = (text: string): boolean => /^\s*(data|event|id|retry)?:/.test(text);

export const cutShort = (): Fault => new Fault({ status: 200, text: "the stream ended before the reply did" });

/** The events of a whole stream. Throws a `Fault` if one is damaged or reports an error. */
export function eventsIn(text: string): JsonObject[] {
  const events: JsonObject[] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "ping" || !data.trim()) return;
      const json = data.trim() === "[DONE]" ? DONE : tryParseJson(data);
      if (event === "error") throw faultInBody(json ?? data, 200);
      if (!isJsonObject(json)) throw cutShort();
      if (json.error || json.type === "error" || json.object === "error") throw faultInBody(json, 200);
      events.push(json);
    },
  });
  // Some servers leave out the blank line after the last event.
  parser.feed(`${text.trimStart()}\n\n`);
  return events;
}
