import type { Random } from "../../base/random.js";
import type { Action } from "../../env/task.js";
import type { State, World } from "../../env/world.js";
import { perform } from "../../env/world.js";
import type { Knowledge } from "../knowledge.js";
import type { Opening, Solution } from "../play.js";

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
export type Mutants = AsyncIterableIterator<Mutant>;

/** What mutants are made from. */
export interface Material extends Opening {
  knowledge: Knowledge;
  random: Random;
}

/** Whether the tool accepts the call, and it leaves other rows than `unlike` has. */
export async function isEffective(world: World, state: State, unlike: State, call: Action): Promise<boolean> {
  const outcome = await perform(world, state, call);
  return outcome.ok && !world.same(unlike, outcome.state, "strict");
}
