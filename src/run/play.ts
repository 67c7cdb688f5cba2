import { grade } from "../grade/grade.js";
import type { EpisodeRecord, Verdict } from "../grade/verdict.js";
import { behaviourFor } from "../sim/behaviours.js";
import { type ConverseOptions, converse } from "../sim/converse.js";
import type { EndedEpisode, Episode, Stop } from "../sim/episode.js";
import type { Stage } from "../sim/stage.js";
import { blankEpisode, startBranch, startEpisode } from "../sim/start.js";
import { endInError } from "../sim/stop/failures.js";
import type { Production } from "./production.js";
import { showsAnswerKey } from "./settings.js";

export interface PlayOptions extends Omit<ConverseOptions, "controller"> {
  /** Called with the finished conversation before a judge is asked, so that it can be saved first. */
  beforeJudging?(episode: EndedEpisode): void;
}

/** Plays an episode from wherever it stands to its verdict, here or on another machine. */
export type Player = (stage: Stage, episode: Episode, options: PlayOptions) => Promise<EpisodeRecord>;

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
export function openEpisode({ settings }: Production, stage: Stage, trial: number, parent?: EndedEpisode): Episode {
  const stop = parent && unreached(parent);
  if (stop) return { ...blankEpisode(stage, trial), stop };
  try {
    if (parent) return startBranch(stage, parent);
    const behaviour = behaviourFor(settings.behaviours, settings.seed, stage.task.id, trial);
    return { ...startEpisode(stage, trial), behaviour };
  } catch (error) {
    return endInError(blankEpisode(stage, trial), error);
  }
}

/** Grades a finished conversation. If grading itself breaks, the episode is lost and its messages are kept. */
export async function recordOf(
  { settings, models }: Production,
  stage: Stage,
  episode: EndedEpisode,
  startedAt: string,
  signal?: AbortSignal,
): Promise<EpisodeRecord> {
  const record = (
    { id, taskId, trial, stop, ...rest }: EndedEpisode,
    { status, ...verdict }: Verdict,
  ): EpisodeRecord => ({
    ...{ id, taskId, trial, status, stop, ...verdict, ...rest, startedAt },
    ...(showsAnswerKey(settings) && { answerKeyShown: true }),
  });
  try {
    return record(episode, await grade(stage, episode, { judge: models.judge, signal }));
  } catch (error) {
    signal?.throwIfAborted();
    const lost = endInError(episode, error);
    return record(lost, await grade(stage, lost));
  }
}

export function localPlayer(production: Production): Player {
  const { controller, models } = production;
  return async (stage, start, options) => {
    const startedAt = new Date().toISOString();
    const seats = production.seats(stage);
    let episode = start;
    try {
      if (!episode.stop) episode = await converse(stage, episode, seats, { ...options, controller });
    } finally {
      for (const seat of Object.values(seats)) await seat?.end?.(start.id);
    }
    const { stop } = episode;
    if (!stop) throw new Error(`Episode ${episode.id} has an empty seat.`);
    const ended = { ...episode, stop };
    if (models.judge) options.beforeJudging?.(ended);
    return recordOf(production, stage, ended, startedAt, options.signal);
  };
}
