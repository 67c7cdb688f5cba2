import { filterInTurn } from "../../base/awaitable.js";
import { canonicalJson } from "../../base/json.js";
import { oncePer } from "../../base/once.js";
import type { Dataset } from "../../env/dataset.js";
import type { State } from "../../env/world.js";
import type { AuditEpisode } from "../play.js";
import type { Mutant } from "./mutant.js";

export type Fate = "killed" | "survived" | "needsJudge" | "equivalent" | "harmless";

/** Whether the mutant was really wrong, and so put the task to the test. */
export const isTried = (fate: Fate): boolean => fate !== "equivalent" && fate !== "harmless";

/** Every condition that some task of the dataset asserts. */
const conditionsOf = oncePer(({ tasks }: Dataset) => [
  ...new Map(tasks.flatMap(({ assertions }) => assertions).map((wanted) => [canonicalJson(wanted), wanted])).values(),
]);

/** Those of the conditions that a state meets. */
const metBy = ({ world }: Dataset, state: State, conditions: ReturnType<typeof conditionsOf>) =>
  filterInTurn(
    conditions,
    async ({ name, arguments: args, expected }) => (await world.holds(state, name, args)) === expected,
  );

const conditionsMet = oncePer(({ prepared: { dataset }, state }: AuditEpisode) =>
  metBy(dataset, state, conditionsOf(dataset)),
);

/** It touches only what the domain leaves uncompared, and spoils nothing that any task cares about. */
async function isHarmless(state: State, reference: AuditEpisode): Promise<boolean> {
  const { dataset } = reference.prepared;
  if (!dataset.world.same(reference.state, state, "graded")) return false;
  const wanted = await conditionsMet(reference);
  return (await metBy(dataset, state, wanted)).length === wanted.length;
}

/** `references` are the accepted solutions as played. */
export async function fateOf(
  { wrong }: Mutant,
  { state, result, prepared }: AuditEpisode,
  references: readonly AuditEpisode[],
): Promise<Fate> {
  if (result === "failed") return "killed";
  const { world } = prepared.dataset;
  if (wrong !== "always" && references.some((reference) => world.same(reference.state, state, "strict")))
    return "equivalent";
  if (wrong === "unasked" && (await filterInTurn(references, (reference) => isHarmless(state, reference)))[0])
    return "harmless";
  return result === "passed" ? "survived" : "needsJudge";
}
