import type { ReplayedCall } from "../env/replay.js";
import type { State, World } from "../env/world.js";
import { describeAction } from "./arguments.js";
import type { Flaw } from "./problem.js";

const holds = (world: World, state: State, name: string): boolean =>
  world.inspect(state, `the invariant "${name}"`, (context) => world.domain.invariants?.[name]?.(context) === true);

export function brokenIn(world: World, state: State): string[] {
  return Object.keys(world.domain.invariants ?? {}).filter((name) => !holds(world, state, name));
}

/** The invariants that held before a call and do not after it. */
export function brokenBy(world: World, { call, before, outcome }: ReplayedCall): Flaw[] {
  if (outcome.state === before) return [];
  const write = describeAction({ tool: call.name, arguments: call.arguments });
  return brokenIn(world, outcome.state)
    .filter((name) => holds(world, before, name))
    .map((name) => ({ kind: "invariant", detail: `"${name}" does not hold after ${write}.` }));
}
