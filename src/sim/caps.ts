import type { ToolCall } from "../base/calls.js";
import type { BudgetClass, CapName } from "../env/budget.js";
import type { Episode, Spent, Stop } from "./episode.js";

export function costOf({ agent, user }: Spent): number {
  return (agent.cost ?? 0) + (user.cost ?? 0);
}

/** In order of precedence, when several are reached at once. */
const METERS: [cap: Exclude<CapName, "maxCalls">, unit: string, read: (spent: Spent) => number][] = [
  ["maxErrors", "failed tool calls", (spent) => spent.errors],
  ["maxSteps", "steps", (spent) => spent.steps],
  ["maxCost", "US dollars", costOf],
  [
    "maxTokens",
    "tokens",
    ({ agent, user }) => agent.inputTokens + agent.outputTokens + user.inputTokens + user.outputTokens,
  ],
  ["maxSeconds", "seconds", (spent) => spent.seconds],
];

export function backstop(budget: NonNullable<Stop["budget"]>, detail: string): Stop {
  return { reason: "backstop", detail, decidedBy: "budget", outcome: "paused", budget };
}

function reached(budget: BudgetClass, cap: CapName, limit: string): Stop {
  const why = budget.reasons?.[cap] ?? budget.reason;
  return backstop(cap, `Reached the cap of ${limit} (${cap}, class ${budget.name}). ${why}`);
}

export function capReached(budget: BudgetClass, spent: Spent): Stop | undefined {
  for (const [cap, unit, read] of METERS) {
    const limit = budget[cap];
    if (limit !== undefined && read(spent) >= limit) return reached(budget, cap, `${limit} ${unit}`);
  }
  return undefined;
}

/** The pause that is due if running the waiting calls would use a tool more often than its cap allows. */
export function callCapReached(budget: BudgetClass, episode: Episode, waiting: readonly ToolCall[]): Stop | undefined {
  const { maxCalls } = budget;
  if (!maxCalls) return undefined;
  const made = episode.messages
    .slice(episode.inherited)
    .flatMap((message) => (message.role === "tool" ? [] : (message.toolCalls ?? [])));
  for (const { name } of waiting) {
    const limit = Object.hasOwn(maxCalls, name) ? maxCalls[name] : maxCalls["*"];
    if (limit !== undefined && made.filter((call) => call.name === name).length > limit) {
      return reached(budget, "maxCalls", `${limit} calls of ${name}`);
    }
  }
  return undefined;
}
