export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** The largest value, or 0 when there is none. Unlike `Math.max(...values)`, it takes a list of any length. */
export const highest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), 0);

/** Items whose keys are equal as JSON, in the order in which the keys first appear. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** Without its undefined fields, which would erase what they are spread over. */
export function definedFields<T extends object>(fields: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}

export function pick<T>(fields: Record<string, T>, names: readonly string[]): Record<string, T>;
export function pick<T extends object>(fields: T, names: readonly string[]): Partial<T>;
export function pick(fields: object, names: readonly string[]): object {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));
}

export function valueAt(value: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((part, step) => (typeof part === "object" && part ? Reflect.get(part, step) : undefined), value);
}

/** Sets a nested field, and makes the objects on the way to it. */
export function putAt(holder: object, [key = "", ...rest]: readonly string[], value: unknown): void {
  if (rest.length === 0) Reflect.set(holder, key, value);
  else {
    const inner: object = Reflect.get(holder, key) ?? {};
    Reflect.set(holder, key, inner);
    putAt(inner, rest, value);
  }
}
