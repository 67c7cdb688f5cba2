import { canonicalJson } from "../../base/json.js";
import { oncePer } from "../../base/once.js";
import type { Dataset } from "../../env/dataset.js";
import type { State } from "../../env/world.js";
import type { Rehearsal } from "../rehearsal.js";
import type { Mutant } from "./mutant.js";
import { sameRows } from "./whole-state.js";

export type Fate = "killed" | "survived" | "needsJudge" | "equivalent" | "harmless";

/** Whether the mutant was really wrong, and so put the task to the test. */
export const isTried = (fate: Fate): boolean => fate !== "equivalent" && fate !== "harmless";

/** Every condition that some task of the dataset asserts. */
const conditionsOf = oncePer(({ tasks }: Dataset) => [
  ...new Map(tasks.flatMap(({ assertions }) => assertions).map((wanted) => [canonicalJson(wanted), wanted])).values(),
]);

const meets = ({ world }: Dataset, state: State, condition: ReturnType<typeof conditionsOf>[number]): boolean =>
  world.holds(state, condition.name, condition.arguments) === condition.expected;

const conditionsMet = oncePer(({ stage: { dataset }, state }: Rehearsal) =>
  conditionsOf(dataset).filter((condition) => meets(dataset, state, condition)),
);

/** It touches only what the domain leaves uncompared, and spoils nothing that any task cares about. */
function isHarmless(state: State, reference: Rehearsal): boolean {
  const { dataset } = reference.stage;
  return (
    sameRows(dataset.world, reference.state, state, true) &&
    conditionsMet(reference).every((condition) => meets(dataset, state, condition))
  );
}

/** `references` are the accepted solutions as played. */
export function fateOf({ wrong }: Mutant, { state, result, stage }: Rehearsal, references: readonly Rehearsal[]): Fate {
  if (result === "failed") return "killed";
  const { world } = stage.dataset;
  if (wrong !== "always" && references.some((reference) => sameRows(world, reference.state, state)))
    return "equivalent";
  if (wrong === "unasked" && references.some((reference) => isHarmless(state, reference))) return "harmless";
  return result === "passed" ? "survived" : "needsJudge";
}
