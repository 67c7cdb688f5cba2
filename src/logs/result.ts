import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../base/json.js";
import type { ToolMessage } from "../env/message.js";
import { objectIn } from "../llm/lenient.js";

export type Result = Pick<ToolMessage, "content" | "error">;

const isPart = (part: Json): part is { text: string } =>
  isJsonObject(part) && part.type === "text" && typeof part.text === "string";
const areParts = (value: Json | undefined): value is { text: string }[] =>
  Array.isArray(value) && value.length > 0 && value.every(isPart);

/** A `status` is no flag, since it may be a record's. */
const flagsError = ({ error, is_error, isError, success, ok }: JsonObject): boolean =>
  Boolean(error || is_error || isError) || success === false || ok === false;

/** Loggers save a result as its text, as the value itself, as parts, as MCP's envelope, or as the JSON of any of these. */
function unwrapped(saved: Json): Result {
  const value = typeof saved === "string" ? tryParseJson(saved) : saved;
  if (typeof value === "string") return unwrapped(value);
  const parts = isJsonObject(value) ? value.content : value;
  const flagged = flagsError(objectIn(value));
  if (areParts(parts)) {
    const inner = unwrapped(parts.map(({ text }) => text).join("\n"));
    return { ...inner, error: inner.error || flagged };
  }
  const content = typeof saved === "string" ? saved : JSON.stringify(saved);
  return { content, error: flagged || /^\s*\w*(error|exception)\b/i.test(content) };
}

/** What a logged tool message says. Chat Completions has no error flag, so a logger adds one or the result tells. */
export function readResult(message: JsonObject): Result {
  const { content, error } = unwrapped(message.content ?? "");
  return { content, error: error || flagsError(message) || message.status === "error" };
}
