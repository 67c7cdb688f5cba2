import { setTimeout as sleep } from "node:timers/promises";
import type { Dataset } from "../env/dataset.js";
import type { UnstablePath } from "../env/outside/unstable.js";
import { OutsideWorld } from "../env/outside/world.js";
import type { Task } from "../env/task.js";
import { solutionFault } from "../grade/solution.js";
import { unstablePathsOf } from "../grade/unstable.js";
import { prepareTask } from "../sim/prepared-task.js";
import type { Flaw } from "./problem.js";

/** So that a time in whole seconds differs between the two plays. */
const PAUSE_MS = 1100;

/** Plays each solution in two sessions of a world outside the process, and names the paths in which they differ. */
export async function unstableSolutions(dataset: Dataset, tasks: readonly Task[]): Promise<Flaw[]> {
  const { world } = dataset;
  if (!(world instanceof OutsideWorld)) return [];
  const prepared = tasks.map((task) => prepareTask(dataset, task));
  // This is the first play. A solution that breaks is reported with its task.
  for (const task of prepared) await solutionFault(task);
  await sleep(PAUSE_MS);
  const found: UnstablePath[] = [];
  for (const task of prepared) found.push(...(await unstablePathsOf(task)));
  return [...new Set(found.map(({ rule }) => rule))].map((rule) => {
    const paths = [...new Set(found.filter((one) => one.rule === rule).map(({ path }) => path))];
    const line = `${rule}: [${[...(world.rules[rule] ?? []), ...paths].map((path) => JSON.stringify(path)).join(", ")}],`;
    return {
      kind: "unstable-path",
      detail: `Two plays of one solution differ at ${paths.join(", ")}. The line for it is ${line}`,
    };
  });
}
