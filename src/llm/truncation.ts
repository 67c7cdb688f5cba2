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
