import { fingerprint } from "../base/json.js";
import type { Usage } from "../base/usage.js";
import type { CapName } from "../env/budget.js";
import type { Message, Party } from "../env/message.js";
import type { State } from "../env/world.js";
import type { Behaviour } from "./behaviours.js";

export const STOP_REASONS = [
  "goal_met",
  "agent_cannot_help",
  "agent_looped",
  "user_gave_up",
  "backstop",
  "error",
] as const;

/** A custom controller may add reasons of its own. */
export type StopReason = (typeof STOP_REASONS)[number] | (string & {});

/** What a party said when it ended the conversation. It is their word, not a verdict. */
export type Claim = "goal_met" | "transferred" | "out_of_scope" | "gave_up";

export interface Stop {
  reason: StopReason;
  detail: string;
  decidedBy: "user" | "agent" | "rules" | "budget" | "model" | "controller" | "caller";
  /**
   * What the ending means for the verdict, whatever its label. `graded`: the checks decide. `failed`: the agent fails.
   * `paused`: a cap was reached and can be raised. `lost`: nothing can be said about the agent.
   */
  outcome: "graded" | "failed" | "paused" | "lost";
  claim?: { by: Party; says: Claim };
  /** The cap that was reached. */
  budget?: CapName | "maxRunCost";
  /** Whose error it was. */
  party?: Party | "provider" | "domain" | "harness";
  /** Where the agent began to repeat itself, and where that became certain, as message positions. */
  loop?: { from: number; at: number };
  /** The task higher up the tree that did not finish, so that this one never began. */
  ancestor?: string;
  /** The note left by whoever closed a paused episode. */
  handOff?: string;
}

export interface Spent {
  /** A message is one step, and running its calls is another. */
  steps: number;
  errors: number;
  seconds: number;
  agent: Usage;
  user: Usage;
  controller?: Usage;
}

/** A conversation and its world at one moment. A plain value that is never changed in place. */
export interface Episode {
  id: string;
  taskId: string;
  trial: number;
  messages: readonly Message[];
  /** How many leading messages came from the greeting, the task's history or a parent in its tree. */
  inherited: number;
  state: State;
  spent: Spent;
  /** The seeded habit of a model-played customer. */
  behaviour?: Behaviour;
  forkedFrom?: { episode: string; at: number };
  stop?: Stop;
}

export type EndedEpisode = Episode & { stop: Stop };

/** Whether the message at this position belongs to the episode itself, and not to what it began with. */
export const isOwn = ({ inherited }: Pick<Episode, "inherited">, at: number): boolean => at >= inherited;

export const ownMessages = ({ messages, inherited }: Pick<Episode, "messages" | "inherited">): Message[] =>
  messages.slice(inherited);

/** Safe to type in a shell and to keep in a spreadsheet, whatever the task's id holds. */
export function episodeId(taskId: string, trial: number): string {
  const slug = taskId
    .replace(/[^A-Za-z0-9_]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 48);
  const name = slug === taskId ? slug : `${slug.slice(0, 32) || "task"}.${fingerprint(taskId).slice(0, 10)}`;
  return `${name}-t${trial}`;
}

export const trialIn = (id: string): number => Number(/-t(\d+)$/.exec(id)?.[1] ?? 0);
