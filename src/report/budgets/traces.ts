import { type BudgetClass, type Budgets, DEFAULT_CLASS } from "../../env/budget.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { callCounts } from "../../sim/caps.js";
import { budgetFor } from "../../sim/prepared-task.js";
import { spentOn } from "../../sim/start.js";
import type { RunFile } from "../../store/run-file.js";

/** All that budgets need to know of an episode, so that large runs need not be held in memory. */
export interface Trace extends Pick<EpisodeRecord, "taskId" | "status" | "spent" | "stop" | "answerKeyShown"> {
  domain: string;
  /** The names of the domain's tools. */
  tools: readonly string[];
  /** The task's class and its caps, apart from any limit that was set for one run. */
  budget: BudgetClass;
  calls: ReadonlyMap<string, number>;
  imported: boolean;
  /** The step at which the agent began to repeat itself. */
  stuckAt?: number;
}

/** The episodes of a run that say something about the agent. `current` stands in for the run's own budget file. */
export function tracesIn(file: RunFile, current?: Budgets): Trace[] {
  const { dataset, settings } = file.header();
  const options = { budgets: current ?? settings.budgets };
  const budgets = new Map(
    file.tasks().map((task) => [task.id, { ...budgetFor(dataset, task, options), name: task.class ?? DEFAULT_CLASS }]),
  );
  const traces: Trace[] = [];
  for (const episode of file.records()) {
    const { taskId, status, spent, stop, answerKeyShown, messages, recorded } = episode;
    const budget = budgets.get(taskId);
    if (!budget || status === "lost" || stop.ancestor !== undefined) continue;
    traces.push({
      taskId,
      status,
      spent,
      stop,
      answerKeyShown,
      budget,
      domain: dataset.name,
      tools: dataset.tools,
      calls: callCounts(episode),
      imported: recorded !== undefined,
      stuckAt: stop.loop && spent.steps - spentOn(messages.slice(stop.loop.from + 1)).steps,
    });
  }
  return traces;
}
