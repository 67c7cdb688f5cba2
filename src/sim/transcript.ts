import type { ToolCall } from "../base/calls.js";
import { innerCall } from "../base/inner-call.js";
import type { Message, RejectedDraft } from "../env/message.js";

/** A call's name and arguments as a reader sees them. */
export function shownCall(call: Omit<ToolCall, "id">): [name: string, args: string] {
  const inner = innerCall(call.name, call.arguments);
  const written = inner.name === call.name ? call.written : undefined;
  return [inner.name, call.malformed ?? written ?? JSON.stringify(inner.arguments)];
}

/** One message as plain text, without its speaker. */
export function messageText(message: Message): string {
  if (message.role === "tool") return message.content;
  const calls = (message.toolCalls ?? []).map((call) => `calls ${shownCall(call).join(" ")}`);
  const aside = calls.length > 0 && message.content ? `(unheard) ${message.content}` : message.content;
  return [aside, ...calls].filter(Boolean).join("\n");
}

export const draftText = ({ content, reasons }: RejectedDraft): string =>
  [JSON.stringify(content), ...reasons.map(({ kind, detail }) => `${kind}: ${detail}`)].join(" ");

export function speakerOf(message: Message): string {
  return message.role === "tool" ? `${message.name} → ${message.caller}` : message.role;
}

/** The transcript as JSON Lines for a model to read, so that no message can pass for another or for an instruction. */
export function transcriptForModel(messages: readonly Message[]): string {
  return messages
    .map((message, at) => JSON.stringify({ at, from: speakerOf(message), text: messageText(message) }))
    .join("\n");
}
