import type { UnstablePath } from "../env/outside/unstable.js";
import { unstablePaths } from "../env/outside/unstable.js";
import { changesOf, OutsideWorld } from "../env/outside/world.js";
import { DomainBug } from "../env/world.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { solutionsOf } from "./solution.js";

/** Where a task's solutions come out differently when a backend plays them once more. One that breaks shows nothing. */
export async function unstablePathsOf(prepared: PreparedTask): Promise<UnstablePath[]> {
  const { world } = prepared.dataset;
  if (!(world instanceof OutsideWorld)) return [];
  const changesIn = async (task: PreparedTask) =>
    (await solutionsOf(task)).map(({ state }) => changesOf(state as typeof world.seed));
  try {
    const first = await changesIn(prepared);
    // Nothing is remembered for a copy.
    const again = await changesIn({ ...prepared });
    return first.flatMap((changes, at) => unstablePaths(changes, again[at] ?? [], world.rules));
  } catch (error) {
    if (error instanceof DomainBug) return [];
    throw error;
  }
}
