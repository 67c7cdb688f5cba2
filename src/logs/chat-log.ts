import type { ToolCall } from "../base/calls.js";
import { InputError } from "../base/errors.js";
import { type Json, type JsonObject, tryParseJson } from "../base/json.js";
import type { Message, PartyMessage, ToolMessage } from "../env/message.js";
import { listIn, objectIn, textIn } from "../llm/lenient.js";
import { redactSecrets } from "../llm/settings.js";
import { toMessage } from "../sim/reply.js";
import { type Result, readResult } from "./result.js";

/** Stands in for a result that the log lacks, so that the calls beside it keep theirs. */
export const NO_RESULT = "(The log holds no result for this call.)";

/** One conversation, as a log in Chat Completions form has it. */
export interface ChatLog {
  /** Its system and developer messages. */
  instructions: string;
  messages: Message[];
  /** What stood beside the messages, without keys. */
  fields: JsonObject;
}

const ROLES = ["system", "developer", "user", "assistant", "tool", "function"];
const FORM = 'A line is like {"messages": [{"role": "user", "content": "Hello"}]}.';

/** A part that is not text, such as an image, leaves a mark. */
function textOf(content: Json | undefined, field: string): string {
  if (content === undefined || content === null) return "";
  if (typeof content !== "object") return String(content);
  if (Array.isArray(content)) return content.flatMap((part) => textOf(part, field) || []).join("\n");
  const { type, text, refusal } = content;
  if (type === "tool_use" || type === "tool_result") {
    const fix = "Write calls in tool_calls, and each result as a message with the role tool.";
    throw new InputError({ field, problem: `a ${type} part is not in Chat Completions form`, fix });
  }
  if (type === "thinking" || type === "reasoning") return "";
  return textIn(text) || textIn(refusal) || (typeof type === "string" && type !== "text" ? `[${type}]` : "");
}

function callsOf(raw: JsonObject, field: string) {
  const listed = [raw.tool_calls ?? []].flat();
  const calls = listed.length === 0 && raw.function_call ? [raw.function_call] : listed;
  return calls.map((call) => {
    const { name, arguments: given } = objectIn(objectIn(call).function ?? call);
    if (typeof name !== "string" || !name) {
      throw new InputError({ field, problem: "a call has no function.name", fix: "Add the tool's name." });
    }
    const args = typeof given === "string" ? given : JSON.stringify(given ?? {});
    return { id: String(objectIn(call).id ?? ""), name, arguments: args };
  });
}

/** A party's message, with the results that have been found for its calls. */
interface Turn {
  said: PartyMessage;
  results: Map<ToolCall, ToolMessage>;
}

function resultOf(call: ToolCall, result: Result): ToolMessage {
  return { role: "tool", caller: "agent", callId: call.id, name: call.name, ...result };
}

/** By its id, from the latest message back, as ids may be reused. One with no known id goes by its name and place. */
function fileResult(turns: readonly Turn[], raw: JsonObject, field: string): void {
  const id = String(raw.tool_call_id ?? "");
  const waiting = ({ said, results }: Turn) => (said.toolCalls ?? []).filter((call) => !results.has(call));
  const byId = (turn: Turn) => waiting(turn).find((call) => call.id === id);
  const turn = turns.findLast(byId) ?? turns.at(-1);
  const call = turn && (byId(turn) ?? waiting(turn).find(({ name }) => name === (raw.name ?? name)));
  if (!call) {
    const fix = "Add the assistant message that made the call, or remove the result.";
    throw new InputError({ field, problem: "this result answers no call", fix });
  }
  turn.results.set(call, resultOf(call, readResult(raw)));
}

function conversationIn(raws: readonly Json[]): Omit<ChatLog, "fields"> {
  const instructions: string[] = [];
  const turns: Turn[] = [];
  for (const [at, item] of raws.entries()) {
    const [raw, field] = [objectIn(item), `messages[${at}]`];
    const role = textIn(raw.role).trim().toLowerCase();
    if (!ROLES.includes(role)) {
      const problem = role ? `unknown role ${JSON.stringify(raw.role)}` : "is not a message with a role";
      throw new InputError({ field, problem, fix: `The roles are ${ROLES.join(", ")}.` });
    }
    if (role === "tool" || role === "function") {
      fileResult(turns, raw, field);
      continue;
    }
    const content = textOf(raw.content, field) || textIn(raw.refusal);
    const toolCalls = role === "assistant" ? callsOf(raw, field) : [];
    if (role === "system" || role === "developer") instructions.push(content);
    else if (content.trim() || toolCalls.length > 0) {
      turns.push({ said: toMessage(role === "user" ? role : "agent", { content, toolCalls }, at), results: new Map() });
    }
  }
  const messages = turns.flatMap(({ said, results }) => [
    said,
    ...(said.toolCalls ?? []).map((call) => results.get(call) ?? resultOf(call, { content: NO_RESULT, error: false })),
  ]);
  return { instructions: instructions.join("\n\n"), messages };
}

/** Reads `{ messages }`, a bare list of messages, or a request beside its response. Throws `InputError`. */
export function readChatLog(value: Json): ChatLog {
  const {
    messages,
    request,
    response,
    tools: _,
    ...fields
  } = Array.isArray(value) ? { messages: value } : objectIn(value);
  const given = messages ?? objectIn(request).messages;
  // A database keeps a list as text.
  const raws = typeof given === "string" ? tryParseJson(given) : given;
  if (!Array.isArray(raws)) throw new InputError({ problem: "has no list of messages", fix: FORM });
  const reply = objectIn(listIn(objectIn(response).choices)[0]).message;
  const conversation = conversationIn(reply ? [...raws, { role: "assistant", ...objectIn(reply) }] : raws);
  if (conversation.messages.length === 0) throw new InputError({ problem: "nobody says anything in it", fix: FORM });
  return { ...conversation, fields: redactSecrets(fields) };
}
