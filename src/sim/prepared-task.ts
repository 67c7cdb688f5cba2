import { definedFields } from "../base/collections.js";
import { type BudgetClass, type Budgets, type Caps, DEFAULT_CLASS } from "../env/budget.js";
import type { Dataset } from "../env/dataset.js";
import type { Document } from "../env/documents.js";
import { documentsIn } from "../env/domain.js";
import type { Message } from "../env/message.js";
import { type Replay, replay } from "../env/replay.js";
import type { Task } from "../env/task.js";
import { MODES, type Mode, type ModeName } from "./modes.js";
import { type Rules, rulesFor } from "./rules.js";

export interface TaskSettings {
  mode?: ModeName;
  /** Applies this project's checks and corrections to τ²-bench's tasks too. */
  strict?: boolean;
  /** Classes that replace the dataset's classes of the same name. */
  budgets?: Budgets;
  /** Caps that override every class. */
  limits?: Caps;
  giveDocuments?: boolean;
  agentPrompt?: { text: string };
  agentPromptExtra?: { text: string };
}

/** A task with the dataset, mode, rules and budget that apply to it. Its trials share what is cached on it. */
export interface PreparedTask {
  dataset: Dataset;
  task: Task;
  mode: Mode;
  rules: Rules;
  budget: BudgetClass;
  /** The documents that the agent is handed. */
  given?: readonly Document[];
  /** What replaces the agent's prompt, and what is added to it. */
  prompt?: { own?: string; extra?: string };
}

const FALLBACK_BUDGET: BudgetClass = {
  name: DEFAULT_CLASS,
  maxSteps: 60,
  maxErrors: 10,
  reason: "A low default for a task that has no class: room for about 15 exchanges and 15 tool calls.",
};

export function budgetFor(
  dataset: Pick<Dataset, "budgets">,
  task: Task,
  { budgets, limits }: TaskSettings,
): BudgetClass {
  const classes = [...(budgets?.classes ?? []), ...dataset.budgets.classes];
  const named = (name: string | undefined) => classes.find((candidate) => candidate.name === name);
  const chosen = named(task.class) ?? named(DEFAULT_CLASS) ?? FALLBACK_BUDGET;
  const overrides = definedFields(limits);
  const reasons = Object.keys(overrides).map((cap) => [cap, "Set for this run."]);
  return {
    // Whatever else a class leaves open, a conversation must end.
    maxSteps: FALLBACK_BUDGET.maxSteps,
    ...chosen,
    ...overrides,
    reasons: { ...chosen.reasons, ...Object.fromEntries(reasons) },
  };
}

export function prepareTask(dataset: Dataset, task: Task, options: TaskSettings = {}): PreparedTask {
  return {
    dataset,
    task,
    mode: MODES[options.mode ?? "dialogue"],
    rules: rulesFor(dataset.protocol, options.strict, dataset.installed),
    budget: budgetFor(dataset, task, options),
    prompt: { own: options.agentPrompt?.text, extra: options.agentPromptExtra?.text },
    ...(options.giveDocuments && {
      given: documentsIn(dataset.domain).filter(({ id }) => task.documents?.includes(id)),
    }),
  };
}

/** Runs a transcript's calls again, from the world as the task sets it up. */
export async function replayOn(
  { dataset: { world }, task, mode }: PreparedTask,
  messages: readonly Message[],
): Promise<Replay> {
  return replay(world, await world.start(task.setup), messages, mode.access);
}
