import type { AnsweredCall, Message, Party, PartyMessage } from "./message.js";
import type { Access, CallOutcome, State, World } from "./world.js";

/** Pairs calls with their results, which follow them in order, as a transcript's messages come. */
export class CallPairing {
  private made: PartyMessage | undefined;
  private madeAt = 0;

  /** The call that this message answers, if it is a result. */
  add(message: Message, at: number): AnsweredCall | undefined {
    if (message.role !== "tool") {
      this.made = message;
      this.madeAt = at;
      return undefined;
    }
    const { made, madeAt } = this;
    const call = made?.toolCalls?.[at - madeAt - 1];
    return call && { party: made.role, call, message: madeAt, response: message, responseAt: at };
  }
}

/** A call that was never answered is left out, as it never ran. */
export function callsIn(messages: readonly Message[]): AnsweredCall[] {
  const pairing = new CallPairing();
  return messages.map((message, at) => pairing.add(message, at)).filter((call) => call !== undefined);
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
  world: Pick<World, "replay">,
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
