import type { Awaitable } from "../base/awaitable.js";
import type { AnsweredCall, Message } from "./message.js";
import type { Task } from "./task.js";
import type { Context } from "./tool.js";

/** What a check works from. */
export interface Evidence {
  task: Task;
  messages: readonly Message[];
  /** Both parties' calls in order, refused ones included. */
  calls: readonly AnsweredCall[];
  /** Reads the final state. Whatever it writes is dropped. */
  inspect<T>(read: (context: Context) => T): T;
}

export interface CheckOutcome {
  /** Null when the check cannot tell, which leaves the episode ungraded. */
  passed: boolean | null;
  detail?: string;
  /** Positions of the messages concerned. */
  messages?: number[];
}

/** One part of a verdict. The built-in checks are of this kind too, and are only shown more. */
export interface Check<Seen extends Evidence = Evidence, Outcome = boolean | CheckOutcome> {
  /** Reports, baselines and run files know the check by this. */
  name: string;
  /** In a domain's `checks`: it applies only to the tasks that name it, instead of to all. */
  onlyWhereNamed?: boolean;
  /** An empty list says that the check does not apply. */
  run(evidence: Seen): Awaitable<Outcome | readonly Outcome[]>;
}

/**
 * A check for the `checks` of a domain, a task or `run`. An exception in it loses the episode, and never fails the agent.
 *
 * @example
 * const brief = defineCheck({
 *   name: "at most 12 calls",
 *   run: ({ calls }) => ({ passed: calls.length <= 12, detail: `It made ${calls.length}.` }),
 * });
 */
export function defineCheck(check: Check): Check {
  return check;
}

/** A task that was stored, or written as data, has only the names of its checks. */
export const hasCode = (check: { name: string }): check is Check => "run" in check && typeof check.run === "function";
