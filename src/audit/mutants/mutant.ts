import type { Random } from "../../base/random.js";
import type { Action } from "../../env/task.js";
import type { State, World } from "../../env/world.js";
import type { Knowledge } from "../knowledge.js";
import type { Opening, Solution } from "../rehearsal.js";
import { sameRows } from "./whole-state.js";

/** A solution with one mistake in it. */
export interface Mutant extends Solution {
  /** Completes "The task is still passed when ...". */
  mistake: string;
  /** `outcome`: wrong if the rows end up different. `unasked`: the same, unless it is harmless. `always`: wrong. */
  wrong: "outcome" | "unasked" | "always";
  /** The call that it makes and the solution does not. */
  novel?: Action;
}

/** The mutants of one place in a solution, the most plausible first. Each is made only when it is asked for. */
export type Place = IterableIterator<Mutant>;

/** What mutants are made from. */
export interface Material extends Opening {
  knowledge: Knowledge;
  random: Random;
}

export function stateAfter(world: World, start: State, actions: readonly Action[]): State {
  return actions.reduce(
    (state, action) => (world.tool(action.tool)?.effect === "write" ? world.perform(state, action).state : state),
    start,
  );
}

/** Whether the tool accepts the call, and it leaves other rows than `unlike` has. */
export function isEffective(world: World, state: State, unlike: State, call: Action): boolean {
  const outcome = world.perform(state, call);
  return outcome.ok && !sameRows(world, unlike, outcome.state);
}
