import type { Json, JsonObject } from "../../base/json.js";
import type { Tool } from "../../env/tool.js";
import { stateAfter } from "../../env/world.js";
import { isFreeText, type Leaf, leavesOf, type Path, replaced, type Scalar, shapeAt } from "../arguments.js";
import { catalogueOf } from "../catalogue.js";
import { isEffective, type Material, type Mutant, type Mutants } from "./mutant.js";
import { nearMiss } from "./near-miss.js";

const MOST_TRIES = 40;
const FROM_A_COLUMN = 4;

function firstOf<T>(values: Iterable<T>, count: number): T[] {
  const first: T[] = [];
  for (const value of values) if (first.push(value) === count) break;
  return first;
}

/** The most plausible first: what the reads showed, then the rest of the column, then a slip of the pen. */
function otherValues({ prepared, knowledge }: Material, tool: Tool, { path, name, value }: Leaf): Scalar[] {
  const shape = shapeAt(tool, path);
  if (typeof value === "boolean") return [!value];
  if (shape.enum) return shape.enum;
  const slips = [nearMiss(value), nearMiss(value, -1)];
  if (typeof value === "number") return slips;
  const seen = knowledge.candidatesFor(tool, name, shape);
  // Results list like beside like, such as the variants of one product.
  const at = seen.indexOf(value);
  const nearestFirst = seen.map((other, position) => ({ other, distance: Math.abs(position - at) }));
  const columns = catalogueOf(prepared.dataset).holding(value);
  return [
    ...nearestFirst
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_TRIES)
      .map(({ other }) => other),
    ...columns.flatMap(({ values }) => firstOf(values, FROM_A_COLUMN)),
    ...slips,
  ];
}

/** The path of the last item of each list that has several. */
function lastItems(value: Json, path: Path = []): Path[] {
  if (typeof value !== "object" || value === null) return [];
  if (!Array.isArray(value)) return Object.entries(value).flatMap(([key, item]) => lastItems(item, [...path, key]));
  const inner = value.flatMap((item, at) => lastItems(item, [...path, at]));
  return value.length > 1 ? [[...path, value.length - 1], ...inner] : inner;
}

/** For each value and each list in each write, the changes that the tool accepts. */
export function changedArguments(material: Material): Mutants[] {
  const { prepared, start, solution } = material;
  const { world } = prepared.dataset;
  return solution.actions.flatMap((action, at) => {
    const tool = world.tool(action.tool);
    if (tool?.effect !== "write") return [];

    async function* change(path: Path, parts: readonly (Scalar | undefined)[], wrong: Mutant["wrong"]): Mutants {
      const before = await stateAfter(world, start.state, solution.actions.slice(0, at));
      const after = await stateAfter(world, before, [action]);
      for (const part of parts) {
        const novel = { ...action, arguments: replaced(action.arguments, path, part) as JsonObject };
        if (!(await isEffective(world, before, after, novel))) continue;
        const mistake = `${path.join(".")} of ${action.tool} is ${part === undefined ? "left out" : JSON.stringify(part)}`;
        yield { ...solution, actions: solution.actions.with(at, novel), mistake, wrong, novel };
      }
    }

    return [
      ...leavesOf(action.arguments).map((leaf) => {
        const others = [...new Set(otherValues(material, tool, leaf))].filter((other) => other !== leaf.value);
        const isWorded = isFreeText(leaf) && !shapeAt(tool, leaf.path).enum;
        return change(leaf.path, others, isWorded ? "unasked" : "outcome");
      }),
      ...lastItems(action.arguments).map((path) => change(path, [undefined], "outcome")),
    ];
  });
}
