import { useLayoutEffect, useState } from "preact/hooks";

/** A value that outlives components. One that calls `use` is drawn again before the next key is handled. */
export function shared<T>(value: T) {
  const listeners = new Set<() => void>();
  return {
    get: (): T => value,
    set(next: T): void {
      value = next;
      for (const listener of listeners) listener();
    },
    use(): T {
      const [, redraw] = useState({});
      useLayoutEffect(() => {
        const listener = () => redraw({});
        listeners.add(listener);
        return () => void listeners.delete(listener);
      }, []);
      return value;
    },
  };
}
