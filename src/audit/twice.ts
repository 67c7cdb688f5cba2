import { setTimeout as sleep } from "node:timers/promises";
import type { Dataset } from "../env/dataset.js";
import { unstablePaths } from "../env/outside/unstable.js";
import { changesOf, OutsideWorld } from "../env/outside/world.js";
import type { RowChange } from "../env/rows.js";
import type { Task } from "../env/task.js";
import { solutionsOf } from "../grade/solution.js";
import { prepareTask } from "../sim/prepared-task.js";
import { type Flaw, flawsIfBroken } from "./problem.js";

/** So that a time in whole seconds differs between the two plays. */
const PAUSE_MS = 1100;

/** Plays each solution in two sessions of a world outside the process, and names the paths in which they differ. */
export async function unstableSolutions(dataset: Dataset, tasks: readonly Task[]): Promise<Flaw[]> {
  const { world } = dataset;
  if (!(world instanceof OutsideWorld)) return [];
  const playAll = async () => {
    const changes = new Map<Task, RowChange[]>();
    for (const task of tasks) {
      // A solution that breaks is reported with its task.
      await flawsIfBroken("domain-bug", async () => {
        const [solution] = await solutionsOf(prepareTask(dataset, task));
        changes.set(task, changesOf(solution?.state as typeof world.seed));
      });
    }
    return changes;
  };
  const first = await playAll();
  await sleep(PAUSE_MS);
  const found = [...(await playAll())].flatMap(([task, again]) =>
    unstablePaths(first.get(task) ?? again, again, world.rules),
  );
  return [...new Set(found.map(({ rule }) => rule))].map((rule) => {
    const paths = [...new Set(found.filter((one) => one.rule === rule).map(({ path }) => path))];
    const line = `${rule}: [${[...(world.rules[rule] ?? []), ...paths].map((path) => JSON.stringify(path)).join(", ")}],`;
    return {
      kind: "unstable-path",
      detail: `Two plays of one solution differ at ${paths.join(", ")}. The line for it is ${line}`,
    };
  });
}
