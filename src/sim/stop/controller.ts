import { addUsage, NO_USAGE, type Usage } from "../../base/usage.js";
import type { Message } from "../../env/message.js";
import { capReached } from "../caps.js";
import { type Episode, isOwn, type Stop, type StopReason } from "../episode.js";
import type { PreparedTask } from "../prepared-task.js";
import { namingLoop, naturalEnding, withLoop } from "./endings.js";

interface StopQuestion {
  episodeId: string;
  taskId: string;
  messages: readonly Message[];
  /** What the built-in rules would decide. Undefined means carrying on. */
  proposed: Readonly<Stop> | undefined;
  signal: AbortSignal;
}

export interface StopDecision {
  reason: StopReason;
  detail: string;
  /** Whether the agent fails whatever the checks say. The default is the proposal's outcome, or else no. */
  fails?: boolean;
  /** Set by a controller that asked a model. */
  usage?: Usage;
  /** The controller could not decide and only remarks on the proposal, so whoever made that stays on record. */
  defers?: boolean;
}

/**
 * Asked after every turn. It returns an ending, "continue" to overrule the proposed one, or nothing to accept it.
 * Budgets apply whatever it says.
 */
export type StopController = (
  question: StopQuestion,
) => StopDecision | "continue" | undefined | Promise<StopDecision | "continue" | undefined>;

/** What the rules say of an episode as it stands, before budgets. */
export function proposeStop(prepared: PreparedTask, episode: Episode): Stop | undefined {
  return withLoop(prepared, episode, naturalEnding(prepared, episode));
}

/** There is nothing to ask before the first turn, nor once the step limit would override any answer. */
export function isOpenToController({ rules, budget }: PreparedTask, episode: Episode): boolean {
  return (
    isOwn(episode, episode.messages.length - 1) &&
    (rules.lastStepCounts || episode.spent.steps < (budget.maxSteps ?? Infinity))
  );
}

/** The episode with the controller's answer to the proposal applied. */
export async function consult(
  controller: StopController,
  episode: Episode,
  proposed: Stop | undefined,
  signal: AbortSignal,
): Promise<Episode> {
  const { id: episodeId, taskId, messages, spent } = episode;
  const answer = await controller({ episodeId, taskId, messages, proposed, signal });
  if (!answer || answer === "continue") return { ...episode, stop: answer ? undefined : proposed };
  const { reason, detail, fails, usage, defers } = answer;
  if (typeof reason !== "string" || !reason || typeof detail !== "string") {
    throw new Error('a stop controller returns { reason, detail }, "continue" or nothing');
  }
  const outcome = fails === undefined ? (proposed?.outcome ?? "graded") : fails ? "failed" : "graded";
  const decidedBy = defers && proposed ? proposed.decidedBy : usage ? "model" : "controller";
  return {
    ...episode,
    spent: usage ? { ...spent, controller: addUsage(spent.controller ?? NO_USAGE, usage) } : spent,
    stop: { ...proposed, reason, detail, outcome, decidedBy },
  };
}

/** An ending that came within the budget stands. Otherwise a cap that has been reached pauses the episode. */
export function withinBudget(prepared: PreparedTask, episode: Episode, stop: Stop | undefined): Stop | undefined {
  if (stop && prepared.rules.lastStepCounts) return stop;
  const cap = capReached(prepared.budget, episode.spent);
  if (!cap) return stop;
  if (!stop) return namingLoop(prepared, episode, cap);
  return cap.budget === "maxSteps" ? namingLoop(prepared, episode, overridden(stop, cap)) : stop;
}

/** The pause that takes the place of an ending, where the last step does not count. */
export function overridden({ claim }: Stop, cap: Stop): Stop {
  return {
    ...cap,
    detail: `${cap.detail} The conversation ended on that very step, which --strict would accept.`,
    claim,
  };
}
