// The only ways out of an episode. Task ids, check names, evidence and error texts can all give a task away.
import type { Party } from "../env/message.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import type { Episode } from "../sim/episode.js";
import { openAiMessages, openAiPrompt } from "../sim/openai-shape.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { briefingOf, viewOf, visibleTo } from "../sim/view.js";
import { isGraded } from "../summary/summary.js";
import { type EpisodeState, type EpisodeUpdate, observationSchema, type Reward } from "./shapes.js";

type Outcome = Omit<EpisodeState, "id" | "domain" | "taskIndex" | "step" | "observation">;

const NOBODY_WAITS = AbortSignal.abort();

export type Prompt = ReturnType<typeof openAiPrompt>;

export function promptOf(prepared: PreparedTask, episode: Episode, seat: Party): Prompt {
  const view = viewOf(prepared, episode, seat, NOBODY_WAITS);
  return openAiPrompt(seat, { ...view, messages: prepared.mode.written(view.messages) });
}

export function observationOf({ messages, tools }: Prompt): EpisodeState["observation"] {
  // The tools' schemas are shared by every episode, and callers do adjust them for their providers.
  return observationSchema.parse({ messages, tools: structuredClone(tools) });
}

/** An episode as the caller last saw it, and the number of messages in that observation. */
export interface Seen {
  episode: Episode;
  length: number;
}

/** What the observation has gained, at a cost that does not grow with the episode. */
export function addedSince(
  seen: Seen | undefined,
  prepared: PreparedTask,
  episode: Episode,
  seat: Party,
): EpisodeUpdate["added"] {
  const briefing = ({ state }: Episode) => briefingOf(prepared, seat, state);
  // The system prompt can change with the tools.
  if (!seen || briefing(seen.episode) !== briefing(episode)) return { from: 0, ...promptOf(prepared, episode, seat) };
  const visible = visibleTo(seat, episode.messages.slice(seen.episode.messages.length));
  return { from: seen.length, messages: openAiMessages(seat, prepared.mode.written(visible)) };
}

function detailOf({ status, stop }: EpisodeRecord, seat: Party): string | null {
  if (status === "paused") return `The episode reached its ${stop.budget} cap.`;
  // The caller's own error is about its action alone.
  if (stop.party === seat) return stop.detail;
  if (stop.party) return `The episode ended in an error of the ${stop.party}. The run file has the cause.`;
  if (status !== "ungraded") return null;
  return "Every other check passed, but one needs a judge, which is absent or failed. Name one with --judge-llm MODEL.";
}

/** There is none before the end, since a reward for each step would tell which calls are in the solution. */
function rewardOf(record: EpisodeRecord | undefined, reward: Reward): number | null {
  if (!record) return 0;
  if (!isGraded(record.status)) return null;
  return reward === "progress" ? (record.progress ?? 0) : Number(record.status === "passed");
}

/** How an episode ended, or that it has not. */
export function outcomeOf(record: EpisodeRecord | undefined, seat: Party, reward: Reward): Outcome {
  const failed = record?.checks.filter(({ counts, passed }) => counts && passed === false) ?? [];
  return {
    reward: rewardOf(record, reward),
    terminated: record !== undefined && record.status !== "paused",
    truncated: record?.status === "paused",
    status: record?.status ?? "live",
    stopReason: record?.stop.reason ?? null,
    failedChecks: [...new Set(failed.map(({ kind }) => kind))],
    detail: record ? detailOf(record, seat) : null,
  };
}
