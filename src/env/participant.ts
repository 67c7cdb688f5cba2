import type { ToolSpec } from "../base/calls.js";
import type { Json, JsonObject } from "../base/json.js";
import type { Usage } from "../base/usage.js";
import type { Message } from "./message.js";

/** Everything one party may know when it is its turn. */
export interface View {
  episodeId: string;
  /** The system prompt: policy for the agent, guidelines and scenario for the user. */
  instructions: string;
  /** The party's own messages and tool results, and what the other party said. */
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  /** Aborts when the episode runs out of time or the run is interrupted. */
  signal: AbortSignal;
  /** With `--agent-mcp`: where the agent's tools are served for this episode. */
  mcpUrl?: string;
  /** With `--agent-mcp-listen`: the bearer token that `mcpUrl` asks for. */
  mcpToken?: string;
}

export interface RequestedCall {
  id?: string;
  name: string;
  /** An object, or its JSON text. */
  arguments?: JsonObject | string;
}

/** Text passes the turn. Tool calls are run, and the same party goes again. */
export type Reply =
  | string
  | { content?: string | null; toolCalls?: readonly RequestedCall[]; memo?: Json; notes?: string[]; usage?: Usage };

/** Whoever sits in the agent's or the user's seat. One participant serves many episodes at once. */
export interface Participant {
  respond(view: View): Reply | Promise<Reply>;
  /** It remembers more than its view holds, so its episodes cannot be forked and are resumed from the start. */
  keepsMemory?: boolean;
  /** Called when an episode ends, pauses or is interrupted, to release whatever was kept for it. */
  end?(episodeId: string): void | Promise<void>;
}
