import type { Output } from "../../env/task.js";
import { describeAction } from "../arguments.js";
import { fits } from "../baselines.js";
import { changedArguments } from "./changed-arguments.js";
import type { Material, Mutant } from "./mutant.js";
import { nearMiss } from "./near-miss.js";
import { strayWrites } from "./stray-writes.js";

/** Each write on its own, and every call that makes a handoff or meets a requirement. */
function droppedCalls({ stage: { dataset, task }, solution }: Material): Mutant[] {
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

function wrongValues({ solution }: Material): Mutant[] {
  return solution.outputs.flatMap(({ value, alternatives }): Mutant[] => {
    const said = [1, -1, 2].map((by) => nearMiss(value, by)).find((other) => !alternatives.includes(other));
    if (said === undefined) return [];
    const outputs = solution.outputs.map(
      (output): Output => (output.value === value ? { ...output, value: said } : output),
    );
    const mistake = `the agent says ${JSON.stringify(said)} for ${JSON.stringify(value)}`;
    return [{ ...solution, outputs, mistake, wrong: "always" }];
  });
}

export function mutantsOf(material: Material): Mutant[] {
  return [droppedCalls, changedArguments, strayWrites, wrongValues].flatMap((make) => make(material));
}
