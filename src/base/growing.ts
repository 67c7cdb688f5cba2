/** The versions of one list, each of which begins with the one before it. */
interface Line {
  length: number;
}

const lines = new WeakMap<readonly unknown[], Line>();

/**
 * A plain copy of a list with more at its end. The first copy that is made of a list carries on what followers have
 * read of it. Any other is a fork, which they read once from its start.
 */
export function appended<T>(list: readonly T[], more: readonly T[]): readonly T[] {
  const longer = list.concat(more);
  const known = lines.get(list);
  const line = known?.length === list.length ? known : { length: 0 };
  line.length = longer.length;
  lines.set(longer, line);
  return longer;
}

/** A list that is only ever added to, for readers who may do as they like with their copies. */
export class Growing<T> {
  private readonly items: T[] = [];
  private readonly line: Line = { length: Number.NaN };

  add(item: T): void {
    this.items.push(item);
  }

  copy(): T[] {
    const copy = this.items.slice();
    lines.set(copy, this.line);
    return copy;
  }
}

/**
 * Something that is worked out from a list item by item, such as a count. Asked about a list that has grown, it reads
 * only what is new. `add` changes the result in place, so a caller must not keep it while the list grows.
 */
export function follower<T, Result, Context = void>(
  begin: (context: Context) => Result,
  add: (result: Result, item: T, at: number, context: Context) => void,
): (list: readonly T[], context: Context) => Result {
  const kept = new WeakMap<Line, { context: Context; read: number; result: Result }>();
  return (list, context) => {
    const line = lines.get(list);
    let place = line && kept.get(line);
    if (!place || place.context !== context || place.read > list.length) {
      place = { context, read: 0, result: begin(context) };
      if (line) kept.set(line, place);
    }
    for (; place.read < list.length; place.read++) add(place.result, list[place.read] as T, place.read, context);
    return place.result;
  };
}

/** How many items two lists have in common at their start. For versions of one list, it reads none of them. */
export function sharedStart<T>(a: readonly T[], b: readonly T[]): number {
  const most = Math.min(a.length, b.length);
  if (lines.has(a) && lines.get(a) === lines.get(b)) return most;
  let shared = 0;
  while (shared < most && a[shared] === b[shared]) shared++;
  return shared;
}
