import type { ToolCall } from "../base/calls.js";
import { follower } from "../base/growing.js";
import type { BudgetClass, CapName, Caps } from "../env/budget.js";
import type { Message } from "../env/message.js";
import type { Episode, Spent, Stop } from "./episode.js";

export function costOf({ agent, user }: Spent): number {
  return (agent.cost ?? 0) + (user.cost ?? 0);
}

function tokensOf({ agent, user }: Spent): number {
  return agent.inputTokens + agent.outputTokens + user.inputTokens + user.outputTokens;
}

/** A cap on a running total. It is reached when the total equals it. */
export interface Meter {
  cap: Exclude<CapName, "maxCalls">;
  unit: string;
  read(spent: Spent): number;
}

/** In order of precedence, when several are reached at once. */
export const METERS: readonly Meter[] = [
  { cap: "maxErrors", unit: "failed tool calls", read: (spent) => spent.errors },
  { cap: "maxSteps", unit: "steps", read: (spent) => spent.steps },
  { cap: "maxCost", unit: "US dollars", read: costOf },
  { cap: "maxTokens", unit: "tokens", read: tokensOf },
  { cap: "maxSeconds", unit: "seconds", read: (spent) => spent.seconds },
];

export function backstop(budget: NonNullable<Stop["budget"]>, detail: string): Stop {
  return { reason: "backstop", detail, decidedBy: "budget", outcome: "paused", budget };
}

function reached(budget: BudgetClass, cap: CapName, limit: string): Stop {
  const why = budget.reasons?.[cap] ?? budget.reason;
  return backstop(cap, `Reached the cap of ${limit} (${cap}, class ${budget.name}). ${why}`);
}

export function capReached(budget: BudgetClass, spent: Spent): Stop | undefined {
  for (const { cap, unit, read } of METERS) {
    const limit = budget[cap];
    if (limit !== undefined && read(spent) >= limit) return reached(budget, cap, `${limit} ${unit}`);
  }
  return undefined;
}

const callsFrom = follower(
  (_from: number) => new Map<string, number>(),
  (counts, message: Message, at, from) => {
    if (at < from || message.role === "tool") return;
    for (const { name } of message.toolCalls ?? []) counts.set(name, (counts.get(name) ?? 0) + 1);
  },
);

/** How often the parties have called each tool, counting the calls that are still waiting to run. */
export const callCounts = ({ messages, inherited }: Episode): Map<string, number> =>
  new Map(callsFrom(messages, inherited));

export function callLimit({ maxCalls = {} }: Caps, tool: string): number | undefined {
  return Object.hasOwn(maxCalls, tool) ? maxCalls[tool] : maxCalls["*"];
}

/** The pause that is due if running the waiting calls would use a tool more often than its cap allows. */
export function callCapReached(budget: BudgetClass, episode: Episode, waiting: readonly ToolCall[]): Stop | undefined {
  if (!budget.maxCalls) return undefined;
  const counts = callCounts(episode);
  for (const { name } of waiting) {
    const limit = callLimit(budget, name);
    if (limit !== undefined && (counts.get(name) ?? 0) > limit) {
      return reached(budget, "maxCalls", `${limit} calls of ${name}`);
    }
  }
  return undefined;
}
