/** What may have to be waited for. Hot loops wait only for a real promise, so that SQLite's calls run back to back. */
export type Awaitable<T> = T | Promise<T>;

/** `filter`, waiting for each answer before it asks for the next. */
export async function filterInTurn<T>(items: Iterable<T>, keeps: (item: T) => Awaitable<unknown>): Promise<T[]> {
  const kept: T[] = [];
  for (const item of items) if (await keeps(item)) kept.push(item);
  return kept;
}
