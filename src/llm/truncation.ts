import type { ChatMessage, ChatRequest } from "./model.js";

/** Notices a server that silently drops old messages, as Ollama does: the conversation grows and the prompt does not. */
export class TruncationWatch {
  /** Earlier requests, under their last message. */
  private readonly earlier = new WeakMap<ChatMessage, { sample: string; system: string; tokens: number }>();

  stalled({ messages, sample, system }: ChatRequest, tokens: number): boolean {
    const last = messages.at(-1);
    if (!last || tokens === 0) return false;
    this.earlier.set(last, { sample, system, tokens });
    const answered = messages[messages.findLastIndex(({ role }) => role === "assistant") - 1];
    const before = answered && this.earlier.get(answered);
    if (!before || tokens > before.tokens || before.sample !== sample || before.system !== system) return false;
    // Templates drop earlier reasoning when the user speaks again, which shortens a prompt and loses nothing.
    return last.role !== "user" || !messages.some((message) => message.role === "assistant" && message.echo);
  }
}

/**
 * Whether a first request was counted as its words alone. llama.cpp leaves the tools out, silently, when the model's
 * template has no place for them. Prose takes 4 to 5.5 characters a token, and a tool schema fewer than 10.
 */
export function lacksTools({ system, messages, tools = [] }: ChatRequest, tokens: number): boolean {
  if (tools.length === 0) return false;
  const words = messages.reduce((sum, { content }) => sum + (content?.length ?? 0), system.length) / 5.5;
  return tokens > words && tokens < words + JSON.stringify(tools).length / 10;
}
