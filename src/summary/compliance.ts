import type { CheckKind, Task } from "../env/task.js";
import { CHECK_KINDS } from "../env/task.js";
import { brokenRules, failedIn } from "../grade/verdict.js";
import { checkTitle } from "../grade/wording.js";
import { type Rate, rateOf } from "../stats/metrics.js";
import type { Outline } from "../store/outline.js";
import type { RunFile } from "../store/run-file.js";
import { isGraded } from "./summary.js";

/** How often one check held over a task's graded trials. */
export interface CheckRate extends Rate {
  kind: CheckKind;
  name: string;
  /** The rate that the task asks for. Null for a check that is only reported. */
  required: number | null;
  met: boolean;
}

export interface Compliance {
  task: string;
  graded: number;
  checks: CheckRate[];
}

type OutlinedCheck = Outline["checks"][number];

/** What went wrong in an episode, in words that stay the same from run to run. */
export interface FailedCheck extends Pick<OutlinedCheck, "kind" | "name"> {
  label: string;
}

export const isSameCheck = (a: Pick<FailedCheck, "kind" | "name">, b: Pick<FailedCheck, "kind" | "name">): boolean =>
  a.kind === b.kind && a.name === b.name;

/** Conduct and endings go by rule and reason, so that one known fault cannot hide another. */
export function failedChecksOf({ checks, findings, stop }: Outline): FailedCheck[] {
  const rules = brokenRules(findings);
  return failedIn(checks).flatMap(({ kind, name }) => {
    const causes = kind === "conduct" ? rules : kind === "ending" ? [stop.reason] : [name];
    return causes.map((cause) => ({ kind, name, label: `${kind}: ${cause}` }));
  });
}

/** A failed check's label, worded by what happened. Baselines keep the label itself. */
export function labelText(label: string): string {
  const kind = CHECK_KINDS.find((known) => label.startsWith(`${known}: `));
  if (!kind || kind === "conduct" || kind === "ending") return label;
  return `${kind}: ${checkTitle({ kind, name: label.slice(kind.length + 2), passed: false })}`;
}

/** Each task with the outlines of its episodes, in the run's order. */
export function trialsByTask(file: RunFile): { task: Task; trials: Outline[] }[] {
  const groups = new Map(file.tasks().map((task) => [task.id, { task, trials: [] as Outline[] }]));
  for (const outline of file.outlines()) groups.get(outline.taskId)?.trials.push(outline);
  return [...groups.values()];
}

export function complianceOf(task: Task, trials: readonly Outline[]): Compliance {
  const graded = trials.filter(({ status }) => isGraded(status));
  const answered = graded.map(({ checks }) => checks.filter(({ passed }) => passed !== null));
  const distinct = new Map(answered.flat().map((check) => [`${check.kind} ${check.name}`, check]));
  const checks = [...distinct.values()].map(({ kind, name, counts }): CheckRate => {
    const results = answered
      .map((own) => own.filter((check) => isSameCheck(check, { kind, name })))
      .filter((own) => own.length > 0);
    const rate = rateOf(results.filter((own) => own.every(({ passed }) => passed)).length, results.length);
    const required = counts ? (task.requiredRates[kind] ?? 1) : null;
    return { kind, name, ...rate, required, met: rate.count / rate.of >= (required ?? 0) };
  });
  return { task: task.id, graded: graded.length, checks };
}

export const complianceIn = (file: RunFile): Compliance[] =>
  trialsByTask(file).map(({ task, trials }) => complianceOf(task, trials));
