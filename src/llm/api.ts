import type { ToolSpec } from "../base/calls.js";
import type { Json, JsonObject } from "../base/json.js";
import type { ChatMessage, Completion } from "./model.js";
import type { RawReply } from "./reply.js";

/** A wire format: Chat Completions or Responses. */
export interface Api {
  path: string;
  /** The body's field for the conversation. */
  historyField: string;
  /** Arguments for every request with tools, unless others are configured. */
  defaults?: JsonObject;
  /** In place of those with which a model is asked again after an empty reply. */
  reminders?: readonly string[];
  /** In place of the usual repairs to a reply. */
  tidy?(raw: RawReply): Completion;
  /** The configured arguments under this API's names, with those it always needs. */
  arguments(args: JsonObject): JsonObject;
  tool(spec: ToolSpec & { strict?: true }): object;
  /** The entries that stand for one message in the conversation. */
  entries(message: ChatMessage, echoReasoning: boolean): object[];
  /** Throws a `Fault` when the body is not a reply. */
  read(body: Json): RawReply;
}
