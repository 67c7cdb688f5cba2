import { oncePer } from "../../base/once.js";
import type { State } from "../../env/world.js";
import { isOwn } from "../../sim/episode.js";
import type { PreparedTask } from "../../sim/prepared-task.js";
import { missedCall } from "../calls.js";
import type { FullEvidence, GraderCheck } from "../evidence.js";
import type { Solved } from "../solution.js";
import { solutionsOf } from "../solution.js";
import { causeOfWrite, discrepancy, writesIn } from "./blame.js";

/** The accepted solution nearest to a state, and how they differ. Trials that made the same writes share their state. */
const nearestTo = oncePer((prepared: PreparedTask) => {
  const { world } = prepared.dataset;
  const scope = prepared.rules.comparesEverything ? "strict" : "graded";
  return oncePer(async (state: State) => {
    const all = (await solutionsOf(prepared)).map((solution) => ({
      solution,
      diff: world.diff(solution.state, state, scope),
    }));
    return {
      all,
      ...all.reduce((nearest, other) => (other.diff.patch.length < nearest.diff.patch.length ? other : nearest)),
    };
  });
});

/** How many of a solution's writes were still to make when the episode's own part began. */
async function writesDue({ prepared, episode, calls, state }: FullEvidence, solution: Solved): Promise<number> {
  const start = calls.find(({ message }) => isOwn(episode, message))?.before ?? state;
  const { diff } = (await nearestTo(prepared)(start)).all.find((one) => one.solution === solution) ?? {};
  const inherited = writesIn(calls).filter(({ message }) => !isOwn(episode, message));
  return diff ? (await discrepancy(prepared.dataset.world, inherited, solution, diff)).missing.length : 0;
}

/** On a failure, the evidence is the difference from the nearest accepted state, and the calls that made it. */
export const stateCheck: GraderCheck = {
  kind: "state",
  name: "final state",
  async run(evidence) {
    const { prepared, state, calls } = evidence;
    const { world, domain } = prepared.dataset;
    if (Object.keys(domain.schema).length === 0 && !world.sessions) return [];
    const { solution, diff } = await nearestTo(prepared)(state);
    const { patch, rows } = diff;
    const found =
      patch.length > 0 ? await discrepancy(world, writesIn(calls), solution, diff) : { wrong: [], missing: [] };
    const { wrong, missing } = found;
    const score = async () => {
      const required = await writesDue(evidence, solution);
      return { required, achieved: Math.max(0, required - missing.length), damage: wrong.length };
    };
    if (patch.length === 0) return { passed: true, patch, score };
    const ofWrites = wrong.map((write) => causeOfWrite(world, write, found, solution));
    const neverCame = missing.filter(({ action }) => !ofWrites.some(({ call }) => call?.expected === action.arguments));
    const causes = [...ofWrites, ...neverCame.map(({ action }) => missedCall(evidence, action, "missed_write"))];
    const tables = [...new Set(rows.map(({ table }) => table))].join(", ");
    const count = `${rows.length === 1 ? "1 row differs" : `${rows.length} rows differ`} in ${tables}.`;
    const detail = [count, ...causes.map((cause) => cause.detail)].join(" ");
    const messages = [...new Set(wrong.map(({ message }) => message))];
    return { passed: false, detail, messages, patch, rows, causes, score };
  },
};
