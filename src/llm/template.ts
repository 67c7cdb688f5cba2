import { fingerprint } from "../base/json.js";
import type { ChatMessage } from "./model.js";

/** Nine letters and digits, the only form that every chat template accepts. */
const shortCallId = (source: string): string => fingerprint(source).slice(0, 9);

/** What a model's chat template has been found to demand. */
export interface TemplateRules {
  /** The user speaks first, and then the two sides take turns. */
  turn_order?: true;
  /** There is no system message. */
  system_role?: true;
  /** Call ids have nine letters and digits. */
  call_ids?: true;
  /** A message says that it is one, which the Responses API leaves optional. */
  item_types?: true;
}

export interface Conversation {
  system: string;
  messages: readonly ChatMessage[];
}

const paragraphs = (...texts: (string | null)[]) => texts.filter(Boolean).join("\n\n");

function takingTurns({ system, messages }: Conversation): Conversation {
  const turns: ChatMessage[] = [];
  const openings: string[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (!last && message.role === "assistant" && !message.toolCalls?.length) {
      openings.push(`You opened the conversation by saying: ${message.content}`);
    } else if (
      last &&
      last.role === message.role &&
      message.role !== "tool" &&
      !("toolCalls" in last && last.toolCalls?.length)
    ) {
      turns[turns.length - 1] = { ...message, content: paragraphs(last.content, message.content) };
    } else {
      if (last?.role === "tool" && message.role === "user") turns.push({ role: "assistant", content: "(No reply.)" });
      turns.push(message);
    }
  }
  if (turns[0]?.role !== "user") turns.unshift({ role: "user", content: "Begin." });
  return { system: paragraphs(system, ...openings), messages: turns };
}

function withShortIds(message: ChatMessage): ChatMessage {
  if (message.role === "tool") return { ...message, callId: shortCallId(message.callId) };
  if (message.role === "user") return message;
  return { ...message, toolCalls: message.toolCalls?.map((call) => ({ ...call, id: shortCallId(call.id) })) };
}

export function fitToTemplate(conversation: Conversation, rules: TemplateRules): Conversation {
  let { system, messages } = rules.turn_order || rules.system_role ? takingTurns(conversation) : conversation;
  if (rules.call_ids) messages = messages.map(withShortIds);
  if (!rules.system_role) return { system, messages };
  const [first, ...rest] = messages;
  return { system: "", messages: [{ role: "user", content: paragraphs(system, first?.content ?? null) }, ...rest] };
}
