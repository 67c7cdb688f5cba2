type Store<Key, Value> = Pick<Map<Key, Value>, "get" | "delete"> & { set(key: Key, value: Value): unknown };

/** The value that is kept for a key, which is computed if there is none. */
export function keptIn<Key, Value>(known: Store<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  const kept = known.get(key);
  if (kept !== undefined) return kept;
  const value = compute(key);
  known.set(key, value);
  // A backend that failed once may answer the next time.
  if (value instanceof Promise) value.catch(() => known.delete(key));
  return value;
}

/** Computes a value for an object the first time it is asked for, and keeps it as long as the object lives. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => keptIn(known, key, compute);
}

/** Remembers a function of text for its latest arguments. It forgets them all at once, which keeps memory flat. */
export function recently<Value>(most: number, compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const kept = known.get(text);
    if (kept !== undefined) return kept;
    if (known.size >= most) known.clear();
    const value = compute(text);
    known.set(text, value);
    return value;
  };
}

/** Computes a value the first time it is asked for. */
export function once<Value>(compute: () => Value): () => Value {
  const kept = oncePer(compute);
  return () => kept(compute);
}
