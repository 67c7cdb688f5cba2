import type { ToolCall } from "../base/calls.js";
import type { Message, Party, ToolMessage } from "./message.js";
import { rememberedCalls } from "./remembered-calls.js";
import type { CallOutcome, State, World } from "./world.js";

/** A call with the result that the transcript holds for it. */
export interface Exchange {
  party: Party;
  call: ToolCall;
  /** The position of the message that made the call. */
  message: number;
  response: ToolMessage;
  responseAt: number;
}

/** Results follow their calls in order. A call that was never answered is left out, as it never ran. */
export function exchangesIn(messages: readonly Message[]): Exchange[] {
  const exchanges: Exchange[] = [];
  messages.forEach((made, message) => {
    if (made.role === "tool") return;
    for (const [index, call] of (made.toolCalls ?? []).entries()) {
      const responseAt = message + 1 + index;
      const response = messages[responseAt];
      if (response?.role !== "tool") return;
      exchanges.push({ party: made.role, call, message, response, responseAt });
    }
  });
  return exchanges;
}

export interface ReplayedCall extends Exchange {
  before: State;
  outcome: CallOutcome;
}

export interface Replay {
  calls: ReplayedCall[];
  state: State;
}

/** Runs a transcript's calls again, from `start`. In solo mode the agent holds every tool and the user none. */
export function replay(world: World, start: State, messages: readonly Message[], solo = false): Replay {
  let state = start;
  const calls = exchangesIn(messages).map((exchange): ReplayedCall => {
    const before = state;
    const barred = exchange.response.blocked || (solo && exchange.party === "user");
    const outcome: CallOutcome = barred
      ? { ok: false, state, refusal: `${exchange.call.name} is not available.` }
      : rememberedCalls(world)(state, solo ? "all" : exchange.party, exchange.call);
    state = outcome.state;
    return Object.assign(exchange, { before, outcome });
  });
  return { calls, state };
}
