import { addUsage } from "../base/usage.js";
import type { Message } from "../env/message.js";
import { isFlagged } from "../env/world.js";
import { type FullEvidence, gatherEvidence } from "../grade/evidence.js";
import { failureOfEnding } from "../grade/failure.js";
import { grade } from "../grade/grade.js";
import type { EpisodeRecord, Verdict } from "../grade/verdict.js";
import { objectIn } from "../llm/lenient.js";
import type { Model } from "../llm/model.js";
import { withVerdict } from "../run/play.js";
import type { EndedEpisode, Stop } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { consult, overridden, type StopController } from "../sim/stop/controller.js";
import { namingLoop, naturalEnding, withoutForcedLoop } from "../sim/stop/endings.js";
import { endInError } from "../sim/stop/failures.js";
import { recordedChecks } from "../tau2/results/recorded-checks.js";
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
function ruledStop(prepared: PreparedTask | undefined, { episode, labelled, label }: EarlierEpisode): Stop {
  const { stop } = episode;
  if (stop.outcome === "lost") return stop;
  const ending = prepared && naturalEnding(prepared, episode);
  const wasOverridden = ending && prepared.rules.recordingsHideEndings && stop.budget === "maxSteps" && !stop.handOff;
  if (wasOverridden && prepared.rules.lastStepCounts) return namingLoop(prepared, episode, ending);
  if (labelled) return stop;
  const named = wasOverridden ? overridden(ending, stop) : (stop.outcome === "graded" && ending) || stop;
  return { ...namingLoop(prepared, episode, named), ...label };
}

async function relabelled(episode: EndedEpisode, { controller, signal }: Advisers): Promise<EndedEpisode> {
  if (!controller || episode.stop.outcome !== "graded") return episode;
  const { spent, stop = episode.stop } = await consult(controller, episode, episode.stop, signal);
  return { ...episode, spent, stop: { ...stop, outcome: "graded" } };
}

function recordedVerdict({ episode, recorded: { passed }, rewardInfo, checks: kept }: EarlierEpisode): Verdict {
  const status = episode.stop.outcome === "lost" ? "lost" : passed === null ? "ungraded" : passed ? "passed" : "failed";
  const checks = kept ?? recordedChecks(rewardInfo);
  const failure = status === "passed" ? undefined : failureOfEnding(episode.stop);
  if (failure?.kind === "unknown" && checks.length > 0) failure.detail = "The recording has its checks, but no cause.";
  return {
    status,
    progress: Number(status === "passed"),
    failure,
    checks,
    findings: [],
  };
}

/** A world outside the process is not asked again for a page, so each result keeps the rows that its call changed. */
function withRows({ messages, calls }: FullEvidence): readonly Message[] {
  const traced = calls.filter(({ outcome }) => outcome.trace?.rows);
  if (traced.length === 0) return messages;
  const results = new Map(
    traced.map(({ responseAt, response, outcome }) => [responseAt, { ...response, ...outcome.trace }]),
  );
  return messages.map((message, at) => results.get(at) ?? message);
}

async function replayAndGrade(
  prepared: PreparedTask,
  played: EndedEpisode,
  earlier: EarlierEpisode,
  advisers: Advisers,
) {
  const { judge, rejudge, signal } = advisers;
  if (played.stop.outcome === "lost") return { episode: played, verdict: await grade(prepared, played), mismatches: 0 };
  try {
    const evidence = await gatherEvidence(prepared, played);
    return {
      episode: { ...played, messages: withRows(evidence), state: evidence.state },
      verdict: await grade(
        prepared,
        played,
        { ...(!rejudge && earlier.rulings), kept: earlier.checks, judge, signal },
        evidence,
      ),
      mismatches: evidence.calls.filter(({ outcome, response }) => isFlagged(outcome) !== response.error).length,
    };
  } catch (error) {
    if (judge) signal.throwIfAborted();
    return replayAndGrade(prepared, endInError(played, error), earlier, advisers);
  }
}

/** Without a prepared task the calls cannot be run, and the recorded verdict stands. */
export async function regradeEpisode(
  prepared: PreparedTask | undefined,
  earlier: EarlierEpisode,
  advisers: Advisers,
): Promise<EpisodeRecord> {
  const ruled = ruledStop(prepared, earlier);
  const stop = prepared ? withoutForcedLoop(prepared, earlier.episode, ruled) : ruled;
  const labelled = await relabelled({ ...earlier.episode, stop }, advisers);
  const { episode, verdict, mismatches } = prepared
    ? await replayAndGrade(prepared, labelled, earlier, advisers)
    : { episode: labelled, verdict: recordedVerdict(earlier), mismatches: 0 };
  const judgeUsage = verdict.judgeUsage ? addUsage(verdict.judgeUsage, earlier.judgeUsage) : earlier.judgeUsage;
  const { rewardInfo: reward_info, recorded: before } = earlier;
  // A verdict that stands is exported as it came.
  const standing = !prepared && reward_info && { source: { ...objectIn(before.source), reward_info } };
  const recorded = { ...before, ...standing, replayed: prepared !== undefined, errorFlagMismatches: mismatches };
  return { ...withVerdict(episode, { ...verdict, judgeUsage }), startedAt: earlier.startedAt, recorded };
}
