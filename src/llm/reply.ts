import type { ToolCall } from "../base/calls.js";
import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../base/json.js";
import type { Usage } from "../base/usage.js";
import type { Completion } from "./model.js";

type Maybe<T> = T | null | undefined;

interface RawCall {
  id?: Maybe<string>;
  name?: Maybe<string>;
  arguments?: Json;
}

/** What either API said, before it is tidied. */
export interface RawReply {
  text: string;
  /** Tells empty text from none. */
  hasText?: boolean;
  refusal: Maybe<string>;
  calls: RawCall[];
  echo: JsonObject;
  /** Chat Completions' `finish_reason`, or its equivalent. */
  finish: Maybe<string>;
  usage: Record<keyof Omit<Usage, "calls">, Maybe<number>>;
}

function readArguments(raw: Json | undefined): Pick<ToolCall, "arguments" | "malformed"> {
  if (raw === undefined || raw === null || (typeof raw === "string" && raw.trim() === "")) return { arguments: {} };
  const value = typeof raw === "string" ? tryParseJson(raw) : raw;
  if (isJsonObject(value)) return { arguments: value };
  return { arguments: {}, malformed: typeof raw === "string" ? raw : JSON.stringify(raw) };
}

function readCalls(raw: readonly RawCall[]): ToolCall[] {
  const calls: ToolCall[] = [];
  for (const call of raw) {
    const id = call.id && !calls.some((earlier) => earlier.id === call.id) ? call.id : "";
    calls.push({ id, name: call.name || "unnamed_tool", ...readArguments(call.arguments) });
  }
  return calls;
}

const THINK_TAG = /<(\/?)(?:think|thinking|thought)>/i;

/** A template may supply the opening tag itself, and a reply that was cut off has no closing one. */
function withoutThinking(text: string): string {
  const parts = text.split(THINK_TAG);
  if (parts.length === 1) return text;
  let spoken = parts[0] ?? "";
  let thinking = false;
  for (let at = 1; at < parts.length; at += 2) {
    const closes = parts[at] === "/";
    if (closes && !thinking && at === 1) spoken = "";
    thinking = !closes;
    if (closes) spoken += parts[at + 1];
  }
  return spoken.trim();
}

const ORDINARY_ENDINGS = ["stop", "tool_calls", "function_call", "end_turn", "eos"];

function notesOn({ finish, refusal }: RawReply): string[] {
  const notes = refusal ? ["refusal: the model declined to answer"] : [];
  if (finish === "length") notes.push("truncated: the reply reached its token limit");
  else if (finish === "content_filter") notes.push("filtered: the provider's content filter ended the reply");
  else if (finish && !ORDINARY_ENDINGS.includes(finish.toLowerCase())) notes.push(`finish reason: ${finish}`);
  return notes;
}

function readUsage({ usage: counts }: RawReply): Usage {
  const { inputTokens, outputTokens, cost } = counts;
  const usage: Usage = { calls: 1, inputTokens: inputTokens ?? 0, outputTokens: outputTokens ?? 0, cost: cost ?? null };
  for (const detail of ["cachedTokens", "cacheWriteTokens", "reasoningTokens"] as const) {
    if (counts[detail]) usage[detail] = counts[detail];
  }
  return usage;
}

/** The reply as the rest of the project sees it, except that it may be empty and has only the provider's own cost. */
export function tidy(raw: RawReply): Completion {
  const spoken = withoutThinking(raw.text);
  const completion: Completion = {
    content: spoken.trim() ? spoken : raw.refusal || null,
    toolCalls: readCalls(raw.calls),
    notes: notesOn(raw),
    usage: readUsage(raw),
  };
  if (Object.keys(raw.echo).length > 0) completion.echo = raw.echo;
  return completion;
}
