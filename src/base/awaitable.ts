/** What may have to be waited for. Hot loops wait only for a real promise, so that SQLite's calls run back to back. */
export type Awaitable<T> = T | Promise<T>;

/** `filter`, waiting for each answer before it asks for the next. */
export async function filterInTurn<T>(items: Iterable<T>, keeps: (item: T) => Awaitable<unknown>): Promise<T[]> {
  const kept: T[] = [];
  for (const item of items) if (await keeps(item)) kept.push(item);
  return kept;
}

/** Works through the items, `lanes` at a time. After an error nothing more begins, and what is under way ends first. */
export async function inLanes<T>(items: Iterable<T>, lanes: number, work: (item: T) => Promise<void>): Promise<void> {
  // A lane that throws closes this generator, which ends the other lanes' loops too.
  const queue = (function* () {
    yield* items;
  })();
  const errors: unknown[] = [];
  const lane = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: lanes }, () => lane().catch((error: unknown) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}
