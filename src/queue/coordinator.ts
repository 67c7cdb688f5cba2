import { InputError, Interruption } from "../base/errors.js";
import { oncePer } from "../base/once.js";
import type { Task } from "../env/task.js";
import { refuseConflicts } from "../run/conflicts.js";
import { type Planner, type PlayEpisode, warnerOf } from "../run/plan.js";
import { recordOf, restored } from "../run/play.js";
import { warnOfBrokenSolutions, warnOfMissingJudge } from "../run/warnings.js";
import { type Settings, storableSettings } from "../settings/schema.js";
import { prepareTask } from "../sim/prepared-task.js";
import { endInError } from "../sim/stop/failures.js";
import { type Increment, withIncrement } from "../store/progress.js";
import { Dispatcher } from "./dispatcher.js";
import { briefFor, refuseLocalParts } from "./protocol.js";
import { connectRedis } from "./redis.js";

/** An episode that outlives this many workers without a step forward may be what kills them. */
const MAX_VANISHED = 3;

function playOnWorkers(settings: Settings, dispatcher: Dispatcher): PlayEpisode {
  return async (prepared, opening, { earlier, hold, onStep, signal }) => {
    const startedAt = new Date().toISOString();
    let latest = earlier;
    const onIncrement = (increment: Increment) => {
      // An earlier step went missing, so this one has nothing to build on.
      if (increment[0] > (latest?.messages.length ?? 0)) return;
      latest = withIncrement(latest, increment);
      onStep?.(latest);
      const held = hold?.();
      if (held) dispatcher.hold(held);
    };
    for (let vanished = 0, furthest = 0; vanished < MAX_VANISHED; ) {
      const ending = await dispatcher.send({ opening, earlier: latest }, onIncrement, signal);
      if ("record" in ending) return ending.record;
      if ("error" in ending) {
        const problem = `The worker ${ending.worker} cannot play this run: ${ending.error}`;
        throw ending.isBadInput ? new InputError({ problem }) : new Interruption(problem);
      }
      const reached = latest?.messages.length ?? 0;
      if ("vanished" in ending) vanished = reached > furthest ? 1 : vanished + 1;
      furthest = Math.max(furthest, reached);
    }
    const last = latest ? await restored(prepared, latest, signal) : opening;
    const lost = endInError(last, new Error(`${MAX_VANISHED} workers in a row vanished while playing it`));
    return recordOf({ settings, models: {} }, prepared, lost, startedAt);
  };
}

/** Does `work` with a planner whose episodes are played by workers. This process needs neither keys nor the agent. */
export async function withWorkers<T>(url: string, work: (planner: Planner) => Promise<T>): Promise<T> {
  const link = await connectRedis(url);
  let dispatcher: Dispatcher | undefined;
  try {
    return await work(async (settings, dataset, _given, controls) => {
      const warn = warnerOf(controls);
      refuseLocalParts(settings);
      refuseConflicts(settings);
      warnOfMissingJudge(settings, dataset, warn);
      const { removed } = storableSettings(settings);
      if (removed.length > 0) warn(`Secrets are not sent to workers (${removed.join(", ")}). Each uses its own keys.`);
      dispatcher = new Dispatcher(link, await briefFor(settings, dataset), warn);
      await dispatcher.open();
      const prepared = oncePer((task: Task) => prepareTask(dataset, task, settings));
      await warnOfBrokenSolutions(dataset.tasks.map(prepared), warn);
      return { settings, dataset, prepared, play: playOnWorkers(settings, dispatcher) };
    });
  } finally {
    dispatcher?.close();
    link.client.disconnect();
  }
}
