import type { ToolSpec } from "../base/calls.js";
import type { Json, JsonObject } from "../base/json.js";
import type { ChatMessage, Completion } from "./model.js";
import type { RawReply } from "./reply.js";
import type { Sdk } from "./sdk.js";
import type { TemplateRules } from "./template.js";

/** A request whose tools and messages are already in the API's form. */
export interface BodyParts<Entry> {
  /** The model's name and its arguments. */
  args: JsonObject;
  system: string;
  tools: object[] | undefined;
  entries: Entry[];
}

/** A wire format: Chat Completions, Responses or Messages. */
export interface Api<Entry = object> {
  path: string;
  sdk(): Promise<Sdk>;
  /** What it demands of a conversation on every server. */
  template?: TemplateRules;
  /** Common arguments that it has no equivalent of. */
  lacks?: readonly string[];
  /** Arguments for every request with tools, unless others are configured. */
  defaults?: JsonObject;
  /** The arguments that ask for a stream. */
  streamed: JsonObject;
  /** In place of those with which a model is asked again after an empty reply. */
  reminders?: readonly string[];
  /** In place of the usual repairs to a reply. */
  tidy?(raw: RawReply, history: readonly ChatMessage[]): Completion;
  /** The configured arguments under this API's names, with those it always needs. */
  arguments(args: JsonObject, model: string): JsonObject;
  tool(spec: ToolSpec & { strict?: true }): object;
  /** The entries that stand for one message in the conversation. */
  entries(message: ChatMessage, echoReasoning: boolean): Entry[];
  body(parts: BodyParts<Entry>): object;
  /** The body that a stream's events add up to. Throws a `Fault` when they stop short of one. */
  whole(events: readonly JsonObject[]): JsonObject;
  /** Throws a `Fault` when the body is not a reply. */
  read(body: Json): RawReply;
}

/** The body of either of OpenAI's APIs, which differ in the field that holds the conversation. */
export function bodyWith(field: string): Api["body"] {
  return ({ args, system, tools, entries }) => ({
    ...args,
    tools,
    [field]: system ? [{ role: "system", content: system }, ...entries] : entries,
  });
}
