import { mean, sum } from "../base/collections.js";
import type { Protocol } from "../env/dataset.js";
import { brokenRules, failedIn, type Status } from "../grade/verdict.js";
import { type Settings, showsAnswerKey } from "../settings/schema.js";
import type { ModeName } from "../sim/modes.js";
import { type Rate, type Reliability, reliability, type TaskTally } from "../stats/metrics.js";
import { holdsLogs } from "../store/header.js";
import type { Outline } from "../store/outline.js";
import { failureIn } from "../store/outline.js";
import type { RunFile } from "../store/run-file.js";
import { type Axes, axesOf } from "./axes.js";
import { noRoleUsage, type RoleUsage, withUsageOf } from "./role-usage.js";
import { Failures, Rates, Tally } from "./tally.js";

type Counts = Record<string, number>;

/** What `run`, `resume`, `regrade` and `report` print. Rates are fractions. */
export interface Summary extends Reliability {
  run: string;
  /** What `--name` gave. */
  name?: string;
  domain: string;
  protocol: Protocol;
  mode: ModeName;
  /** A model's name, or the kind of participant. */
  agent: string;
  user: string;
  /** The agent was given the solution, so the figures say something of the tasks and nothing of an agent. */
  answerKeyShown: boolean;
  tasks: number;
  /** `graded` + `ungraded` + `lost` + `pending`. */
  planned: number;
  /** `passed` + `failed` + `paused`. */
  graded: number;
  passed: number;
  failed: number;
  paused: number;
  ungraded: number;
  lost: number;
  pending: number;
  stopReasons: Counts;
  passRateByStopReason: Record<string, Rate>;
  /** Of the graded episodes in which the customer left satisfied, those that failed. */
  falseSatisfaction: Rate;
  /** Paused episodes by the cap that they reached. */
  pausedBy: Counts;
  /** Failed episodes by kind of check. One episode can fail several. */
  failedChecks: Counts;
  /** Episodes that did not pass, by who is at fault and then by kind. */
  failures: Record<string, Counts>;
  /** The graded ones that are put down to the user, and pass^1 if they had all passed. */
  userFailures: { count: number; passHat1Ceiling: number | null };
  /** The customer's drafts that the guard rejected. */
  rejectedDrafts: number;
  /** Episodes with a conduct finding, by rule. */
  findings: Counts;
  unsureFindings: Counts;
  passedWithViolation: number;
  /** Episodes in which a scripted customer did not understand the agent. */
  notUnderstood: number;
  usage: RoleUsage;
  /** For fixed conversations that name their axes. */
  axes?: Axes;
  /** From `regrade`: verdicts unlike the recorded ones, and calls whose error flag differs. */
  changed?: number;
  errorFlagMismatches?: number;
  /** From `regrade`: false when the verdicts are the recorded ones. */
  replayed?: boolean;
  /** From `import`: the episodes have no task, so all are ungraded and none is missing. */
  logs?: true;
  /** Why this command left the run unfinished. */
  interrupted?: string;
}

export const isGraded = (status: Status): boolean => status !== "ungraded" && status !== "lost";

export function seatName(settings: Settings, party: "agent" | "user"): string {
  const name = (settings[party] === "llm" && settings.models[party]?.model) || settings[party];
  return party === "agent" && settings.plant ? `${name} (planted: ${settings.plant})` : name;
}

function tallies() {
  return {
    statuses: new Tally(),
    reasons: new Tally(),
    passing: new Rates(),
    misled: new Rates(),
    pausedBy: new Tally(),
    failedChecks: new Tally(),
    failures: new Failures(),
    findings: new Tally(),
    unsureFindings: new Tally(),
    remarks: new Tally(),
  };
}

function count(tally: ReturnType<typeof tallies>, outline: Outline): void {
  const { taskId, status, stop, checks, findings, recorded } = outline;
  const violated = brokenRules(findings);
  tally.statuses.add(status);
  tally.failures.add(failureIn(outline));
  tally.reasons.add(stop.reason);
  tally.findings.add(...violated);
  tally.unsureFindings.add(...findings.filter(({ unsure }) => unsure).map(({ rule }) => rule));
  if (isGraded(status)) tally.passing.add(stop.reason, taskId, status === "passed");
  if (status === "paused" && stop.budget) tally.pausedBy.add(stop.budget);
  if (status === "failed") tally.failedChecks.add(...failedIn(checks).map(({ kind }) => kind));
  const isSettled = status === "passed" || status === "failed";
  if (isSettled && stop.claim?.by === "user") tally.misled.add(stop.reason, taskId, status === "failed");
  if (status === "passed" && violated.length > 0) tally.remarks.add("passedWithViolation");
  if (outline.notUnderstood > 0) tally.remarks.add("notUnderstood");
  if (recorded?.replayed === false) tally.remarks.add("notReplayed");
  if (typeof recorded?.passed === "boolean" && isGraded(status) && recorded.passed !== (status === "passed"))
    tally.remarks.add("changed");
}

