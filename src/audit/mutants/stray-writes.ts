import { canonicalJson, type JsonObject } from "../../base/json.js";
import type { Action } from "../../env/task.js";
import type { Tool } from "../../env/tool.js";
import { ownerOf, stateAfter } from "../../env/world.js";
import { describeAction, filled, type Scalar, type Shape, shapeAt } from "../arguments.js";
import { catalogueOf } from "../catalogue.js";
import { isEffective, type Material, type Mutants } from "./mutant.js";

const GUESSES = 12;
const BORROWED = 6;

/** Calls made up from what the agent has read, and then calls from other tasks' solutions. */
export function callsOf(tool: Tool, { prepared, knowledge, random }: Material): Action[] {
  const catalogue = catalogueOf(prepared.dataset);
  const pools = new Map<string, Scalar[]>();
  function choose(name: string, shape: Shape): Scalar {
    const isAmount = (shape.type === "number" || shape.type === "integer") && !/id$/i.test(name) && !shape.enum;
    if (isAmount) return (shape.minimum ?? 0) + random.int(1, 2);
    const pool = pools.get(name) ?? knowledge.candidatesFor(tool, name, shape);
    pools.set(name, pool);
    if (pool.length > 0) return random.pick(pool);
    return catalogue.sourcesOf(tool, name)[0]?.values.values().next().value ?? "other";
  }
  const guesses = Array.from({ length: GUESSES }, () => ({
    tool: tool.name,
    arguments: filled(shapeAt(tool), choose) as JsonObject,
  }));
  const calls = [...guesses, ...random.shuffle(catalogue.examplesOf(tool)).slice(0, BORROWED)];
  return [...new Map(calls.map((call) => [canonicalJson(call), call])).values()];
}

export const isOffered = ({ prepared }: Material, tool: Tool): boolean =>
  (ownerOf(tool) === "user" ? prepared.task.userTools : prepared.budget.allowedTools)?.includes(tool.name) ?? true;

/** The solution and then one more write that changes something, for each write tool that the task offers. */
export async function strayWrites(material: Material): Promise<Mutants[]> {
  const { prepared, start, solution } = material;
  const { world } = prepared.dataset;
  const end = await stateAfter(world, start.state, solution.actions);

  async function* straysOf(tool: Tool): Mutants {
    // A write that some solution needs from the agent matters, wherever it lands.
    const matters = ownerOf(tool) === "agent" && catalogueOf(prepared.dataset).examplesOf(tool).length > 0;
    for (const novel of callsOf(tool, material)) {
      if (!(await isEffective(world, end, end, novel))) continue;
      const mistake = `${describeAction(novel)} is done as well`;
      yield {
        ...solution,
        actions: [...solution.actions, novel],
        mistake,
        wrong: matters ? "outcome" : "unasked",
        novel,
      };
    }
  }

  return world.domain.tools.filter((tool) => tool.effect === "write" && isOffered(material, tool)).map(straysOf);
}
