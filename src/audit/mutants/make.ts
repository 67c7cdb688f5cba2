import type { Output } from "../../env/task.js";
import { describeAction } from "../arguments.js";
import { fits } from "../baselines.js";
import { changedArguments } from "./changed-arguments.js";
import type { Material, Mutant, Mutants } from "./mutant.js";
import { nearMiss } from "./near-miss.js";
import { strayWrites } from "./stray-writes.js";

/** Each write on its own, and every call that makes a handoff or meets a requirement. */
function droppedCalls({ prepared: { dataset, task }, solution }: Material): Mutant[] {
  const required = task.advisory.includes("required_call") ? [] : task.requiredCalls;
  const acceptsNoHandoff = task.alternatives.some((actions) =>
    actions.every(({ tool }) => dataset.world.tool(tool)?.effect !== "handoff"),
  );
  return solution.actions.flatMap((action, at): Mutant[] => {
    const effect = dataset.world.tool(action.tool)?.effect;
    const mistake = `${describeAction(action)} is left out`;
    if (effect === "write")
      return [{ ...solution, actions: solution.actions.toSpliced(at, 1), mistake, wrong: "outcome" }];
    const isHandoff = effect === "handoff" && !acceptsNoHandoff;
    const pattern = required.find((call) => fits(action, call)) ?? (isHandoff && { ...action, compare: [] });
    if (!pattern || solution.actions.findIndex((other) => fits(other, pattern)) < at) return [];
    return [
      { ...solution, actions: solution.actions.filter((other) => !fits(other, pattern)), mistake, wrong: "always" },
    ];
  });
}

function wrongValues({ solution }: Material): Mutants[] {
  return solution.outputs.map(async function* ({ value, alternatives }): Mutants {
    for (const said of new Set([1, -1, 2, -2, 3].map((by) => nearMiss(value, by)))) {
      if (alternatives.includes(said)) continue;
      const outputs = solution.outputs.map(
        (output): Output => (output.value === value ? { ...output, value: said } : output),
      );
      const mistake = `the agent says ${JSON.stringify(said)} for ${JSON.stringify(value)}`;
      yield { ...solution, outputs, mistake, wrong: "always" };
    }
  });
}

/** One mutant from every place in the solution, and then further ones from each in turn while `wantsMore`. */
export async function* mutantsOf(material: Material, wantsMore: () => boolean): AsyncGenerator<Mutant> {
  yield* droppedCalls(material);
  const places = [...changedArguments(material), ...(await strayWrites(material)), ...wrongValues(material)];
  const firstRound = places.length;
  // A place that gives a mutant joins the end of the queue again.
  for (const [at, place] of places.entries()) {
    if (at >= firstRound && !wantsMore()) return;
    const { done, value } = await place.next();
    if (done) continue;
    places.push(place);
    yield value;
  }
}
