import type { CheckResult, EpisodeRecord, Finding, Recorded } from "../grade/verdict.js";
import { ownMessages } from "../sim/episode.js";

/** An episode without its transcript and evidence. Reports read only these, which keeps them quick. */
export interface Outline
  extends Pick<EpisodeRecord, "id" | "taskId" | "trial" | "status" | "stop" | "spent" | "behaviour" | "judgeUsage"> {
  checks: Pick<CheckResult, "kind" | "name" | "passed" | "counts">[];
  findings: Omit<Finding, "detail">[];
  /** How often a scripted customer did not understand the agent. */
  notUnderstood: number;
  recorded?: Omit<Recorded, "source">;
}

export function outlineOf(record: EpisodeRecord): Outline {
  const { id, taskId, trial, status, stop, spent, behaviour, judgeUsage, recorded } = record;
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
    checks: record.checks.map(({ kind, name, passed, counts }) => ({ kind, name, passed, counts })),
    findings: record.findings.map(({ detail: _, ...finding }) => finding),
    notUnderstood: notes.filter((note) => note.startsWith("not understood")).length,
    recorded: recorded && {
      passed: recorded.passed,
      replayed: recorded.replayed,
      errorFlagMismatches: recorded.errorFlagMismatches,
    },
  };
}
