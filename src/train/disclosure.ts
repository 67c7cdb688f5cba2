// The only two ways out of an episode. Task ids, check names, evidence and error texts can all give a task away.
import type { Party } from "../env/message.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import type { Episode } from "../sim/episode.js";
import { openAiPrompt } from "../sim/openai-shape.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { viewOf } from "../sim/view.js";
import { isGraded } from "../summary/summary.js";
import { type EpisodeState, observationSchema } from "./shapes.js";

type Outcome = Omit<EpisodeState, "id" | "domain" | "taskIndex" | "step" | "observation">;

export function observationOf(prepared: PreparedTask, episode: Episode, seat: Party): EpisodeState["observation"] {
  const view = viewOf(prepared, episode, seat, AbortSignal.abort());
  const messages = prepared.mode.written(view.messages);
  // The tools' schemas are shared by every episode, and callers do adjust them for their providers.
  return observationSchema.parse(openAiPrompt(seat, { ...view, messages, tools: structuredClone(view.tools) }));
}

function detailOf({ status, stop }: EpisodeRecord, seat: Party): string | null {
  if (status === "paused") return `The episode reached its ${stop.budget} cap.`;
  // The caller's own error is about its action alone.
  if (stop.party === seat) return stop.detail;
  if (stop.party) return `The episode ended in an error of the ${stop.party}. The run file has the cause.`;
  if (status !== "ungraded") return null;
  return "Every other check passed, but one needs a judge, which is absent or failed. Name one with --judge-llm MODEL.";
}

/** How an episode ended, or that it has not. */
export function outcomeOf(record: EpisodeRecord | undefined, seat: Party): Outcome {
  const failed = record?.checks.filter(({ counts, passed }) => counts && passed === false) ?? [];
  return {
    reward: record && !isGraded(record.status) ? null : Number(record?.status === "passed"),
    terminated: record !== undefined && record.status !== "paused",
    truncated: record?.status === "paused",
    status: record?.status ?? "live",
    stopReason: record?.stop.reason ?? null,
    failedChecks: [...new Set(failed.map(({ kind }) => kind))],
    detail: record ? detailOf(record, seat) : null,
  };
}
