import { InputError, type Problem } from "../base/errors.js";
import { suggest } from "../base/suggest.js";
import { hasCode } from "../env/check.js";
import { ADDRESS_FORMS, kindOfAgent, readsPrompt } from "../settings/agent-address.js";
import { MODEL_ROLES, type ModelRole, type Settings } from "../settings/schema.js";
import { MODES } from "../sim/modes.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import type { Models } from "./models.js";

/** Settings that would be silently ignored are refused instead. */
export function refuseConflicts(settings: Settings): void {
  const { agent, user, mode, models, plant, behaviours, openingLines } = settings;
  const { hasCustomer } = MODES[mode];
  const conflicts: [found: unknown, problem: string, fix: string][] = [
    [models.agent && agent !== "llm", `--agent-llm names a model, but the agent is ${agent}`, "Leave one of them out."],
    [
      hasCustomer && models.user && user !== "llm",
      `--user-llm names a model, but the user is ${user}`,
      "Leave one of them out. For a scripted opening, use --user-llm with --opening-lines N.",
    ],
    [!hasCustomer && user !== "none", "solo mode has no user", "Leave --user out."],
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
    [
      (settings.agentPrompt || settings.agentPromptExtra) && !readsPrompt(agent),
      `--agent-prompt and --agent-prompt-extra change a prompt, but the agent ${agent} reads none`,
      "Leave them out, or name a model with --agent-llm.",
    ],
    [
      settings.agentPrice && !kindOfAgent(agent),
      `agentPrice is for your own agent, but the agent is ${agent}`,
      "Leave it out. A model's price goes in models.agent.price.",
    ],
    [
      settings.agentBody && kindOfAgent(agent) !== "URL",
      `--agent-body is for an agent at a plain URL, but the agent is ${agent}`,
      "Leave it out. For a model, use --agent-llm-args.",
    ],
    [
      (settings.agentMcpListen || settings.agentMcpUrl) && !settings.agentMcp,
      "--agent-mcp-listen and --agent-mcp-url have no endpoints to serve",
      "Add --agent-mcp, or leave them out.",
    ],
    [
      models.reader && user !== "script" && !openingLines,
      `--reader-llm reads for a script, but the user is ${user}`,
      "Add --user script, or leave it out.",
    ],
    [behaviours.length > 0 && user !== "llm", "behaviours need a model as the user", "Add --user-llm MODEL."],
    [
      settings.userGuard && user !== "llm",
      "--user-guard checks a model's replies, but no model plays the customer",
      "Add --user-llm MODEL, or leave it out.",
    ],
    [openingLines && user !== "llm", "a scripted opening needs a model to take over", "Add --user-llm MODEL."],
    [
      (agent === "oracle") !== (user === "oracle") && hasCustomer,
      "the oracle plays both seats",
      "Name only --agent oracle.",
    ],
  ];
  const problems = conflicts.filter(([found]) => found).map(([, problem, fix]) => ({ problem, fix }));
  if (problems.length > 0) throw new InputError(problems);
}

function unpricedModels(settings: Settings, preparedTasks: readonly PreparedTask[], models: Models): Problem[] {
  const episodeCap = preparedTasks.some(({ budget }) => budget.maxCost !== undefined);
  const capped = (role: ModelRole) =>
    settings.maxRunCost !== undefined || (episodeCap && ["agent", "user", "reader"].includes(role));
  return MODEL_ROLES.filter((role) => capped(role) && models[role]?.priced === false).map((role) => ({
    problem: `a cost cap is set, but the price of the ${role} model ${models[role]?.name} is unknown`,
    fix: `Give it with --${role}-price INPUT,OUTPUT (US dollars for a million tokens), or cap tokens with --max-tokens instead.`,
  }));
}

function unknownTools(preparedTasks: readonly PreparedTask[]): Problem[] {
  const tools = preparedTasks[0]?.dataset.domain.tools.map(({ name }) => name) ?? [];
  const classes = new Map(preparedTasks.map(({ budget }) => [budget.name, budget]));
  return [...classes.values()].flatMap(({ name, allowedTools = [], maxCalls = {} }) =>
    [...allowedTools, ...Object.keys(maxCalls).filter((tool) => tool !== "*")]
      .filter((tool) => !tools.includes(tool))
      .map((tool) => ({ field: `budget class ${name}`, problem: `unknown tool "${tool}"`, fix: suggest(tool, tools) })),
  );
}

function nothingToSkip({ behaviours }: Settings, [prepared]: readonly PreparedTask[]): Problem[] {
  const hasStep = prepared?.dataset.domain.tools.some(({ owner, effect }) => owner === "user" && effect === "write");
  if (hasStep || !behaviours.includes("skips-step")) return [];
  const problem = "the behaviour skips-step needs a customer with a tool that writes, and this domain has none";
  return [{ problem, fix: "Leave it out of --behaviours." }];
}

function missingChecks(preparedTasks: readonly PreparedTask[]): Problem[] {
  const names = preparedTasks.flatMap(({ task, dataset: { domain } }) =>
    (task.checks ?? []).flatMap((check) =>
      hasCode(check) || domain.checks?.some(({ name }) => name === check.name) ? [] : check.name,
    ),
  );
  return [...new Set(names)].map((name) => ({
    problem: `the check "${name}" of this run's tasks was passed by a program`,
    fix: "Pass it in `checks` to resume(), or add it to the domain's.",
  }));
}

/** Refuses a cap that could never be reached, and a check that could never be run. */
export function refuseUnplayable(settings: Settings, preparedTasks: readonly PreparedTask[], models: Models): void {
  const problems = [
    ...unpricedModels(settings, preparedTasks, models),
    ...unknownTools(preparedTasks),
    ...nothingToSkip(settings, preparedTasks),
    ...missingChecks(preparedTasks),
  ];
  if (problems.length > 0) throw new InputError(problems);
}
