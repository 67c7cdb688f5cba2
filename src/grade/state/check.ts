import { oncePer } from "../../base/once.js";
import type { Dataset } from "../../env/dataset.js";
import { replay } from "../../env/replay.js";
import type { State } from "../../env/world.js";
import { initialState, type Stage } from "../../sim/stage.js";
import type { Evidence, Judgement } from "../evidence.js";
import { diffStates } from "./diff.js";
import type { ComparedWorld } from "./rows.js";

/** τ²-bench compares both stores whole, so on its tasks nothing is left out. */
const comparedWorld = oncePer(({ world, protocol }: Dataset): ComparedWorld => {
  const { tables, store, domain } = world;
  return protocol === "tau2" ? { tables, store, domain: { ...domain, uncompared: [] } } : world;
});

/** The state that each accepted solution leads to. A step that fails is skipped, as in τ²-bench; `audit` reports it. */
const acceptedStates = oncePer((stage: Stage): State[] => {
  const { dataset, task, mode } = stage;
  const { world } = dataset;
  const start = replay(world, initialState(stage), task.history, mode === "solo").state;
  return [task.actions, ...task.alternatives].map((actions) =>
    actions.reduce(
      (state, action) => (world.tool(action.tool)?.effect === "write" ? world.perform(state, action).state : state),
      start,
    ),
  );
});

/** How a state differs from the nearest accepted one. Trials that made the same writes share their state. */
const nearestDiff = oncePer((stage: Stage) =>
  oncePer((state: State) =>
    acceptedStates(stage)
      .map((expected) => diffStates(comparedWorld(stage.dataset), expected, state))
      .reduce((nearest, other) => (other.patch.length < nearest.patch.length ? other : nearest)),
  ),
);

/** On a failure, the evidence is the difference from the nearest accepted state. */
export function checkState({ stage, state, calls }: Evidence): Judgement[] {
  const { world } = stage.dataset;
  if (world.tables.length === 0) return [];
  const { patch, rows } = nearestDiff(stage)(state);
  const check = { kind: "state", name: "final state" } as const;
  if (patch.length === 0) return [{ ...check, passed: true, patch }];
  const tables = [...new Set(rows.map(({ table }) => table))];
  const writes = calls.filter(({ before, outcome }) =>
    tables.some((table) => before.changes[table] !== outcome.state.changes[table]),
  );
  const detail = `${rows.length === 1 ? "1 row differs" : `${rows.length} rows differ`} in ${tables.join(", ")}.`;
  return [
    { ...check, passed: false, detail, messages: [...new Set(writes.map(({ message }) => message))], patch, rows },
  ];
}
