import type { ToolSpec } from "../base/calls.js";
import type { JsonObject } from "../base/json.js";
import type { Message } from "./message.js";
import type { Task } from "./task.js";

/** What τ²-bench's judge is sent, and the answers that τ²-bench reads in a reply: null if it cannot read it. */
export interface Hearing {
  system: string;
  prompt: string;
  answers: { question: string; met: boolean; reasoning: string }[] | null;
}

/** What an installed τ²-bench supplies beside its world, so that requests and verdicts are its own. */
export interface Installed {
  /** The retrieval variant that applies when none is named. */
  defaultRetrieval?: string;
  /** What each role's requests carry, unless `--ROLE-llm-args` replaces it. */
  args: Partial<Record<string, JsonObject>>;
  /** The tool that ends a solo episode. */
  done: ToolSpec;
  /** The task's own policy, where the retrieval variant gives each one. */
  policyOf(task: Task): string | undefined;
  /** The agent's prompt in each mode, around a policy. */
  prompts: Record<"dialogue" | "solo" | "plan", (task: Task, policy: string) => string>;
  /** What the agent's and the customer's requests carry as `seed`. */
  seedOf(runSeed: number, trial: number): Promise<number>;
  /** Completes tasks that were converted from τ²-bench's form. */
  adopt(tasks: readonly Task[]): Promise<Task[]>;
  hear(messages: readonly Message[], questions: readonly string[], reply: string): Promise<Hearing>;
}
