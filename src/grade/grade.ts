import { fingerprint } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { CheckKind } from "../env/task.js";
import type { EndedEpisode, Stop } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { assertionsCheck } from "./assertions.js";
import { backgroundOf } from "./background.js";
import { forbiddenCallsCheck, requiredCallsCheck } from "./calls.js";
import { conductCheck } from "./conduct/check.js";
import { customChecks } from "./custom.js";
import type { FullEvidence, GraderCheck } from "./evidence.js";
import { gatherEvidence } from "./evidence.js";
import type { CountedCheck } from "./failure.js";
import { allCauses, failureOf, failureOfEnding } from "./failure.js";
import type { Judging } from "./judging.js";
import { withRuling } from "./judging.js";
import { outputsCheck } from "./outputs.js";
import { progressOf } from "./progress.js";
import { JUDGE_INSTRUCTIONS, questionsCheck } from "./questions.js";
import { stateCheck } from "./state/check.js";
import type { CheckResult, Deliberation, Status, Verdict } from "./verdict.js";

/** Raise it with any change that can alter a verdict, so that `compare` warns across the change. */
const GRADER_VERSION = "2";
export const GRADER_FINGERPRINT = fingerprint(GRADER_VERSION, JUDGE_INSTRUCTIONS);

const endingCheck: GraderCheck = {
  kind: "ending",
  name: "ends in order",
  run: ({ episode: { stop } }) =>
    stop.outcome === "graded" ? { passed: true } : { passed: false, detail: stop.detail },
};

/** In the order in which a verdict lists them. */
const checksFor = oncePer((prepared: PreparedTask): GraderCheck[] => [
  stateCheck,
  assertionsCheck,
  outputsCheck,
  requiredCallsCheck,
  forbiddenCallsCheck,
  ...customChecks(prepared),
  questionsCheck,
  conductCheck,
  endingCheck,
]);

function counts({ task, rules, mode }: PreparedTask, kind: CheckKind): boolean {
  return ![task.advisory, rules.advisory, mode.hasCustomer ? [] : rules.needCustomer].flat().includes(kind);
}

/** The checks that count, without conduct, which costs far more than the rest on a long episode. */
export async function checksBesideConduct(evidence: FullEvidence): Promise<CheckResult[]> {
  const { prepared } = evidence;
  const results: CheckResult[] = [];
  for (const { kind, name, run } of checksFor(prepared)) {
    if (kind === "conduct" || !counts(prepared, kind)) continue;
    for (const { findings: _, causes, score, ...outcome } of [await run({ ...evidence, judging: {} })].flat()) {
      results.push({ kind, name, ...outcome, counts: true });
    }
  }
  return results;
}

function statusOf(stop: Stop, checks: readonly CheckResult[]): Status {
  if (stop.outcome === "paused") return "paused";
  const results = checks.filter((check) => check.counts).map(({ passed }) => passed);
  if (results.includes(false)) return "failed";
  return results.includes(null) ? "ungraded" : "passed";
}

/** The verdict on an episode: a function of its task and transcript, and of the judge where there is one. */
export async function grade(
  prepared: PreparedTask,
  episode: EndedEpisode,
  judging: Judging = {},
  gathered?: FullEvidence,
): Promise<Verdict> {
  const { stop } = episode;
  if (stop.outcome === "lost")
    return { status: "lost", progress: 0, failure: failureOfEnding(stop), checks: [], findings: [] };
  // Its own checks have nothing to look at, and would pass or fail by accident.
  if (stop.ancestor !== undefined) {
    const checks = [
      { kind: endingCheck.kind, name: endingCheck.name, passed: false, detail: stop.detail, counts: true },
    ];
    return { status: statusOf(stop, checks), progress: 0, failure: failureOfEnding(stop), checks, findings: [] };
  }
  let ruled = judging.begun;
  const onRuling = (ruling: Deliberation) => {
    ruled = withRuling(ruled, ruling);
    judging.onRuling?.(ruled);
  };
  // A conversation that was cut short is not worth a judge's fee.
  const judge = stop.outcome === "graded" ? judging.judge : undefined;
  const evidence = {
    ...(gathered ?? (await gatherEvidence(prepared, episode))),
    judging: { ...judging, judge, onRuling },
  };
  const found: CountedCheck[] = [];
  for (const { kind, name, run } of checksFor(prepared)) {
    for (const outcome of [await run(evidence)].flat()) found.push({ kind, name, ...outcome });
  }
  const findings = found.flatMap((check) => check.findings ?? []);
  const checks = found.map(({ findings: _, causes, score, ...check }) => ({
    ...check,
    counts: counts(prepared, check.kind),
  }));
  const status = statusOf(stop, checks);
  const counted = found.filter((_, at) => checks[at]?.counts);
  const shortfall = status !== "passed" && {
    progress: await progressOf(evidence, counted),
    failure: { ...(await failureOf(evidence, counted, findings)), ...backgroundOf(evidence) },
    causes: allCauses(evidence, counted),
  };
  const judgeUsage = ruled?.judgeUsage;
  return { status, progress: 1, ...shortfall, checks, findings, ...(judgeUsage?.calls && { judgeUsage }) };
}
