import type { ToolCall } from "../base/calls.js";
import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../base/json.js";
import type { Usage } from "../base/usage.js";
import type { ChatMessage, Completion } from "./model.js";
import { withoutThinking } from "./thinking.js";

type Maybe<T> = T | null | undefined;

interface RawCall {
  id?: Maybe<string>;
  name?: Maybe<string>;
  arguments?: Json;
}

/** What an API said, before it is tidied. */
export interface RawReply {
  text: string;
  /** Tells empty text from none. */
  hasText?: boolean;
  refusal: Maybe<string>;
  calls: RawCall[];
  echo: JsonObject;
  /** Chat Completions' `finish_reason`, or its equivalent. */
  finish: Maybe<string>;
  usage: Record<keyof Omit<Usage, "calls" | "uncountedCalls">, Maybe<number>>;
}

function readArguments(raw: Json | undefined): Pick<ToolCall, "arguments" | "malformed"> {
  if (raw === undefined || raw === null || (typeof raw === "string" && raw.trim() === "")) return { arguments: {} };
  const value = typeof raw === "string" ? tryParseJson(raw) : raw;
  if (isJsonObject(value)) return { arguments: value };
  return { arguments: {}, malformed: typeof raw === "string" ? raw : JSON.stringify(raw) };
}

/** Some servers number their calls afresh in each reply, and most refuse a conversation that has an id twice. */
function readCalls(raw: readonly RawCall[], history: readonly ChatMessage[]): ToolCall[] {
  const calls: ToolCall[] = [];
  for (const call of raw) {
    const isTaken =
      calls.some(({ id }) => id === call.id) ||
      history.some((message) => message.role === "tool" && message.callId === call.id);
    const id = call.id && !isTaken ? call.id : "";
    calls.push({ id, name: call.name || "unnamed_tool", ...readArguments(call.arguments) });
  }
  return calls;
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
  if (!inputTokens) usage.uncountedCalls = 1;
  return usage;
}

/** The reply as the rest of the project sees it, except that it may be empty and has only the provider's own cost. */
export function tidy(raw: RawReply, history: readonly ChatMessage[] = []): Completion {
  const spoken = withoutThinking(raw.text);
  const completion: Completion = {
    content: spoken.trim() ? spoken : raw.refusal || null,
    toolCalls: readCalls(raw.calls, history),
    notes: notesOn(raw),
    usage: readUsage(raw),
  };
  if (Object.keys(raw.echo).length > 0) completion.echo = raw.echo;
  return completion;
}
