import type { Action } from "../env/task.js";
import { isAwaited } from "../env/tool.js";
import type { State, World } from "../env/world.js";
import { outcomeText, perform } from "../env/world.js";
import type { FullEvidence } from "../grade/evidence.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import type { Flaw } from "./problem.js";

/** Moves every field of a date, and far enough to cross any deadline. */
const CLOCK_SHIFT_MS = -((20 * 365 + 45) * 86_400 + 5 * 3600 + 7 * 60 + 11) * 1000 - 13;
const PRESENT_MS = 5000;

/** Runs work under a shifted clock, and notes whether it drew a random number. */
async function disturbed(work: () => Promise<string>): Promise<{ value: string; drew: boolean }> {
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
    return { value: await work(), drew };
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

async function instability(world: World, what: string, work: () => Promise<string>, given?: State): Promise<Flaw[]> {
  // A clock outside the process cannot be shifted, so there whole solutions are played twice instead.
  if (world.sessions) return [];
  const flaw = (why: string): Flaw[] => [{ kind: "nondeterministic", detail: `${what} ${why}.` }];
  const first = await work();
  const { value, drew } = await disturbed(work);
  if (drew) return flaw("calls Math.random()");
  if (value !== first) return flaw("gives another result when run again at another time");
  return holdsThePresent(first) && !holdsThePresent(JSON.stringify(given ?? "")) ? flaw("reads SQLite's clock") : [];
}

export function unstableSetUp({ dataset: { world }, task }: PreparedTask): Promise<Flaw[]> {
  // A copy of the steps, for which the world remembers no result.
  return instability(world, "The set-up", async () => JSON.stringify(await world.start([...task.setup])));
}

export async function unstableCall(world: World, state: State, action: Action): Promise<Flaw[]> {
  const tool = world.tool(action.tool);
  if (tool && isAwaited(tool)) return [];
  return instability(
    world,
    action.tool,
    async () => {
      const outcome = await perform(world, state, action);
      return outcomeText(outcome) + JSON.stringify(outcome.state);
    },
    state,
  );
}

export async function unstableAssertions({ prepared: { dataset }, task, state }: FullEvidence): Promise<Flaw[]> {
  const flaws: Flaw[] = [];
  for (const { name, arguments: args } of task.assertions) {
    flaws.push(
      ...(await instability(dataset.world, `The assertion ${name}`, async () =>
        String(await dataset.world.holds(state, name, args)),
      )),
    );
  }
  return flaws;
}
