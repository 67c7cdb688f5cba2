import { oncePer } from "../../base/once.js";
import type { Domain } from "../../env/domain.js";
import type { State } from "../../env/world.js";
import { stateAfter } from "../../env/world.js";
import type { PreparedTask } from "../../sim/prepared-task.js";
import { replayOn } from "../../sim/prepared-task.js";
import type { GraderCheck } from "../evidence.js";
import { diffStates } from "./diff.js";
import type { DiffRules } from "./rows.js";

const everythingOf = oncePer((domain: Domain): DiffRules => ({ ...domain, uncompared: [] }));

/** The state that each accepted solution leads to. */
const acceptedStates = oncePer(async (prepared: PreparedTask): Promise<State[]> => {
  const { dataset, task } = prepared;
  const { state: start } = await replayOn(prepared, task.history);
  return Promise.all([task.actions, ...task.alternatives].map((actions) => stateAfter(dataset.world, start, actions)));
});

/** How a state differs from the nearest accepted one. Trials that made the same writes share their state. */
const nearestDiff = oncePer((prepared: PreparedTask) => {
  const { world, domain } = prepared.dataset;
  const rules = prepared.rules.comparesEverything ? everythingOf(domain) : domain;
  return oncePer(async (state: State) =>
    (await acceptedStates(prepared))
      .map((expected) => diffStates(world, expected, state, rules))
      .reduce((nearest, other) => (other.patch.length < nearest.patch.length ? other : nearest)),
  );
});

/** On a failure, the evidence is the difference from the nearest accepted state. */
export const stateCheck: GraderCheck = {
  kind: "state",
  name: "final state",
  async run({ prepared, state, calls }) {
    const { world, domain } = prepared.dataset;
    if (Object.keys(domain.schema).length === 0) return [];
    const { patch, rows } = await nearestDiff(prepared)(state);
    if (patch.length === 0) return { passed: true, patch };
    const tables = [...new Set(rows.map(({ table }) => table))];
    const writes = calls.filter(({ before, outcome }) =>
      world.show(before, outcome.state).some((changed) => tables.some((table) => changed.has(table))),
    );
    const detail = `${rows.length === 1 ? "1 row differs" : `${rows.length} rows differ`} in ${tables.join(", ")}.`;
    return { passed: false, detail, messages: [...new Set(writes.map(({ message }) => message))], patch, rows };
  },
};
