const waiting = new WeakMap<AbortSignal, Set<() => void>>();

function listenTo(signal: AbortSignal): Set<() => void> {
  const callbacks = new Set<() => void>();
  waiting.set(signal, callbacks);
  signal.addEventListener("abort", () => {
    for (const callback of callbacks) callback();
  });
  return callbacks;
}

/**
 * Calls back when the signal aborts, and returns a way to stop waiting. A thousand requests may share one signal,
 * and Node searches a signal's listeners one by one, so each signal gets a single listener.
 */
export function onAbort(signal: AbortSignal | undefined, callback: () => void): () => void {
  if (!signal) return () => {};
  signal.throwIfAborted();
  const callbacks = waiting.get(signal) ?? listenTo(signal);
  callbacks.add(callback);
  return () => callbacks.delete(callback);
}

/** Waits for what `start` begins, but not past an abort. What `start` returns is called as the wait ends, either way. */
export function abortable<T>(
  signal: AbortSignal | undefined,
  start: (resolve: (value: T) => void, reject: (error: unknown) => void) => () => void,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const ending =
      <Value>(settle: (value: Value) => void) =>
      (value: Value) => {
        forget();
        release();
        settle(value);
      };
    const forget = onAbort(signal, () => ending(reject)(signal?.reason));
    const release = start(ending(resolve), ending(reject));
  });
}

export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return abortable(signal, (wake) => {
    const timer = setTimeout(wake, Math.min(ms, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  });
}
