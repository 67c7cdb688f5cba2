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
  /** Sent in place of any configured seed. */
  seed?: number;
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

/** Given messages and tools, it completes. The built-in clients fill in every field of the answer. */
export interface Model<Answer = Completion> {
  /** Reports and the reply cache know the model by this. */
  readonly name: string;
  /** Whether each answer's `usage` holds its cost. A cost cap needs that. */
  readonly priced?: boolean;
  complete(request: ChatRequest): Promise<Answer>;
}

/** A model client of the user's own, for `models.ROLE`. If it throws, the episode is lost and can be resumed. */
export type OwnModel = Model<OwnCompletion>;

type OwnCompletion = Partial<Omit<Completion, "toolCalls" | "usage">> & {
  toolCalls?: readonly (Omit<ToolCall, "id"> & { id?: string })[];
  usage?: Partial<Usage>;
};

/**
 * - `setup`: the model is misconfigured (key, name, server flags, a replay miss). The run stops as bad input.
 * - `unavailable`: quota is gone or the endpoint is dead. The run stops and can be resumed.
 * - `outage`: this request failed after every retry. The episode is lost.
 * - `empty_reply`, `context_overflow`: the model's own fault.
 */
export type ModelFailure = "setup" | "unavailable" | "outage" | "empty_reply" | "context_overflow";

/** What an outage's message says when the server refused the request for a reason that is not known here. */
export const REJECTED = "rejected a request";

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

/** A request that a replayed cache holds no reply to. */
export class NotRecorded extends ModelError {
  constructor(message: string) {
    super("setup", message);
  }
}
