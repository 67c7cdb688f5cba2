import { messageOf } from "../base/errors.js";
import { oncePer } from "../base/once.js";
import type { Action } from "../env/task.js";
import { DomainBug, perform, type State } from "../env/world.js";
import { type PreparedTask, replayOn } from "../sim/prepared-task.js";
import { describeCall } from "./wording.js";

/** A call that changed the state. */
export interface Write {
  action: Action;
  before: State;
  after: State;
}

/** One accepted solution, as its writes came out. */
export interface Solved {
  writes: Write[];
  state: State;
  /** Why it is no solution. A write that is refused is skipped, as in τ²-bench, so its state is then a wrong one. */
  fault?: string;
}

async function solve(
  { dataset: { world }, task }: PreparedTask,
  start: State,
  actions: readonly Action[],
): Promise<Solved> {
  const solution: Solved = { writes: [], state: start };
  for (const action of actions.filter(({ tool }) => world.tool(tool)?.effect === "write")) {
    const outcome = await perform(world, solution.state, action);
    if (outcome.ok) solution.writes.push({ action, before: solution.state, after: outcome.state });
    else solution.fault ??= `${describeCall(action.tool, action.arguments)} is refused: ${outcome.refusal}`;
    solution.state = outcome.state;
  }
  // A task may be judged by assertions alone, and give no solution.
  if (actions.length === 0 || task.advisory.includes("assertion")) return solution;
  for (const { name, arguments: args, expected } of task.assertions) {
    if ((await world.holds(solution.state, name, args)) !== expected)
      solution.fault ??= `it fails the assertion ${describeCall(name, args)}`;
  }
  return solution;
}

export const solutionsOf = oncePer(async (prepared: PreparedTask): Promise<Solved[]> => {
  const { history, actions, alternatives } = prepared.task;
  const { state } = await replayOn(prepared, history);
  return Promise.all([actions, ...alternatives].map((steps) => solve(prepared, state, steps)));
});

/** Why a task's own solution fails, if it does. */
export async function solutionFault(prepared: PreparedTask): Promise<string | undefined> {
  try {
    return (await solutionsOf(prepared)).find(({ fault }) => fault)?.fault;
  } catch (error) {
    if (error instanceof DomainBug) return messageOf(error);
    throw error;
  }
}
