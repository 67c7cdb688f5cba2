import { failureOfEnding } from "../grade/failure.js";
import type { CheckResult, EpisodeRecord, Failure, Finding, Recorded } from "../grade/verdict.js";
import { ownMessages } from "../sim/episode.js";

/** An episode without its transcript and evidence. Reports read only these, which keeps them quick. */
export interface Outline
  extends Pick<
    EpisodeRecord,
    "id" | "taskId" | "trial" | "status" | "stop" | "spent" | "behaviour" | "judgeUsage" | "progress" | "failure"
  > {
  checks: Pick<CheckResult, "kind" | "name" | "passed" | "counts">[];
  findings: Omit<Finding, "detail">[];
  /** How often a scripted customer did not understand the agent. */
  notUnderstood: number;
  /** How many drafts the guard rejected. An earlier release's outlines lack it. */
  rejectedDrafts?: number;
  recorded?: Omit<Recorded, "source">;
  log?: { line: number };
}

export function outlineOf(record: EpisodeRecord): Outline {
  const { id, taskId, trial, status, stop, spent, behaviour, judgeUsage, recorded, progress, failure } = record;
  const notes = ownMessages(record).flatMap((message) => (message.role === "user" && message.notes) || []);
  return {
    id,
    taskId,
    trial,
    status,
    stop,
    spent,
    behaviour,
    judgeUsage,
    progress,
    failure: failure && { ...failure, explanation: undefined, documents: undefined },
    checks: record.checks.map(({ kind, name, passed, counts }) => ({ kind, name, passed, counts })),
    findings: record.findings.map(({ detail: _, ...finding }) => finding),
    notUnderstood: notes.filter((note) => note.startsWith("not understood")).length,
    rejectedDrafts: ownMessages(record).flatMap((message) => (message.role === "user" && message.rejected) || [])
      .length,
    log: record.log && { line: record.log.line },
    recorded: recorded && {
      passed: recorded.passed,
      replayed: recorded.replayed,
      errorFlagMismatches: recorded.errorFlagMismatches,
    },
  };
}

/** Why an episode did not pass. For one that an earlier release graded, only its ending can tell. */
export function failureIn({
  status,
  failure,
  stop,
  log,
}: Pick<Outline, "status" | "failure" | "stop" | "log">): Failure | undefined {
  return status === "passed" || log ? undefined : (failure ?? failureOfEnding(stop));
}
