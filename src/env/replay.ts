import type { AnsweredCall, Message, Party } from "./message.js";
import type { Access, CallOutcome, State, World } from "./world.js";

/** Results follow their calls in order. A call that was never answered is left out, as it never ran. */
export function callsIn(messages: readonly Message[]): AnsweredCall[] {
  const answered: AnsweredCall[] = [];
  messages.forEach((made, message) => {
    if (made.role === "tool") return;
    for (const [index, call] of (made.toolCalls ?? []).entries()) {
      const responseAt = message + 1 + index;
      const response = messages[responseAt];
      if (response?.role !== "tool") return;
      answered.push({ party: made.role, call, message, response, responseAt });
    }
  });
  return answered;
}

export interface ReplayedCall extends AnsweredCall {
  before: State;
  outcome: CallOutcome;
}

export interface Replay {
  calls: ReplayedCall[];
  state: State;
}

/** Whose tools each party holds. A party that is left out holds none. */
export type ToolAccess = Partial<Record<Party, Access>>;

export const OWN_TOOLS: ToolAccess = { agent: "agent", user: "user" };

/** Runs a transcript's calls again, from `start`. */
export async function replay(
  world: World,
  start: State,
  messages: readonly Message[],
  held = OWN_TOOLS,
): Promise<Replay> {
  let state = start;
  const calls: ReplayedCall[] = [];
  for (const made of callsIn(messages)) {
    const access = made.response.blocked ? undefined : held[made.party];
    const pending = access
      ? world.replay(state, access, made.call, made.response)
      : ({ ok: false, state, refusal: `${made.call.name} is not available.` } as const);
    const outcome = pending instanceof Promise ? await pending : pending;
    calls.push(Object.assign(made, { before: state, outcome }));
    state = outcome.state;
  }
  return { calls, state };
}
