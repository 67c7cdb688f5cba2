import { setImmediate } from "node:timers/promises";
import { dueTurn } from "../../base/event-loop.js";

/** A tick that is asked for among promise callbacks comes when none of them is left. */
const untilAllWait = () => new Promise((resolve) => process.nextTick(resolve));

let queue: Promise<unknown> = Promise.resolve();

/**
 * Starts each job once the one before it has finished, or is waiting for something outside the process. Started
 * together they would alternate at every `await`, and each would undo the other's changeset and cached readings.
 */
export function inTurn<T>(jobs: readonly (() => Promise<T>)[]): Promise<T>[] {
  const results = jobs.map((job) => {
    const start = queue.then(dueTurn);
    queue = start.then(untilAllWait);
    return start.then(job);
  });
  // Lets these results out, so that their client works while the next jobs run.
  queue = queue.then(() => setImmediate());
  return results;
}
