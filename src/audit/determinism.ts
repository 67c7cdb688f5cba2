import type { Action } from "../env/task.js";
import { outcomeText, type State, type World } from "../env/world.js";
import type { Stage } from "../sim/stage.js";
import type { Flaw } from "./problem.js";

/** Moves every field of a date, and far enough to cross any deadline. */
const CLOCK_SHIFT_MS = -((20 * 365 + 45) * 86_400 + 5 * 3600 + 7 * 60 + 11) * 1000 - 13;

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

function instability(what: string, work: () => string): Flaw[] {
  const flaw = (why: string): Flaw[] => [{ kind: "nondeterministic", detail: `${what} ${why}.` }];
  const first = work();
  const { value, drew } = disturbed(work);
  if (drew) return flaw("calls Math.random()");
  if (value !== first) return flaw("gives another result when run again at another time");
  // SQLite's clock cannot be shifted, but it leaves the present minute behind.
  const minute = new Date().toISOString().slice(0, 16).replace("T", " ");
  return first.includes(minute) ? flaw("reads SQLite's clock") : [];
}

export function unstableSetUp({ dataset: { world }, task }: Stage): Flaw[] {
  return instability("The set-up", () => JSON.stringify(world.setUp(task.setup)));
}

export function unstableCall(world: World, state: State, action: Action): Flaw[] {
  return instability(action.tool, () => {
    const outcome = world.perform(state, action);
    return outcomeText(outcome) + JSON.stringify(outcome.state);
  });
}
