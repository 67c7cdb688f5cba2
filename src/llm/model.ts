import type { ToolCall, ToolSpec } from "../base/calls.js";
import type { Json } from "../base/json.js";
import type { Usage } from "../base/usage.js";

export type ChatMessage =
  | { role: "user"; content: string }
  | { role: "assistant"; content: string | null; toolCalls?: readonly ToolCall[]; echo?: Json }
  | { role: "tool"; callId: string; content: string };

/** Callers pass the same message and tool-list objects from call to call, so their JSON can be reused. */
export interface ChatRequest {
  system: string;
  messages: readonly ChatMessage[];
  tools?: readonly ToolSpec[];
  toolChoice?: "auto" | "required";
  /** Names the episode that asks. Equal requests with different samples are cached apart. */
  sample: string;
  signal?: AbortSignal;
}

/** Always holds text or at least one call. */
export interface Completion {
  content: string | null;
  /** A missing or repeated id is empty here. The transcript names that call by its place, so runs repeat exactly. */
  toolCalls: ToolCall[];
  /** Reasoning and signatures that the provider wants back with this message. */
  echo?: Json;
  /** Anything unusual: a truncated reply, a refusal, a dropped argument. */
  notes: string[];
  usage: Usage;
}

export interface Model {
  readonly name: string;
  /** Whether the cost of a call will be known. */
  readonly priced: boolean;
  complete(request: ChatRequest): Promise<Completion>;
}

/**
 * - `setup`: the model is misconfigured (key, name, server flags, a replay miss). The run stops as bad input.
 * - `unavailable`: quota is gone or the endpoint is dead. The run stops and can be resumed.
 * - `outage`: this request failed after every retry. The episode is lost.
 * - `empty_reply`, `context_overflow`: the model's own fault.
 */
export type ModelFailure = "setup" | "unavailable" | "outage" | "empty_reply" | "context_overflow";

export class ModelError extends Error {
  override name = "ModelError";

  constructor(
    readonly failure: ModelFailure,
    message: string,
    /** What the failed attempts consumed. */
    readonly usage?: Usage,
  ) {
    super(message);
  }
}
