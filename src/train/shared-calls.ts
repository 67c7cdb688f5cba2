import type { Dataset } from "../env/dataset.js";
import { rememberedCalls } from "../env/sqlite/remembered-calls.js";
import { isAwaited } from "../env/tool.js";
import type { World } from "../env/world.js";

/**
 * The rollouts of a group repeat most of each other's calls, and grading then repeats them all. Here they share one run
 * of each. Async tools and backends may answer differently each time, so theirs are always run.
 */
export function withSharedCalls(dataset: Dataset): Dataset {
  const { world } = dataset;
  if (world.sessions) return dataset;
  const remembered = rememberedCalls(world);
  const awaited = new Set(world.domain.tools.filter(isAwaited).map(({ name }) => name));
  const own: Pick<World, "call" | "replay"> = {
    call: (state, access, call) =>
      awaited.has(call.name) ? world.call(state, access, call) : remembered(state, access, call),
    replay: (state, access, call, recorded) =>
      awaited.has(call.name) ? world.replay(state, access, call, recorded) : remembered(state, access, call),
  };
  return { ...dataset, world: Object.assign(Object.create(world), own) };
}
