import { parseKeeping } from "../base/as-written.js";
import type { ToolCall } from "../base/calls.js";
import { InputError } from "../base/errors.js";
import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../base/json.js";
import { type Usage, uncountedCalls } from "../base/usage.js";
import type { Message, PartyMessage } from "../env/message.js";
import type { Place } from "../input/parse.js";
import { objectIn, textIn } from "../llm/lenient.js";

/** What is wrong with one message. Messages are most of a results file, so they are checked here and not by zod. */
class Misshapen extends Error {
  constructor(
    readonly field: string,
    expected: string,
  ) {
    super(`expected ${expected}`);
  }
}

type CallReader = (call: JsonObject) => ToolCall;

const tau2Call: CallReader = ({ id, name, arguments: args, malformed }) => {
  if (typeof name !== "string" || !isJsonObject(args)) {
    throw new Misshapen(".tool_calls", "calls that each have a name and an object of arguments");
  }
  return { id: textIn(id), name, arguments: args, ...(typeof malformed === "string" && { malformed }) };
};

const chatCall: CallReader = ({ id, function: called }) => {
  if (!isJsonObject(called) || typeof called.name !== "string" || typeof called.arguments !== "string") {
    throw new Misshapen(".tool_calls", "calls that each have a function with a name and arguments");
  }
  const args = tryParseJson(called.arguments);
  const call = { id: textIn(id), name: called.name };
  return isJsonObject(args) ? { ...call, arguments: args } : { ...call, arguments: {}, malformed: called.arguments };
};

function contentOf({ content = null }: JsonObject): string | null {
  if (content !== null && typeof content !== "string") throw new Misshapen(".content", "text or null");
  return content;
}

const countOf = (value: Json | undefined): number => (typeof value === "number" ? value : 0);

function usageOf({ usage, cost }: JsonObject): Usage | undefined {
  if (!isJsonObject(usage) && !cost) return undefined;
  const tokens = objectIn(usage);
  return {
    calls: 1,
    inputTokens: countOf(tokens.prompt_tokens),
    outputTokens: countOf(tokens.completion_tokens),
    cost: typeof cost === "number" ? cost : null,
  };
}

function partyMessage(raw: JsonObject, readCall: CallReader): PartyMessage {
  const message: PartyMessage = { role: raw.role === "user" ? "user" : "agent", content: contentOf(raw) };
  const calls = raw.tool_calls ?? [];
  if (!Array.isArray(calls) || !calls.every(isJsonObject)) throw new Misshapen(".tool_calls", "a list of calls");
  if (calls.length > 0) message.toolCalls = calls.map(readCall);
  const usage = usageOf(raw);
  if (usage) message.usage = usage;
  return message;
}

function readMessages(
  raws: readonly unknown[],
  place: Place,
  readCall: CallReader,
  failed: (result: JsonObject, content: string) => boolean,
): Message[] {
  const messages: Message[] = [];
  let asking: PartyMessage | undefined;
  let answered = 0;
  for (const [at, raw] of raws.entries()) {
    try {
      if (!isJsonObject(raw)) throw new Misshapen("", "a message");
      if (raw.role === "assistant" || raw.role === "user") {
        asking = partyMessage(raw, readCall);
        answered = 0;
        messages.push(asking);
      } else if (raw.role === "tool") {
        const call = asking?.toolCalls?.[answered++];
        if (!asking || !call) throw new Misshapen("", "a tool call before this tool result");
        const content = contentOf(raw) ?? "";
        const result = { role: "tool", caller: asking.role, callId: call.id, name: call.name, content } as const;
        messages.push({ ...result, error: failed(raw, content), ...(raw.blocked === true && { blocked: true }) });
      } else if (raw.role !== "system") {
        throw new Misshapen(".role", '"assistant", "user" or "tool"');
      }
    } catch (error) {
      if (!(error instanceof Misshapen)) throw error;
      throw new InputError({
        file: place.file,
        field: `${place.field}[${at}]${error.field}`,
        problem: error.message,
        fix: "Correct the message, or take a fresh copy of the file.",
      });
    }
  }
  return messages;
}

/** `malformed` and `blocked` are our additions to the format, without which an export would replay differently. */
export function readTau2Messages(raws: readonly unknown[], place: Place): Message[] {
  return readMessages(raws, place, tau2Call, (result) => result.error === true);
}

/** The original τ-bench keeps OpenAI chat messages, which have no error flag. */
export function readTau1Messages(raws: readonly unknown[], place: Place): Message[] {
  return readMessages(raws, place, chatCall, (_, content) => content.startsWith("Error"));
}

const ROLE_OF = { agent: "assistant", user: "user" } as const;

/** For `stringifyKeeping`. */
export function writeTau2Message(message: Message, position: number): JsonObject {
  if (message.role === "tool") {
    const { callId: id, content, caller, error, blocked } = message;
    const requestor = ROLE_OF[caller];
    return { id, role: "tool", content, requestor, error, turn_idx: position, ...(blocked && { blocked }) };
  }
  const { content, toolCalls, usage } = message;
  const role = ROLE_OF[message.role];
  return {
    role,
    content,
    tool_calls:
      toolCalls?.map(({ written, ...call }) => ({
        ...call,
        ...(written && { arguments: parseKeeping(written) }),
        requestor: role,
      })) ?? null,
    turn_idx: position,
    cost: usage ? usage.cost : 0,
    usage:
      usage && !uncountedCalls(usage)
        ? { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens }
        : null,
  };
}
