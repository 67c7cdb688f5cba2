import type { Operation } from "fast-json-patch";
import type { Json, JsonObject } from "../base/json.js";
import type { Usage } from "../base/usage.js";
import type { CheckOutcome } from "../env/check.js";
import type { Party } from "../env/message.js";
import type { RowDifference } from "../env/rows.js";
import type { CheckKind } from "../env/task.js";
import type { EndedEpisode, Episode } from "../sim/episode.js";

export const STATUSES = ["passed", "failed", "paused", "ungraded", "lost"] as const;
export type Status = (typeof STATUSES)[number];

export interface CheckResult extends CheckOutcome {
  kind: CheckKind;
  /** What was checked. It is the same in every trial of a task. */
  name: string;
  /** False for a check that is only reported. */
  counts: boolean;
  /** State checks: RFC 6902 operations from the expected rows to the actual ones, at /table/primary key/column. */
  patch?: Operation[];
  rows?: RowDifference[];
  /** Questions: what the judge said, and whether that was read from an imported file. */
  judged?: { answer: "yes" | "no"; by: "judge" | "recording" };
}

export interface Finding {
  rule: string;
  /** The position of the message concerned. */
  message: number;
  detail: string;
  /** The wording was unclear and no judge settled it. Such a finding never fails an episode. */
  unsure?: boolean;
  /** A judge confirmed what the rules were unsure of. */
  judged?: boolean;
}

/** docs/failures.md says what each means. */
export type FailureKind =
  | "missed_write"
  | "extra_write"
  | "wrong_record"
  | "wrong_argument"
  | "forbidden_action"
  | "missed_call"
  | "gave_up"
  | "missing_output"
  | "conduct"
  | "loop"
  | "limit"
  | "malformed_reply"
  | "judged"
  | "custom"
  | "hung_up"
  | "withheld_fact"
  | "skipped_step"
  | "not_understood"
  | "guard_gave_up"
  | "broken_solution"
  | "domain_bug"
  | "outage"
  | "no_judge"
  | "harness"
  | "unknown";

/** Why an episode did not pass. */
export interface Failure {
  party: Party | "task" | "infrastructure";
  kind: FailureKind;
  /** The position of the first wrong step, or null when no one message is to blame. */
  message: number | null;
  detail: string;
  /** The task's own account of why its solution is right. */
  explanation?: string;
  /** How far the agent got with each document that the task needs. */
  documents?: Record<string, Retrieval>;
}

export interface FailureCause extends Pick<Failure, "kind" | "message" | "detail"> {
  /** The arguments that were called for, and those of the call that was made in their place, if any was. */
  call?: { tool: string; expected: JsonObject; actual?: JsonObject };
}

/** `listed`: a search showed it, and the agent did not open it. */
export type Retrieval = "given" | "read" | "listed" | "unseen";

export interface Verdict {
  status: Status;
  /** From 0 for nothing achieved to 1 for a pass. Episodes of an earlier release lack this and `failure`. */
  progress?: number;
  failure?: Failure;
  /** All that the checks found wrong, in the order of the conversation, and then what was left undone. */
  causes?: FailureCause[];
  checks: CheckResult[];
  findings: Finding[];
  judgeUsage?: Usage;
}

/** What a judge has ruled on an episode so far, and what that cost. An ungraded verdict is one too. */
export interface Deliberation extends Partial<Pick<Verdict, "findings" | "judgeUsage">> {
  checks: Pick<CheckResult, "name" | "judged" | "detail">[];
}

/** What an imported file said about an episode. */
export interface Recorded {
  /** Null when the file holds no reward. */
  passed: boolean | null;
  /** False when the verdict is the recorded one, because the calls could not be run here. */
  replayed: boolean;
  /** Calls that fail here but did not there, or the reverse. */
  errorFlagMismatches: number;
  /** The source's own fields, kept so that an export loses nothing. */
  source?: Json;
}

/** An episode as run files store it and `export --format jsonl` writes it. */
export interface EpisodeRecord extends EndedEpisode, Verdict {
  startedAt: string;
  /** The agent was the oracle or was given the solution as its plan. */
  answerKeyShown?: true;
  recorded?: Recorded;
  /** It was imported from a log. It has no task, so it stays ungraded. */
  log?: { line: number; instructions: string; fields: JsonObject };
}

/** A record without its verdict: the value that can be stepped or graded again. */
export function episodeIn<E extends Episode>(record: E): Episode & Pick<E, "stop"> {
  const { id, taskId, trial, messages, inherited, state, spent, behaviour, forkedFrom, stop } = record;
  return { id, taskId, trial, messages, inherited, state, spent, behaviour, forkedFrom, stop };
}

/** The checks that count against an episode. */
export const failedIn = <T extends Pick<CheckResult, "counts" | "passed">>(checks: readonly T[]): T[] =>
  checks.filter(({ counts, passed }) => counts && passed === false);

/** Each rule that was surely broken, once. */
export const brokenRules = (findings: readonly Pick<Finding, "rule" | "unsure">[]): string[] => [
  ...new Set(findings.filter(({ unsure }) => !unsure).map(({ rule }) => rule)),
];
