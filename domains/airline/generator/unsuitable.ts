/** The random draws do not make a sound task, say because two flights tie. The task is drawn again. */
export class Unsuitable extends Error {}

export function need(condition: boolean): asserts condition {
  if (!condition) throw new Unsuitable();
}

export function needed<T>(value: T | undefined): T {
  need(value !== undefined);
  return value;
}
