import { messageOf } from "../base/errors.js";
import { addUsage, NO_USAGE, type Usage } from "../base/usage.js";
import type { Model } from "../llm/model.js";
import { rethrowFatal } from "../sim/stop/failures.js";
import type { CheckResult, Deliberation, Finding } from "./verdict.js";

/** An answer from an earlier grading, which is reused instead of asking again. */
export type KnownAnswer = NonNullable<CheckResult["judged"]> & { reasoning?: string };

/** Who may be asked about an episode, and what is known of it already. */
export interface Judging {
  judge?: Model;
  /** By the question's text. */
  answers?: ReadonlyMap<string, KnownAnswer>;
  /** Unsure findings that a judge has already confirmed. */
  confirmed?: readonly Pick<Finding, "rule" | "message">[];
  /** Earlier results, which stand in for a user's check whose code is not at hand. */
  kept?: readonly CheckResult[];
  /** An unfinished grading of this very episode, which is carried on. */
  begun?: Deliberation;
  /** Told of each reply of the judge, so that what was paid for can be saved. */
  onRuling?(ruled: Deliberation): void;
  signal?: AbortSignal;
}

export function answersIn(checks: Deliberation["checks"]): Map<string, KnownAnswer> {
  return new Map(
    checks.flatMap(({ name, judged, detail }) => (judged ? [[name, { ...judged, reasoning: detail }]] : [])),
  );
}

/** What the judge had ruled and cost, with one more ruling. */
export function withRuling(soFar: Deliberation | undefined, ruled: Deliberation): Deliberation & { judgeUsage: Usage } {
  return {
    checks: [...(soFar?.checks ?? []), ...ruled.checks].filter(({ judged }) => judged),
    findings: ruled.findings ?? soFar?.findings,
    judgeUsage: addUsage(soFar?.judgeUsage ?? NO_USAGE, ruled.judgeUsage),
  };
}

/** Words a failure that leaves one check open. Whatever must stop the run is thrown on. */
export function judgeFailure(error: unknown, signal: AbortSignal | undefined): string {
  signal?.throwIfAborted();
  rethrowFatal(error);
  return `The judge failed: ${messageOf(error)}`;
}
