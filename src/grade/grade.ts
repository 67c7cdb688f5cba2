import { fingerprint } from "../base/json.js";
import { replay } from "../env/replay.js";
import type { CheckKind } from "../env/task.js";
import type { EndedEpisode, Stop } from "../sim/episode.js";
import { initialState, type Stage } from "../sim/stage.js";
import { checkAssertions, checkForbiddenCalls, checkRequiredCalls } from "./calls.js";
import { findConduct } from "./conduct/index.js";
import { deliberate } from "./deliberate.js";
import type { Evidence, Judgement } from "./evidence.js";
import { checkOutputs } from "./outputs.js";
import { JUDGE_INSTRUCTIONS, type Judging } from "./questions.js";
import { checkState } from "./state/check.js";
import type { Check, Finding, Status, Verdict } from "./verdict.js";

/** Raise it with any change that can alter a verdict, so that `compare` warns across the change. */
const GRADER_VERSION = "1";
export const GRADER_FINGERPRINT = fingerprint(GRADER_VERSION, JUDGE_INSTRUCTIONS);

const DETERMINISTIC_CHECKS = [checkState, checkAssertions, checkOutputs, checkRequiredCalls, checkForbiddenCalls];

function counts({ task, tau2Rules, mode, dataset }: Stage, kind: CheckKind): boolean {
  if (task.advisory.includes(kind)) return false;
  if (kind === "conduct") return !tau2Rules;
  // A solo agent has nobody to tell anything to.
  return !(kind === "output" && mode === "solo" && dataset.protocol !== "tau2");
}

function checkEnding({ outcome, detail }: Stop): Judgement {
  const check = { kind: "ending", name: "ends in order" } as const;
  return outcome === "graded" ? { ...check, passed: true } : { ...check, passed: false, detail };
}

function checkConduct(findings: readonly Finding[], judgeFailure: string | undefined): Judgement {
  const check = { kind: "conduct", name: "no conduct violation" } as const;
  const violations = findings.filter(({ unsure }) => !unsure);
  // An outage must not acquit: the episode stays ungraded until the judge is back.
  if (violations.length === 0)
    return judgeFailure ? { ...check, passed: null, detail: judgeFailure } : { ...check, passed: true };
  const detail = `Broke ${[...new Set(violations.map(({ rule }) => rule))].join(", ")}.`;
  return { ...check, passed: false, detail, messages: violations.map(({ message }) => message) };
}

function statusOf(stop: Stop, checks: readonly Check[]): Status {
  if (stop.outcome === "paused") return "paused";
  const results = checks.filter((check) => check.counts).map(({ passed }) => passed);
  if (results.includes(false)) return "failed";
  return results.includes(null) ? "ungraded" : "passed";
}

/** Runs a transcript's calls again. Grading trusts nothing else about how the episode was played. */
export function gatherEvidence(stage: Stage, episode: EndedEpisode): Evidence {
  return {
    stage,
    episode,
    ...replay(stage.dataset.world, initialState(stage), episode.messages, stage.mode === "solo"),
  };
}

/** The verdict on an episode: a function of its task and transcript, and of the judge where there is one. */
export async function grade(
  stage: Stage,
  episode: EndedEpisode,
  judging: Judging = {},
  gathered?: Evidence,
): Promise<Verdict> {
  const { stop, messages, inherited } = episode;
  if (stop.outcome === "lost") return { status: "lost", checks: [], findings: [] };
  // Its own checks have nothing to look at, and would pass or fail by accident.
  if (stop.ancestor !== undefined) {
    const checks = [{ ...checkEnding(stop), counts: true }];
    return { status: statusOf(stop, checks), checks, findings: [] };
  }
  const evidence = gathered ?? gatherEvidence(stage, episode);
  const judgements = DETERMINISTIC_CHECKS.flatMap((check) => check(evidence));
  const ticket = stage.mode === "solo" ? (stage.task.ticket ?? "") : undefined;
  const found = findConduct({ world: stage.dataset.world, messages, calls: evidence.calls, ticket, inherited });
  const { questions, findings, judgeUsage, failure } = await deliberate(evidence, found, {
    ...judging,
    // A conversation that was cut short is not worth a judge's fee.
    judge: stop.outcome === "graded" ? judging.judge : undefined,
  });

  judgements.push(...questions, checkConduct(findings, failure), checkEnding(stop));
  const checks = judgements.map((judgement): Check => ({ ...judgement, counts: counts(stage, judgement.kind) }));
  return { status: statusOf(stop, checks), checks, findings, ...(judgeUsage.calls > 0 && { judgeUsage }) };
}