/** A mean over tasks, as pass^1 is. */
function ceilingWithout(byTask: Tally, tasks: ReadonlyMap<string, TaskTally>): Summary["userFailures"] {
  const rates = [...tasks].flatMap(([id, { graded, passed }]) => (graded > 0 ? (passed + byTask.of(id)) / graded : []));
  return { count: sum(Object.values(byTask.all())), passHat1Ceiling: rates.length > 0 ? mean(rates) : null };
}

/** Reads the outlines once, and keeps nothing that grows with the number of episodes. */
export function summarize(file: RunFile): Summary {
  const header = file.header();
  const { settings, dataset, kind, imported } = header;
  const logs = holdsLogs(header);
  const expected = kind === "planned" ? settings.numTrials : 0;
  const tasks = new Map<string, TaskTally>(
    file.taskIds().map((id) => [id, { graded: 0, passed: 0, missing: expected }]),
  );
  const tally = tallies();
  let usage = noRoleUsage();
  const userFailures = new Tally();
  let errorFlagMismatches = 0;
  let rejectedDrafts = 0;
  for (const outline of file.outlines()) {
    const { taskId, status } = outline;
    count(tally, outline);
    const task = tasks.get(taskId) ?? { graded: 0, passed: 0, missing: 0 };
    task.graded += Number(isGraded(status));
    task.passed += Number(status === "passed");
    task.missing += Number(!isGraded(status)) - Number(kind === "planned");
    usage = withUsageOf(outline, usage);
    if (isGraded(status) && failureIn(outline)?.party === "user") userFailures.add(taskId);
    rejectedDrafts += outline.rejectedDrafts ?? 0;
    errorFlagMismatches += outline.recorded?.errorFlagMismatches ?? 0;
  }

  const { statuses, remarks } = tally;
  const inRun = [...tasks.values()].filter(({ graded, missing }) => graded + missing > 0);
  const planned = sum(inRun.map((task) => task.graded + task.missing));
  const graded = sum(inRun.map((task) => task.graded));
  const axes = axesOf(file, tasks);
  return {
    run: file.path,
    ...(settings.name && { name: settings.name }),
    domain: dataset.name,
    protocol: dataset.protocol,
    mode: settings.mode,
    agent: seatName(settings, "agent"),
    user: seatName(settings, "user"),
    answerKeyShown: showsAnswerKey(settings),
    tasks: logs ? 0 : inRun.length,
    planned,
    graded,
    passed: statuses.of("passed"),
    failed: statuses.of("failed"),
    paused: statuses.of("paused"),
    ungraded: statuses.of("ungraded"),
    lost: statuses.of("lost"),
    pending: planned - graded - statuses.of("ungraded") - statuses.of("lost"),
    ...reliability(logs ? [] : inRun, kind === "planned" || imported ? settings.numTrials : Number.POSITIVE_INFINITY),
    stopReasons: tally.reasons.all(),
    passRateByStopReason: tally.passing.all(),
    falseSatisfaction: tally.misled.of("goal_met"),
    pausedBy: tally.pausedBy.all(),
    failedChecks: tally.failedChecks.all(),
    failures: tally.failures.all(),
    userFailures: ceilingWithout(userFailures, tasks),
    rejectedDrafts,
    findings: tally.findings.all(),
    unsureFindings: tally.unsureFindings.all(),
    passedWithViolation: remarks.of("passedWithViolation"),
    notUnderstood: remarks.of("notUnderstood"),
    usage,
    ...(axes && { axes }),
    ...(logs
      ? { logs }
      : imported && { changed: remarks.of("changed"), errorFlagMismatches, replayed: remarks.of("notReplayed") === 0 }),
  };
}

/** Whether episodes are left out of the figures. */
export const isIncomplete = ({ planned, graded, logs, interrupted }: Summary): boolean =>
  (graded < planned && !logs) || interrupted !== undefined;
