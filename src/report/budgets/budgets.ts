import { highest } from "../../base/collections.js";
import { plural, someOf } from "../../base/text.js";
import type { BudgetClass, Budgets } from "../../env/budget.js";
import { callLimit, METERS } from "../../sim/caps.js";
import { twoClusters } from "../../stats/clusters.js";
import { capsFor, ENOUGH_PASSES, figure, median, mostCalls } from "./caps.js";
import type { Trace } from "./traces.js";

/**
 * Proposes caps for each class from its passing episodes. Where runs disagree on the current caps, the last counts.
 * Classes of `current` that no episode belongs to are carried over.
 */
export function proposeBudgets(traces: readonly Trace[], current?: Budgets): Budgets {
  const budgets = [...(current?.classes ?? []), ...traces.map(({ budget }) => budget)];
  const classes = [...new Map(budgets.map((budget) => [budget.name, budget])).values()];
  const tracesOf = ({ name }: BudgetClass) => traces.filter(({ budget }) => budget.name === name);
  return { classes: classes.map((budget) => proposeClass(budget, tracesOf(budget))) };
}

const stepsOf = (traces: readonly Trace[]) => traces.map(({ spent }) => spent.steps);

function span(values: readonly number[]): string {
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), highest(values)];
  return least === most ? `${most}` : `${least} to ${most}`;
}

function proposeClass(current: BudgetClass, traces: readonly Trace[]): BudgetClass {
  const passes = traces.filter(({ status }) => status === "passed");
  if (passes.length === 0) {
    const evidence = `No pass in ${plural(traces.length, "episode")}, so the caps stay as they were.`;
    return {
      ...current,
      passing: 0,
      reason: [evidence, ...stuck(traces), current.reason].join(" "),
      warnings: ["Too few passes: there are none to set a cap from.", ...censored(traces)],
    };
  }
  const steps = stepsOf(passes);
  const caps = capsFor(passes, current);
  const evidence = `${plural(passes.length, "pass", "passes")} in ${plural(traces.length, "episode")} took ${span(steps)} steps (median ${median(steps)}); the cap of ${caps.maxSteps} is above the longest.`;
  return {
    name: current.name,
    passing: passes.length,
    reason: [evidence, ...stuck(traces)].join(" "),
    ...caps,
    ...(current.allowedTools && { allowedTools: current.allowedTools }),
    warnings: [...doubts(passes), ...clusters(passes), ...outgrown(current, passes), ...censored(traces)],
  };
}

function stuck(traces: readonly Trace[]): string[] {
  const steps = traces.flatMap(({ stuckAt }) => stuckAt ?? []);
  if (steps.length === 0) return [];
  const typical = steps.length > 2 ? ` (median ${median(steps)})` : "";
  return [`${plural(steps.length, "stuck episode")} began to repeat at step ${span(steps)}${typical}.`];
}

function doubts(passes: readonly Trace[]): string[] {
  const domains = [...new Set(passes.map(({ domain }) => domain))];
  const guided = passes.filter(({ answerKeyShown }) => answerKeyShown).length;
  return [
    passes.length < ENOUGH_PASSES &&
      `Too few passes: ${passes.length}, where ${ENOUGH_PASSES} are wanted. The margin is doubled; run more trials.`,
    guided > 0 && `The agent saw the answer key in ${guided} of the passes. An agent that has to find out needs more.`,
    domains.length > 1 && `The passes come from ${domains.join(", ")}. A budget for each domain would fit better.`,
  ].filter((doubt) => doubt !== false);
}

function clusters(passes: readonly Trace[]): string[] {
  // Trials of a script repeat each other exactly, and a copy is no further evidence.
  const distinct = new Set(passes.map(({ taskId, spent }) => `${spent.steps} ${taskId}`));
  const groups = twoClusters(stepsOf(passes), distinct.size);
  if (!groups) return [];
  const [short, long] = groups;
  const longest = highest(short);
  const tasks = [...new Set(passes.filter(({ spent }) => spent.steps > longest).map(({ taskId }) => taskId))];
  return [
    `The lengths form two clusters: ${short.length} passes of ${span(short)} steps and ${long.length} of ${span(long)}. This class may really be two; the long ones are of ${tasks.length > 1 ? "tasks" : "task"} ${someOf(tasks)}.`,
  ];
}

/** A pass this close to a cap suggests that others are being cut off. */
const NEAR = 0.9;

function outgrown(current: BudgetClass, passes: readonly Trace[]): string[] {
  const totals = METERS.flatMap(({ cap, unit, read }) => {
    const limit = current[cap];
    const most = highest(passes.map(({ spent }) => read(spent)));
    if (limit === undefined || most < NEAR * limit) return [];
    const how = most < limit ? "nearly outgrown" : "outgrown";
    return `The current ${cap} of ${limit} is ${how}: a pass took ${figure(most)} ${unit}.`;
  });
  const calls = [...mostCalls(passes)].flatMap(([tool, most]) => {
    const limit = callLimit(current, tool) ?? most;
    return most > limit ? `The current maxCalls of ${limit} is outgrown: a pass called ${tool} ${most} times.` : [];
  });
  return [...totals, ...calls];
}

/** An episode that a cap stopped while it was still getting somewhere might have been the longest pass. */
function censored(traces: readonly Trace[]): string[] {
  const caps = traces.flatMap(({ stop }) => (stop.budget && !stop.loop ? stop.budget : []));
  if (caps.length === 0) return [];
  return [
    `${plural(caps.length, "episode")} stopped at a cap (${[...new Set(caps)].join(", ")}) without looping, so longer passes may be missing. A higher limit would tell.`,
  ];
}
