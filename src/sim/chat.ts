import { isJsonObject } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { Message, Party } from "../env/message.js";
import type { ChatMessage } from "../llm/model.js";

function chatFormFor(party: Party): (message: Message) => ChatMessage {
  // The model client reuses the JSON of a message that it has seen, so each is converted once.
  return oncePer((message: Message): ChatMessage => {
    if (message.role === "tool") return { role: "tool", callId: message.callId, content: message.content };
    if (message.role !== party) return { role: "user", content: message.content ?? "" };
    const { content, toolCalls, memo } = message;
    return { role: "assistant", content, toolCalls, echo: isJsonObject(memo) ? memo.echo : undefined };
  });
}

const CHAT_FORMS = { agent: chatFormFor("agent"), user: chatFormFor("user") };

/** A party's view as a chat in which that party is the assistant. */
export function asChat(party: Party, visible: readonly Message[]): ChatMessage[] {
  return visible.map((message) => CHAT_FORMS[party](message));
}
