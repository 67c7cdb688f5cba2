import type { Awaitable } from "../../base/awaitable.js";
import type { ToolCall } from "../../base/calls.js";
import { oncePer } from "../../base/once.js";
import type { Access, CallOutcome, State, World } from "../world.js";

/** Past this many outcomes all are forgotten, which keeps memory flat. */
const MAX_REMEMBERED = 2000;

/**
 * `world.call`, run once for each state and call. Trials of a task repeat most of each other's calls, and equal calls
 * then lead to the very same state, so whatever is worked out about that state can be kept too.
 */
export const rememberedCalls = oncePer((world: World) => {
  let known = new WeakMap<State, Map<string, Awaitable<CallOutcome>>>();
  let count = 0;
  return (state: State, access: Access, call: Omit<ToolCall, "id">): Awaitable<CallOutcome> => {
    const key = JSON.stringify([access, call.name, call.arguments, call.malformed]);
    const remembered = known.get(state)?.get(key);
    if (remembered) return remembered;
    if (++count % MAX_REMEMBERED === 0) known = new WeakMap();
    const outcome = world.call(state, access, call);
    known.set(state, (known.get(state) ?? new Map()).set(key, outcome));
    return outcome;
  };
});
