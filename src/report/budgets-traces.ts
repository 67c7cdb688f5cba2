import type { BudgetClass } from "../env/budget.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { callCounts } from "../sim/caps.js";
import { spentOn } from "../sim/start.js";

/** What an episode was played under. */
export interface Setting {
  domain: string;
  /** The names of the domain's tools. */
  tools: readonly string[];
  /** The name of the task's class, which may have no caps of its own. */
  className: string;
  /** The caps that applied to the class, before any that were set for one run. */
  budget: BudgetClass;
}

/** All that budgets need to know of an episode, so that large runs need not be held in memory. */
export interface Trace extends Setting, Pick<EpisodeRecord, "taskId" | "status" | "spent" | "stop" | "answerKeyShown"> {
  calls: ReadonlyMap<string, number>;
  imported: boolean;
  /** The step at which the agent began to repeat itself. */
  stuckAt?: number;
}

export function traceOf(episode: EpisodeRecord, setting: Setting): Trace {
  const { taskId, status, spent, stop, answerKeyShown, messages, recorded } = episode;
  return {
    ...setting,
    taskId,
    status,
    spent,
    stop,
    answerKeyShown,
    calls: callCounts(episode),
    imported: recorded !== undefined,
    stuckAt: stop.loop && spent.steps - spentOn(messages.slice(stop.loop.from + 1)).steps,
  };
}
