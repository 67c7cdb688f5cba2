import type { Planner, RunControls } from "../run/plan.js";
import { inThisProcess } from "../run/prepare.js";
import type { Summary } from "../summary/summary.js";
import type { Result } from "./command.js";
import { playedResult, watch } from "./watch.js";

/** Plays a run here, or with `--redis` on workers. Only then is the queue's code loaded. */
export async function played(
  flags: Parameters<typeof watch>[0] & { redis?: string },
  play: (planner: Planner, controls: RunControls) => Promise<Summary>,
): Promise<Result> {
  const watched = (planner: Planner) => watch(flags, (controls) => play(planner, controls));
  if (flags.redis === undefined) return playedResult(await watched(inThisProcess));
  const { withWorkers } = await import("../queue/coordinator.js");
  return playedResult(await withWorkers(flags.redis, watched), " --redis URL");
}
