import { highest } from "../../base/collections.js";
import type { BudgetClass, CapName, Caps } from "../../env/budget.js";
import { METERS, type Meter } from "../../sim/caps.js";
import type { Trace } from "./traces.js";

/** With fewer passes than this, the next one has more than a 1 in 20 chance of being the longest yet. */
export const ENOUGH_PASSES = 20;

const MARGIN = 0.25;

/** The least room above the highest pass, for figures so small that a share of them is no room at all. */
const LEAST_ROOM: Record<CapName, number> = {
  maxSteps: 4,
  maxErrors: 3,
  maxCalls: 2,
  maxTokens: 1000,
  maxCost: 0.01,
  maxSeconds: 60,
};

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}

export const figure = (value: number): string => String(Number(value.toFixed(value < 1 ? 4 : 1)));

function marginFor(cap: CapName, passes: readonly Trace[]): number {
  // Time depends on the provider's load as much as on the task.
  if (cap === "maxSeconds") return 2;
  return passes.length < ENOUGH_PASSES ? 2 * MARGIN : MARGIN;
}

function capAbove(most: number, cap: CapName, passes: readonly Trace[]): number {
  const limit = most + Math.max(most * marginFor(cap, passes), LEAST_ROOM[cap]);
  return cap === "maxCost" ? Math.ceil(limit * 100) / 100 : Math.ceil(limit);
}

function roomFor(cap: CapName, passes: readonly Trace[]): string {
  return `the cap adds the greater of ${100 * marginFor(cap, passes)}% and ${LEAST_ROOM[cap]}`;
}

/** Scripts take no time and use no tokens, which says nothing of what a model will need. */
function measures({ cap, read }: Meter, passes: readonly Trace[]): boolean {
  switch (cap) {
    case "maxSeconds":
      return passes.some(({ spent }) => spent.agent.calls > 0 && spent.seconds > 0);
    case "maxTokens":
      return passes.some(({ spent }) => read(spent) > 0);
    case "maxCost":
      // A cost cap is refused for an unpriced model, and an imported cost does not show that a price is known here.
      return (
        passes.some(({ spent }) => read(spent) > 0) &&
        passes.every(({ spent, imported }) => !imported && spent.agent.cost !== null && spent.user.cost !== null)
      );
    default:
      return true;
  }
}

/** The most calls of each tool in any one pass. */
export function mostCalls(passes: readonly Trace[]): Map<string, number> {
  const most = new Map<string, number>();
  for (const { calls } of passes) {
    for (const [tool, count] of calls) most.set(tool, Math.max(count, most.get(tool) ?? 0));
  }
  return most;
}

function callCaps(passes: readonly Trace[]): { limits: Record<string, number>; reason: string } {
  const most = [...mostCalls(passes)].sort(([a], [b]) => (a < b ? -1 : 1));
  const busiest = highest(most.map(([, count]) => count));
  // A budget file may name only the tools of the domain that it is run with.
  const named = most.filter(([tool]) => passes.every(({ tools }) => tools.includes(tool)));
  const limits = [...named, ["*", busiest] as const].map(([tool, count]) => [
    tool,
    capAbove(count, "maxCalls", passes),
  ]);
  return {
    limits: Object.fromEntries(limits),
    reason: `Each tool's cap rests on its most calls in one pass, and "*" on the most of any tool, ${busiest}; ${roomFor("maxCalls", passes)}.`,
  };
}

/** Caps above every one of these passes. A cap that they say nothing about stays as it is, unless they reach it. */
export function capsFor(passes: readonly Trace[], current: BudgetClass): Caps & Pick<BudgetClass, "reasons"> {
  const caps: Caps = {};
  const reasons: BudgetClass["reasons"] = {};
  for (const meter of METERS) {
    const { cap, unit, read } = meter;
    const values = passes.map(({ spent }) => read(spent));
    const most = highest(values);
    const existing = current[cap];
    if (measures(meter, passes) || (existing !== undefined && most >= existing)) {
      caps[cap] = capAbove(most, cap, passes);
      reasons[cap] =
        `Passes took up to ${figure(most)} ${unit} (median ${figure(median(values))}); ${roomFor(cap, passes)}.`;
    } else if (existing !== undefined) {
      caps[cap] = existing;
      reasons[cap] = current.reasons?.[cap] ?? current.reason;
    }
  }
  const calls = callCaps(passes);
  return { ...caps, maxCalls: calls.limits, reasons: { ...reasons, maxCalls: calls.reason } };
}
