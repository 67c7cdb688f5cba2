import { InputError } from "../base/errors.js";
import type { Budgets } from "../env/budget.js";
import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { IN_CODE, type Settings, storableSettings } from "../settings/schema.js";
import type { Episode } from "../sim/episode.js";
import type { Checkpoint } from "../store/progress.js";
import { fingerprintsOf } from "./fingerprints.js";

export const QUEUE = "tausim";

/** A session is one coordinator's playing of one run. Every key here expires unless it is renewed. */
export const KEYS = {
  /** Set while any worker is running. */
  workers: "tausim:workers",
  brief: (session: string) => `tausim:${session}:brief`,
  /** The pause that the run's cost cap asks for. */
  hold: (session: string) => `tausim:${session}:hold`,
  /** A channel on which nothing is said. Its coordinator listens, so Redis knows the moment that it is gone. */
  presence: (session: string) => `tausim:${session}:presence`,
};

/** What a worker must know of a run. It holds no secret. */
export interface Brief {
  settings: Settings;
  tasks: readonly Task[];
  budgets: Budgets;
  fingerprints: Record<string, string>;
}

export interface EpisodeJob {
  session: string;
  opening: Episode;
  earlier?: Checkpoint;
}

export type JobOutcome =
  | { record: EpisodeRecord }
  /** The worker let go of the episode, and another may take it. */
  | { released: true }
  /** Something that stops the run: a refusal, a bad key, no quota. */
  | { worker: string; error: string; isBadInput: boolean };

export async function briefFor(settings: Settings, dataset: Dataset): Promise<Brief> {
  const { tasks, budgets } = dataset;
  return {
    settings: storableSettings(settings).settings,
    tasks,
    budgets,
    fingerprints: await fingerprintsOf(settings, dataset),
  };
}

export function refuseLocalParts({ agent, user, stopController, models, agentMcpListen }: Settings): void {
  if (agentMcpListen) {
    const problem = "--agent-mcp-listen is an address of one machine, which workers cannot share";
    throw new InputError({
      problem,
      fix: "Leave out --redis, or run a worker beside the agent and leave this flag out.",
    });
  }
  const isLocal = [agent, user, stopController].some((part) => part === "human" || part === IN_CODE);
  if (!isLocal && !Object.values(models).some(({ inCode }) => inCode)) return;
  throw new InputError({
    problem: "a person, or an object that a program passed, cannot play on a worker",
    fix: "Leave out --redis.",
  });
}
