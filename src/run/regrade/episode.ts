import { addUsage } from "../../base/usage.js";
import { gatherEvidence, grade } from "../../grade/grade.js";
import type { EpisodeRecord, Verdict } from "../../grade/verdict.js";
import type { Model } from "../../llm/model.js";
import type { EndedEpisode, Stop } from "../../sim/episode.js";
import type { Stage } from "../../sim/stage.js";
import { consult, type StopController } from "../../sim/stop/controller.js";
import { endInError } from "../../sim/stop/failures.js";
import { namingLoop, naturalEnding } from "../../sim/stop/rules.js";
import type { EarlierEpisode } from "./source.js";

/** Who may be asked about an episode. With nobody, grading makes no request. */
export interface Advisers {
  judge?: Model;
  /** Asks the judge even where the file holds an answer. */
  rejudge?: boolean;
  controller?: StopController;
  signal: AbortSignal;
}

/** The rules' label for an ending. Only --strict can change what the ending means, and only for F2. */
function ruledStop(stage: Stage | undefined, { episode, labelled, label }: EarlierEpisode): Stop {
  const { stop } = episode;
  if (stop.outcome === "lost") return stop;
  const ending = stage && naturalEnding(stage, episode);
  const endedOnLastStep = ending && stage.dataset.protocol === "tau2" && stop.budget === "maxSteps" && !stop.handOff;
  if (endedOnLastStep && !stage.tau2Rules) return namingLoop(episode, ending);
  if (labelled) return stop;
  const detail = `${stop.detail} The conversation ended on that very step, which --strict would accept.`;
  const named = endedOnLastStep
    ? { ...stop, detail, claim: ending.claim }
    : (stop.outcome === "graded" && ending) || stop;
  return { ...namingLoop(episode, named), ...label };
}

async function relabelled(episode: EndedEpisode, { controller, signal }: Advisers): Promise<EndedEpisode> {
  if (!controller || episode.stop.outcome !== "graded") return episode;
  const { spent, stop = episode.stop } = await consult(controller, episode, episode.stop, signal);
  return { ...episode, spent, stop: { ...stop, outcome: "graded" } };
}

function recordedVerdict({ episode, recorded: { passed } }: EarlierEpisode): Verdict {
  const status = episode.stop.outcome === "lost" ? "lost" : passed === null ? "ungraded" : passed ? "passed" : "failed";
  return { status, checks: [], findings: [] };
}

async function replayAndGrade(stage: Stage, played: EndedEpisode, earlier: EarlierEpisode, advisers: Advisers) {
  const { judge, rejudge, signal } = advisers;
  if (played.stop.outcome === "lost") return { episode: played, verdict: await grade(stage, played), mismatches: 0 };
  try {
    const evidence = gatherEvidence(stage, played);
    return {
      episode: { ...played, state: evidence.state },
      verdict: await grade(stage, played, { ...(!rejudge && earlier.rulings), judge, signal }, evidence),
      mismatches: evidence.calls.filter(({ outcome, response }) => outcome.ok === response.error).length,
    };
  } catch (error) {
    if (judge) signal.throwIfAborted();
    return replayAndGrade(stage, endInError(played, error), earlier, advisers);
  }
}

/** Without a stage the calls cannot be run, and the recorded verdict stands. */
export async function regradeEpisode(
  stage: Stage | undefined,
  earlier: EarlierEpisode,
  advisers: Advisers,
): Promise<EpisodeRecord> {
  const labelled = await relabelled({ ...earlier.episode, stop: ruledStop(stage, earlier) }, advisers);
  const { episode, verdict, mismatches } = stage
    ? await replayAndGrade(stage, labelled, earlier, advisers)
    : { episode: labelled, verdict: recordedVerdict(earlier), mismatches: 0 };
  const { id, taskId, trial, stop, ...rest } = episode;
  const { status, checks, findings } = verdict;
  const judgeUsage = verdict.judgeUsage ? addUsage(verdict.judgeUsage, earlier.judgeUsage) : earlier.judgeUsage;
  const recorded = { ...earlier.recorded, replayed: stage !== undefined, errorFlagMismatches: mismatches };
  return {
    id,
    taskId,
    trial,
    status,
    stop,
    checks,
    findings,
    judgeUsage,
    ...rest,
    startedAt: earlier.startedAt,
    recorded,
  };
}
