import { grade } from "../grade/grade.js";
import type { Judging } from "../grade/questions.js";
import { type Deliberation, type EpisodeRecord, episodeIn, type Verdict } from "../grade/verdict.js";
import { behaviourFor } from "../sim/behaviours.js";
import { capReached } from "../sim/caps.js";
import { type ConverseOptions, converse, type Seats } from "../sim/converse.js";
import type { EndedEpisode, Episode, Stop } from "../sim/episode.js";
import type { Stage } from "../sim/stage.js";
import { blankEpisode, startBranch, startEpisode } from "../sim/start.js";
import { endInError } from "../sim/stop/failures.js";
import type { Checkpoint } from "./file/progress.js";
import type { Plan, Production } from "./production.js";
import { showsAnswerKey } from "./settings.js";

interface PlayOptions extends Pick<ConverseOptions, "hold" | "signal"> {
  /** Where an unfinished try at the episode stood. */
  earlier?: Checkpoint;
  /** Called after every step, before a judge is asked, and after each of its replies. */
  onStep?(checkpoint: Checkpoint): void;
}

/** Plays an episode to its verdict, here or on another machine. */
export type Player = (stage: Stage, opening: Episode, options: PlayOptions) => Promise<EpisodeRecord>;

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
export function openEpisode({ settings }: Plan, stage: Stage, trial: number, parent?: EndedEpisode): Episode {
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
  { settings, models }: Pick<Production, "settings" | "models">,
  stage: Stage,
  episode: EndedEpisode,
  startedAt: string,
  signal?: AbortSignal,
  judging?: Pick<Judging, "begun" | "onRuling">,
): Promise<EpisodeRecord> {
  const record = (
    { id, taskId, trial, stop, ...rest }: EndedEpisode,
    { status, ...verdict }: Verdict,
  ): EpisodeRecord => ({
    id,
    taskId,
    trial,
    status,
    stop,
    ...verdict,
    ...rest,
    startedAt,
    ...(showsAnswerKey(settings) && { answerKeyShown: true }),
  });
  try {
    return record(episode, await grade(stage, episode, { ...judging, judge: models.judge, signal }));
  } catch (error) {
    signal?.throwIfAborted();
    const lost = endInError(episode, error);
    return record(lost, await grade(stage, lost));
  }
}

/** The earlier try, if the episode can go on from there. */
function carryOn(stage: Stage, seats: Seats, earlier: Checkpoint | undefined): Episode | undefined {
  if (!earlier || earlier.messages.length === 0) return undefined;
  const last = earlier.stop ? episodeIn({ ...earlier, stop: earlier.stop }) : earlier;
  const { stop, ...open } = last;
  if (stop?.outcome === "graded" || stop?.outcome === "failed") return last;
  if (!Object.values(seats).some((seat) => seat?.keepsMemory)) return open;
  // It would have to start again, which is no use while the same cap stands.
  return stop?.outcome === "paused" && capReached(stage.budget, last.spent) ? last : undefined;
}

function deliberationIn({ stop, checks, findings, judgeUsage }: Partial<Checkpoint> = {}): Deliberation | undefined {
  return stop?.outcome === "graded" && checks && findings ? { checks, findings, judgeUsage } : undefined;
}

export function localPlayer(production: Omit<Production, "player">): Player {
  const { controller, models } = production;
  return async (stage, opening, { earlier, ...options }) => {
    const startedAt = new Date().toISOString();
    const seats = production.seats(stage);
    let episode = carryOn(stage, seats, earlier) ?? opening;
    try {
      if (!episode.stop) episode = await converse(stage, episode, seats, { ...options, controller });
    } finally {
      for (const seat of Object.values(seats)) await seat?.end?.(opening.id);
    }
    const { stop } = episode;
    if (!stop) throw new Error(`Episode ${episode.id} has an empty seat.`);
    const ended = { ...episode, stop };
    const begun = deliberationIn(earlier);
    const onRuling = (soFar?: Deliberation) => options.onStep?.({ ...ended, ...soFar });
    if (models.judge && stop.outcome === "graded") onRuling(begun);
    return recordOf(production, stage, ended, startedAt, options.signal, { begun, onRuling });
  };
}
