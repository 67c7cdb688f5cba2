import type { Task } from "../env/task.js";
import type { Outline } from "../store/outline.js";
import type { RunFile } from "../store/run-file.js";
import { type CheckRate, complianceOf, failedChecksOf, isSameCheck, trialsByTask } from "../summary/compliance.js";
import { isGraded } from "../summary/summary.js";
import { isEntryFor, type KnownFailure } from "./baseline.js";

export interface GateFailure {
  /** As a baseline names it. */
  check: string;
  /** The first episode that shows it. */
  episode: string;
  known: boolean;
}

/** What the gate makes of one task. */
export interface Ruling {
  task: string;
  /** `known`: every failure is in the baseline. `undecided`: a trial is lost, ungraded or not played. */
  status: "passed" | "known" | "failed" | "undecided";
  failures: GateFailure[];
  checks: CheckRate[];
}

export interface GateResult {
  passed: boolean;
  scenarios: Ruling[];
  /** Entries of the baseline that no longer fail. */
  fixed: KnownFailure[];
}

export const blocks = ({ status }: Ruling): boolean => status === "failed" || status === "undecided";

function rule(task: Task, trials: readonly Outline[], planned: number, baseline: readonly KnownFailure[]): Ruling {
  const { graded, checks } = complianceOf(task, trials);
  const unmet = checks.filter(({ met }) => !met);
  const found = new Map<string, GateFailure>();
  for (const trial of trials.filter(({ status }) => isGraded(status))) {
    for (const failure of failedChecksOf(trial)) {
      const { label: check } = failure;
      if (found.has(check) || !unmet.some((other) => isSameCheck(other, failure))) continue;
      found.set(check, { check, episode: trial.id, known: baseline.some((one) => isEntryFor(one, task.id, check)) });
    }
  }
  const failures = [...found.values()];
  const decided = failures.length === 0 ? "passed" : failures.every(({ known }) => known) ? "known" : "failed";
  return { task: task.id, status: graded < planned ? "undecided" : decided, failures, checks };
}

/** A task fails when one of its checks holds less often than the task requires. */
export function rulingsOf(file: RunFile, baseline: readonly KnownFailure[]): Ruling[] {
  const { numTrials } = file.header().settings;
  return trialsByTask(file).map(({ task, trials }) => rule(task, trials, numTrials, baseline));
}

/** Entries that this run shows to be no longer needed. It knows nothing of the tasks that it did not decide. */
export function fixedIn(baseline: readonly KnownFailure[], rulings: readonly Ruling[]): KnownFailure[] {
  const decided = new Map(rulings.filter(({ status }) => status !== "undecided").map((one) => [one.task, one]));
  return baseline.filter((entry) =>
    decided.get(entry.task)?.failures.every(({ check }) => !isEntryFor(entry, entry.task, check)),
  );
}

/** The baseline under which this run's decided tasks pass. Entries that stay keep their notes. */
export function updatedBaseline(baseline: readonly KnownFailure[], rulings: readonly Ruling[]): KnownFailure[] {
  const fixed = new Set(fixedIn(baseline, rulings));
  const added = rulings
    .filter(({ status }) => status === "failed")
    .flatMap(({ task, failures }) => failures.filter(({ known }) => !known).map(({ check }) => ({ task, check })));
  return [...baseline.filter((entry) => !fixed.has(entry)), ...added];
}
