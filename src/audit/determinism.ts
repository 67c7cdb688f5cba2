import type { Action } from "../env/task.js";
import { outcomeText, type State, type World } from "../env/world.js";
import type { Evidence } from "../grade/evidence.js";
import type { Stage } from "../sim/stage.js";
import type { Flaw } from "./problem.js";

/** Moves every field of a date, and far enough to cross any deadline. */
const CLOCK_SHIFT_MS = -((20 * 365 + 45) * 86_400 + 5 * 3600 + 7 * 60 + 11) * 1000 - 13;
const PRESENT_MS = 5000;

/** Runs synchronous work under a shifted clock, and notes whether it drew a random number. */
function disturbed(work: () => string): { value: string; drew: boolean } {
  const [RealDate, random] = [Date, Math.random];
  const now = () => RealDate.now() + CLOCK_SHIFT_MS;
  let drew = false;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args) => Reflect.construct(target, args.length > 0 ? args : [now()]),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
  Math.random = () => {
    drew = true;
    return random();
  };
  try {
    return { value: work(), drew };
  } finally {
    globalThis.Date = RealDate;
    Math.random = random;
  }
}

/** SQLite's clock cannot be shifted, but it leaves the present behind, as text or as a Unix time. */
function holdsThePresent(text: string): boolean {
  const asText = (text.match(/\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d/g) ?? []).map((time) => Date.parse(`${time}Z`));
  const asUnix = (text.match(/\b\d{10}(?:\d{3})?\b/g) ?? []).map((time) => Number(time.padEnd(13, "0")));
  return [...asText, ...asUnix].some((time) => Math.abs(Date.now() - time) < PRESENT_MS);
}

function instability(what: string, work: () => string, given?: State): Flaw[] {
  const flaw = (why: string): Flaw[] => [{ kind: "nondeterministic", detail: `${what} ${why}.` }];
  const first = work();
  const { value, drew } = disturbed(work);
  if (drew) return flaw("calls Math.random()");
  if (value !== first) return flaw("gives another result when run again at another time");
  return holdsThePresent(first) && !holdsThePresent(JSON.stringify(given ?? "")) ? flaw("reads SQLite's clock") : [];
}

export function unstableSetUp({ dataset: { world }, task }: Stage): Flaw[] {
  return instability("The set-up", () => JSON.stringify(world.setUp(task.setup)));
}

export function unstableCall(world: World, state: State, action: Action): Flaw[] {
  return instability(
    action.tool,
    () => {
      const outcome = world.perform(state, action);
      return outcomeText(outcome) + JSON.stringify(outcome.state);
    },
    state,
  );
}

export function unstableAssertions({ stage: { dataset, task }, state }: Evidence): Flaw[] {
  return task.assertions.flatMap(({ name, arguments: args }) =>
    instability(`The assertion ${name}`, () => String(dataset.world.holds(state, name, args))),
  );
}
