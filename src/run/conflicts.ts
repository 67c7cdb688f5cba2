import { InputError, type Problem } from "../base/errors.js";
import { suggest } from "../base/suggest.js";
import type { Model } from "../llm/model.js";
import type { Stage } from "../sim/stage.js";
import { ADDRESS_FORMS, kindOfAgent } from "./agent-address.js";
import { MODEL_ROLES, type ModelRole, type RunSettings } from "./settings.js";

/** Settings that would be silently ignored are refused instead. */
export function refuseConflicts(settings: RunSettings): void {
  const { agent, user, mode, models, plant, behaviours, openingLines } = settings;
  const conflicts: [found: unknown, problem: string, fix: string][] = [
    [models.agent && agent !== "llm", `--agent-llm names a model, but the agent is ${agent}`, "Leave one of them out."],
    [
      mode !== "solo" && models.user && user !== "llm",
      `--user-llm names a model, but the user is ${user}`,
      "Leave one of them out. For a scripted opening, use --user-llm with --opening-lines N.",
    ],
    [mode === "solo" && user !== "none", "solo mode has no user", "Leave --user out."],
    [
      plant && agent !== "reference",
      "only the reference agent can have a fault planted",
      "Leave out --plant or the agent.",
    ],
    [
      (settings.agentMemory || settings.agentMcp || settings.agentTimeout) && !kindOfAgent(agent),
      `--agent-memory, --agent-mcp and --agent-timeout are for your own agent, but the agent is ${agent}`,
      `Leave them out, or name it with --agent. ${ADDRESS_FORMS}`,
    ],
    [behaviours.length > 0 && user !== "llm", "behaviours need a model as the user", "Add --user-llm MODEL."],
    [openingLines && user !== "llm", "a scripted opening needs a model to take over", "Add --user-llm MODEL."],
    [
      (agent === "oracle") !== (user === "oracle") && mode !== "solo",
      "the oracle plays both seats",
      "Name only --agent oracle.",
    ],
  ];
  const problems = conflicts.filter(([found]) => found).map(([, problem, fix]) => ({ problem, fix }));
  if (problems.length > 0) throw new InputError(problems);
}

function unpricedModels(
  settings: RunSettings,
  stages: readonly Stage[],
  models: Partial<Record<ModelRole, Model>>,
): Problem[] {
  const episodeCap = stages.some(({ budget }) => budget.maxCost !== undefined);
  const capped = (role: ModelRole) =>
    settings.maxRunCost !== undefined || (episodeCap && (role === "agent" || role === "user"));
  return MODEL_ROLES.filter((role) => capped(role) && models[role]?.priced === false).map((role) => ({
    problem: `a cost cap is set, but the price of the ${role} model ${models[role]?.name} is unknown`,
    fix: `Give it with --${role}-price INPUT,OUTPUT (US dollars for a million tokens), or cap tokens with --max-tokens instead.`,
  }));
}

function unknownTools(stages: readonly Stage[]): Problem[] {
  const tools = stages[0]?.dataset.domain.tools.map(({ name }) => name) ?? [];
  const classes = new Map(stages.map(({ budget }) => [budget.name, budget]));
  return [...classes.values()].flatMap(({ name, allowedTools = [], maxCalls = {} }) =>
    [...allowedTools, ...Object.keys(maxCalls).filter((tool) => tool !== "*")]
      .filter((tool) => !tools.includes(tool))
      .map((tool) => ({ field: `budget class ${name}`, problem: `unknown tool "${tool}"`, fix: suggest(tool, tools) })),
  );
}

/** A cap that could never be reached is refused. */
export function refuseIdleCaps(
  settings: RunSettings,
  stages: readonly Stage[],
  models: Partial<Record<ModelRole, Model>>,
): void {
  const problems = [...unpricedModels(settings, stages, models), ...unknownTools(stages)];
  if (problems.length > 0) throw new InputError(problems);
}

/** One file may serve several domains and splits, so only a file that touches no task at all is worth a word. */
export function unusedBudgets({ budgets }: RunSettings, stages: readonly Stage[]): string | undefined {
  const inUse = [...new Set(stages.map(({ budget }) => budget.name))];
  if (!budgets || budgets.classes.some(({ name }) => inUse.includes(name))) return undefined;
  return `The budget file changes nothing, because it has none of these tasks' classes: ${inUse.join(", ")}.`;
}
