import { grade } from "../grade/grade.js";
import type { Judging } from "../grade/judging.js";
import { type Deliberation, type EpisodeRecord, episodeIn, type Verdict } from "../grade/verdict.js";
import { type Settings, showsAnswerKey } from "../settings/schema.js";
import { behaviourFor } from "../sim/behaviours.js";
import { capReached } from "../sim/caps.js";
import { converse, type Participants } from "../sim/converse.js";
import type { EndedEpisode, Episode, Stop } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { blankEpisode, startBranch, startEpisode, stateLeftBy } from "../sim/start.js";
import type { StopController } from "../sim/stop/controller.js";
import { endInError } from "../sim/stop/failures.js";
import type { Checkpoint } from "../store/progress.js";
import type { Models } from "./models.js";
import type { PlayEpisode } from "./plan.js";

/** Who plays, stops and judges a run's episodes in this process. */
export interface LocalRun {
  settings: Settings;
  models: Models;
  controller?: StopController;
  participants(prepared: PreparedTask): Participants;
}

/** The ending of a branch that cannot begin, because its parent broke off or the customer is no longer there. */
function unreached({ taskId, stop: { ancestor, detail, loop: _, claim, ...stop } }: EndedEpisode): Stop | undefined {
  if (stop.outcome === "graded" && (claim?.says ?? "goal_met") === "goal_met") return undefined;
  return {
    ...stop,
    detail: ancestor ? detail : `It never began, because ${taskId} did not finish: ${detail}`,
    outcome: stop.outcome === "graded" ? "failed" : stop.outcome,
    ancestor: ancestor ?? taskId,
  };
}

/** The start of a trial. It has already ended if the task cannot be set up, or its parent did not finish. */
export async function openEpisode(
  settings: Settings,
  prepared: PreparedTask,
  trial: number,
  parent?: EndedEpisode,
): Promise<Episode> {
  const stop = parent && unreached(parent);
  if (stop) return { ...blankEpisode(prepared, trial), stop };
  try {
    if (parent) return await startBranch(prepared, parent);
    const behaviour = behaviourFor(settings.behaviours, settings.seed, prepared.task.id, trial);
    return { ...(await startEpisode(prepared, trial)), behaviour };
  } catch (error) {
    return endInError(blankEpisode(prepared, trial), error);
  }
}

/** The fields are in the order in which a reader of the record wants them. */
export function withVerdict({ id, taskId, trial, stop, ...rest }: EndedEpisode, { status, ...verdict }: Verdict) {
  return { id, taskId, trial, status, stop, ...verdict, ...rest };
}

/** Grades a finished conversation. If grading itself breaks, the episode is lost and its messages are kept. */
export async function recordOf(
  { settings, models }: Pick<LocalRun, "settings" | "models">,
  prepared: PreparedTask,
  episode: EndedEpisode,
  startedAt: string,
  signal?: AbortSignal,
  judging?: Pick<Judging, "begun" | "onRuling">,
): Promise<EpisodeRecord> {
  const record = (ended: EndedEpisode, verdict: Verdict): EpisodeRecord => ({
    ...withVerdict(ended, verdict),
    startedAt,
    ...(showsAnswerKey(settings) && { answerKeyShown: true }),
  });
  try {
    return record(episode, await grade(prepared, episode, { ...judging, judge: models.judge, signal }));
  } catch (error) {
    signal?.throwIfAborted();
    const lost = endInError(episode, error);
    return record(lost, await grade(prepared, lost));
  }
}

/** Whether an episode can go on from an earlier try, and with what ending. */
function carryOn(prepared: PreparedTask, participants: Participants, earlier: Checkpoint): Checkpoint | undefined {
  const { stop, spent, messages } = earlier;
  if (messages.length === 0) return undefined;
  if (stop?.outcome === "graded" || stop?.outcome === "failed") return earlier;
  if (!Object.values(participants).some((seat) => seat?.keepsMemory)) return { ...earlier, stop: undefined };
  // It would have to start again, which is no use while the same cap stands.
  return stop?.outcome === "paused" && capReached(prepared.budget, spent) ? earlier : undefined;
}

/** A checkpoint with its state again. It is lost, with its messages kept, if its calls cannot be run. */
export async function restored(prepared: PreparedTask, checkpoint: Checkpoint, signal?: AbortSignal): Promise<Episode> {
  const saved = episodeIn({ ...checkpoint, state: prepared.dataset.world.seed });
  try {
    return { ...saved, state: await stateLeftBy(prepared, saved.messages) };
  } catch (error) {
    signal?.throwIfAborted();
    return endInError(saved, error);
  }
}

function deliberationIn({ stop, checks, findings, judgeUsage }: Partial<Checkpoint> = {}): Deliberation | undefined {
  return stop?.outcome === "graded" && checks ? { checks, findings, judgeUsage } : undefined;
}

export function playHere(run: LocalRun): PlayEpisode {
  const { controller, models } = run;
  return async (prepared, opening, { earlier, ...options }) => {
    const startedAt = new Date().toISOString();
    const participants = run.participants(prepared);
    const from = earlier && carryOn(prepared, participants, earlier);
    let episode = from ? await restored(prepared, from, options.signal) : opening;
    try {
      if (!episode.stop) episode = await converse(prepared, episode, participants, { ...options, controller });
    } finally {
      for (const seat of Object.values(participants)) await seat?.end?.(opening.id);
    }
    const { stop } = episode;
    if (!stop) throw new Error(`Episode ${episode.id} has an empty seat.`);
    const ended = { ...episode, stop };
    const begun = deliberationIn(earlier);
    const onRuling = (soFar?: Deliberation) => options.onStep?.({ ...ended, ...soFar });
    if (models.judge && stop.outcome === "graded") onRuling(begun);
    return recordOf(run, prepared, ended, startedAt, options.signal, { begun, onRuling });
  };
}
