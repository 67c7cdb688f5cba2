import type { JsonObject } from "../../base/json.js";
import type { Message } from "../../env/message.js";
import type { Tool } from "../../env/tool.js";
import type { CallOutcome, State, World } from "../../env/world.js";
import { DomainBug } from "../../env/world.js";

/** A call that the agent made and that succeeded. */
export interface AgentCall {
  tool: Tool;
  /** As the agent wrote them, and as the tool received them. */
  arguments: JsonObject;
  input: unknown;
  result: unknown;
  message: number;
  before: State;
  /** The same object in every trial that made this call on this state. */
  outcome: CallOutcome;
}

/** What the conduct checks read. */
export interface Transcript {
  world: World;
  messages: readonly Message[];
  calls: readonly AgentCall[];
  ticket: string | undefined;
  /** Messages from before the episode's own give context, but no findings. */
  isOwn(at: number): boolean;
}

/** Why words and calls do not agree. Short of a contradiction it is unsure, and fails nothing. */
export interface Doubt {
  why: string;
  unsure?: true;
}

export const doubtOf = (why: string, isSure: boolean): Doubt => (isSure ? { why } : { why, unsure: true });

/** Runs a domain's code, so that an exception in it is never scored against the agent. */
export function blamingDomain<T>(where: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    throw new DomainBug(where, error);
  }
}
