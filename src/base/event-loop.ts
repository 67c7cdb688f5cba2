import { setImmediate } from "node:timers/promises";

const LONGEST_STRETCH_MS = 50;

let turnedAt = performance.now();
let isTurning = false;

/**
 * Code that never waits keeps timers and Ctrl-C from being heard. This gives a turn of the event loop to wait for, if
 * one is due. Ask again after it, since another waiter may have gone first and used the time up.
 */
export function dueTurn(): Promise<void> | undefined {
  if (performance.now() - turnedAt < LONGEST_STRETCH_MS) return undefined;
  if (!isTurning) {
    isTurning = true;
    setImmediate().then(() => {
      turnedAt = performance.now();
      isTurning = false;
    });
  }
  // Each waiter wakes by itself. Episodes that woke together would take turns call by call, and the store would have to
  // swap their rows each time.
  return setImmediate();
}
