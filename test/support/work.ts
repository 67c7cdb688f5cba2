import { stepsOf } from "./backtracking.js";

/** On a text no longer than this, whatever a pattern does is bounded, so only the distance that it covers counts. */
const BOUNDED = 1000;
const MOST_STEPS_A_CHARACTER = 500;
const WITH_CALLBACK = ["some", "every", "find", "findIndex", "findLast", "findLastIndex", "filter", "map", "flatMap"];

type Method = (this: never, ...values: never[]) => unknown;

/**
 * The work that a task does on texts and lists, for each pattern, callback or method that does it. It counts inside the
 * built-in methods, where a pass over all that came before would otherwise look like one step.
 */
export async function workOf(task: () => Promise<unknown>): Promise<Map<string, number>> {
  const work = new Map<string, number>();
  const restores: (() => void)[] = [];
  let isCounting = false;
  function watch<Self>(
    owner: object,
    name: string,
    cost: (self: Self, values: unknown[], run: () => unknown) => unknown,
  ) {
    const method: Method = Reflect.get(owner, name);
    restores.push(() => Reflect.set(owner, name, method));
    Reflect.set(owner, name, function (this: Self, ...values: unknown[]) {
      const run = () => Reflect.apply(method, this, values);
      return isCounting ? cost(this, values, run) : run();
    });
  }
  function add(site: string, amount: () => number): void {
    isCounting = false;
    const soFar = work.get(site) ?? 0;
    if (soFar < Infinity) work.set(site, soFar + amount());
    isCounting = true;
  }

  watch<RegExp>(RegExp.prototype, "exec", (pattern, [subject], run) => {
    const [text, from] = [String(subject), pattern.global || pattern.sticky ? pattern.lastIndex : 0];
    const found = run() as RegExpExecArray | null;
    const end = found ? found.index + found[0].length : pattern.sticky ? from : text.length;
    if (text.length <= BOUNDED) add(`/${pattern.source}/`, () => end - from + 1);
    else
      add(`/${pattern.source}/ on a long text`, () =>
        stepsOf(pattern, text, from, MOST_STEPS_A_CHARACTER * text.length),
      );
    return found;
  });
  for (const name of WITH_CALLBACK) {
    watch<unknown[]>(Array.prototype, name, (list, values, run) => {
      const callback = values[0] as (...given: unknown[]) => unknown;
      let calls = 0;
      values[0] = (...given: unknown[]) => ++calls && callback(...given);
      const result = run();
      if (list.length > 0) add(`${name}(${callback})`, () => calls);
      return result;
    });
  }
  for (const owner of [Array.prototype, String.prototype]) {
    const kind = owner === Array.prototype ? "list" : "text";
    for (const name of ["includes", "indexOf"]) {
      watch<string>(owner, name, (all, [wanted, from = 0], run) => {
        add(`${kind}.${name}`, () => (all.indexOf(wanted as string, Number(from)) + 1 || all.length) - Number(from));
        return run();
      });
    }
  }
  for (const [owner, name] of [
    [Array.prototype, "slice"],
    [Array.prototype, "join"],
    [String.prototype, "toLowerCase"],
    [String.prototype, "split"],
  ] as const) {
    watch(owner, name, (_self, _values, run) => {
      const result = run() as { length: number };
      add(name, () => result.length);
      return result;
    });
  }

  try {
    isCounting = true;
    await task();
  } finally {
    isCounting = false;
    for (const restore of restores) restore();
  }
  return work;
}
