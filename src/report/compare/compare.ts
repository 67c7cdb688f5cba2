import { InputError } from "../../base/errors.js";
import { plural, someOf } from "../../base/text.js";
import { differenceInterval, excludesZero, type Interval } from "../../stats/intervals.js";
import { type ByK, reliability, type TaskTally } from "../../stats/metrics.js";
import { passHatK } from "../../stats/pass-rates.js";
import { type Power, powerOf } from "../../stats/power.js";
import { failureIn } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import { costOfAll, noRoleUsage, withUsageOf } from "../../summary/role-usage.js";
import type { Summary } from "../../summary/summary.js";
import { isGraded } from "../../summary/summary.js";
import { Failures, Tally } from "../../summary/tally.js";
import { range } from "../format.js";
import { type ComparedRun, comparedRun } from "./compared-run.js";
import { type ComparisonWarning, ownWarnings, unlikeConditions } from "./warnings.js";

/** One run, over the shared tasks only. */
export interface Side {
  run: string;
  domain: string;
  agent: string;
  user: string;
  episodes: number;
  graded: number;
  passed: number;
  /** Its tasks that the other run did not grade, which are left out. */
  unsharedTasks: number;
  stopReasons: Record<string, number>;
  failures: Summary["failures"];
  usage: Summary["usage"];
  /** US dollars for all roles, or null when a price is unknown. */
  cost: number | null;
}

interface Difference {
  a: number;
  b: number;
  /** B minus A. */
  difference: number;
  interval: Interval;
  exceedsNoise: boolean;
}

export interface ChangedTask {
  taskId: string;
  a: Pick<TaskTally, "passed" | "graded">;
  b: Pick<TaskTally, "passed" | "graded">;
  /** B's share of passing trials minus A's. */
  difference: number;
}

export interface Comparison {
  a: Side;
  b: Side;
  /** Tasks with a graded trial in both runs. */
  sharedTasks: number;
  passHatK: ByK<Difference>;
  /** Tasks that moved between passing never, sometimes and always, largest change first. */
  flipped: { fixed: ChangedTask[]; broken: ChangedTask[] };
  /** Whether the difference in pass^1 exceeds noise, in a sentence. */
  conclusion: string;
  /** What difference in pass^1 such runs can show. */
  power: Power;
  warnings: ComparisonWarning[];
}

function sideOf(file: RunFile, { summary }: ComparedRun, shared: ReadonlySet<string>): Side {
  const { run, domain, agent, user } = summary;
  const [reasons, failures] = [new Tally(), new Failures()];
  let usage = noRoleUsage();
  const counts = { episodes: 0, graded: 0, passed: 0 };
  for (const outline of file.outlines()) {
    const { taskId, status, stop } = outline;
    if (!shared.has(taskId)) continue;
    counts.episodes++;
    counts.graded += Number(isGraded(status));
    counts.passed += Number(status === "passed");
    reasons.add(stop.reason);
    failures.add(failureIn(outline));
    usage = withUsageOf(outline, usage);
  }
  const unsharedTasks = summary.tasks - shared.size;
  return {
    run,
    domain,
    agent,
    user,
    ...counts,
    unsharedTasks,
    stopReasons: reasons.all(),
    failures: failures.all(),
    usage,
    cost: costOfAll(usage),
  };
}

function differences(pairs: readonly { a: TaskTally; b: TaskTally }[]): ByK<Difference> {
  const figuresOf = (side: "a" | "b") =>
    reliability(
      pairs.map((pair) => pair[side]),
      Number.POSITIVE_INFINITY,
    ).passHatK;
  const ofB = figuresOf("b");
  const byK: ByK<Difference> = {};
  for (const [k, a] of Object.entries(figuresOf("a"))) {
    const b = ofB[k];
    if (b === undefined) break;
    const of = ({ graded, passed }: TaskTally) => passHatK(graded, passed, Number(k));
    const interval = differenceInterval(pairs.map((pair) => of(pair.b) - of(pair.a)));
    byK[k] = { a, b, difference: b - a, interval, exceedsNoise: excludesZero(interval) };
  }
  return byK;
}

/** 0 for a task that never passes, 1 for sometimes, 2 for always. */
const standing = ({ passed, graded }: ChangedTask["a"]): number => Number(passed > 0) + Number(passed === graded);

function flips(pairs: readonly Omit<ChangedTask, "difference">[]): Comparison["flipped"] {
  const changes = pairs
    .filter(({ a, b }) => standing(a) !== standing(b))
    .map(({ taskId, a, b }) => ({
      taskId,
      a: { passed: a.passed, graded: a.graded },
      b: { passed: b.passed, graded: b.graded },
      difference: b.passed / b.graded - a.passed / a.graded,
    }))
    .sort((first, second) => Math.abs(second.difference) - Math.abs(first.difference));
  return {
    fixed: changes.filter(({ difference }) => difference > 0),
    broken: changes.filter(({ difference }) => difference < 0),
  };
}

function conclude({ difference, interval, exceedsNoise }: Difference, tasks: number): string {
  const points = (Math.abs(difference) * 100).toFixed(1);
  const change = points === "0.0" ? "the same as" : `${points} points ${difference > 0 ? "above" : "below"}`;
  const finding = `B's pass^1 is ${change} A's over ${plural(tasks, "shared task")} (95% interval of B minus A: ${range(interval)}).`;
  return exceedsNoise
    ? `${finding} That is more than noise would explain.`
    : `${finding} That is within noise: these runs do not show that either is better.`;
}

/**
 * Compares two runs task by task, over the tasks that both graded. Differences are B minus A. `toDetect` is a difference
 * in pass^1 for which to say how many tasks it needs.
 */
export function compareRuns(fileA: RunFile, fileB: RunFile, toDetect?: number): Comparison {
  const [runA, runB] = [comparedRun(fileA), comparedRun(fileB)];
  // τ²-bench numbers the tasks of each domain from 0, so across domains an id alone means nothing.
  const isSameTask = (id: string) =>
    runA.summary.domain === runB.summary.domain || runA.tasks.get(id)?.scenario === runB.tasks.get(id)?.scenario;
  const pairs = [...runA.tallies].flatMap(([taskId, a]) => {
    const b = runB.tallies.get(taskId);
    return b && isSameTask(taskId) ? [{ taskId, a, b }] : [];
  });
  const byK = differences(pairs);
  if (!byK[1]) {
    const [hasA, hasB] = [runA, runB].map(
      ({ summary, tallies }) =>
        `${summary.run} graded ${someOf([...tallies.keys()], 3) || "nothing"} of ${summary.domain}`,
    );
    throw new InputError({
      problem: `the runs share no graded task: ${hasA}; ${hasB}`,
      fix: "Compare two runs of the same dataset and tasks.",
    });
  }
  const shared = new Set(pairs.map(({ taskId }) => taskId));
  return {
    a: sideOf(fileA, runA, shared),
    b: sideOf(fileB, runB, shared),
    sharedTasks: shared.size,
    passHatK: byK,
    flipped: flips(pairs),
    conclusion: conclude(byK[1], shared.size),
    power: powerOf(pairs, toDetect),
    warnings: [
      ...unlikeConditions(runA, runB, ["A", "B"], shared),
      ...ownWarnings("A", runA),
      ...ownWarnings("B", runB),
    ],
  };
}
