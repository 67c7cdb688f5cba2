import { asWritten } from "../base/as-written.js";
import type { ToolCall } from "../base/calls.js";
import { isJsonObject, tryParseJson } from "../base/json.js";
import type { Party, PartyMessage } from "../env/message.js";
import type { Reply, RequestedCall } from "../env/participant.js";

/** A participant answered with something that is not a reply. */
export class BadReply extends Error {
  override name = "BadReply";
}

/** A reply with what the guard adds to it. */
export type GuardedReply = Exclude<Reply, string> & Pick<PartyMessage, "rejected" | "guardGaveUp">;

function toCall(requested: RequestedCall & Pick<ToolCall, "malformed" | "written">, fallbackId: string): ToolCall {
  if (typeof requested?.name !== "string") throw new BadReply("a tool call needs a name");
  const { name, arguments: given = {}, malformed } = requested;
  const id = typeof requested.id === "string" && requested.id ? requested.id : fallbackId;
  // Through text, so that the transcript holds plain JSON that its author can no longer change.
  const text = typeof given === "string" ? given.trim() || "{}" : JSON.stringify(given);
  const parsed = tryParseJson(text);
  if (malformed !== undefined || !isJsonObject(parsed))
    return { id, name, arguments: {}, malformed: malformed ?? text };
  const written = typeof given === "string" ? asWritten(text) : requested.written;
  return typeof written === "string" ? { id, name, arguments: parsed, written } : { id, name, arguments: parsed };
}

/** The message that a reply becomes at this position in the transcript. Replies come from outside, so it checks them. */
export function toMessage(role: Party, reply: string | GuardedReply, position: number): PartyMessage {
  if (typeof reply === "string") return toMessage(role, { content: reply }, position);
  const { content = null, toolCalls, memo, notes, usage, rejected, guardGaveUp } = reply ?? {};
  if ((content !== null && typeof content !== "string") || (toolCalls && !Array.isArray(toolCalls))) {
    throw new BadReply("a reply is text, or an object with text in `content` and a list in `toolCalls`");
  }
  const message: PartyMessage = { role, content: content?.trim() ? content : null };
  if (toolCalls?.length) {
    // Nine letters and digits suit the strictest chat template.
    const idOf = (at: number) => `c${String(position).padStart(5, "0")}${String(at).padStart(3, "0")}`;
    message.toolCalls = toolCalls.map((call, at) => toCall(call, idOf(at)));
  } else if (message.content === null) {
    throw new BadReply("the reply had neither text nor tool calls");
  }
  if (memo !== undefined) message.memo = memo;
  if (notes?.length) message.notes = notes;
  if (usage) message.usage = usage;
  if (role === "user" && rejected?.length) Object.assign(message, { rejected }, guardGaveUp && { guardGaveUp });
  return message;
}
