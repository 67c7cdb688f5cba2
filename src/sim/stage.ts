import { definedFields } from "../base/collections.js";
import { oncePer } from "../base/once.js";
import { type BudgetClass, type Budgets, type Caps, DEFAULT_CLASS } from "../env/budget.js";
import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import type { State } from "../env/world.js";

export const MODES = ["dialogue", "solo", "plan"] as const;

/** `solo`: no user, and the agent holds every tool. `plan`: the agent is given the reference solution. */
export type Mode = (typeof MODES)[number];

export interface StageOptions {
  mode?: Mode;
  /** Applies this project's checks and corrections to τ²-bench's tasks too. */
  strict?: boolean;
  /** Classes that replace the dataset's classes of the same name. */
  budgets?: Budgets;
  /** Caps that override every class. */
  limits?: Caps;
}

/** A task with the rules it is played and graded under. Every trial shares it, and so shares what is cached on it. */
export interface Stage {
  dataset: Dataset;
  task: Task;
  mode: Mode;
  /** True on τ²-bench's tasks unless the run is strict: its rules decide, and ours are only reported. */
  tau2Rules: boolean;
  budget: BudgetClass;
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
  { budgets, limits }: StageOptions,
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

export function stageFor(dataset: Dataset, task: Task, options: StageOptions = {}): Stage {
  return {
    dataset,
    task,
    mode: options.mode ?? "dialogue",
    tau2Rules: dataset.protocol === "tau2" && !options.strict,
    budget: budgetFor(dataset, task, options),
  };
}

/** The world after the task's set-up, before any message. */
export const initialState = oncePer(({ dataset, task }: Stage): State => dataset.world.startOf(task.setup));
