import { addUsage, NO_USAGE, type Usage } from "../../base/usage.js";
import type { Message } from "../../env/message.js";
import { capReached } from "../caps.js";
import type { Episode, Stop, StopReason } from "../episode.js";
import type { Stage } from "../stage.js";
import { namingLoop, naturalEnding, withLoop } from "./rules.js";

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
export function proposeStop(stage: Stage, episode: Episode): Stop | undefined {
  return withLoop(stage, episode, naturalEnding(stage, episode));
}

/** There is nothing to ask before the first turn, nor once τ²-bench's step limit would override any answer. */
export function isOpenToController({ tau2Rules, budget }: Stage, { messages, inherited, spent }: Episode): boolean {
  return messages.length > inherited && !(tau2Rules && spent.steps >= (budget.maxSteps ?? Infinity));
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
export function withinBudget(stage: Stage, episode: Episode, stop: Stop | undefined): Stop | undefined {
  if (stop && !stage.tau2Rules) return stop;
  const cap = capReached(stage.budget, episode.spent);
  if (!cap) return stop;
  if (!stop) return namingLoop(episode, cap);
  if (cap.budget !== "maxSteps") return stop;
  // τ²-bench lets its step limit override a stop made on the last allowed step (F2).
  const detail = `${cap.detail} The conversation ended on that very step, which --strict would accept.`;
  return namingLoop(episode, { ...cap, detail, claim: stop.claim });
}
