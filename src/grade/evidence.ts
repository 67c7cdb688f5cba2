import type { Awaitable } from "../base/awaitable.js";
import type { Check, Evidence } from "../env/check.js";
import type { Replay } from "../env/replay.js";
import type { EndedEpisode } from "../sim/episode.js";
import { type PreparedTask, replayOn } from "../sim/prepared-task.js";
import type { Judging } from "./judging.js";
import type { CheckResult, Failure, FailureCause, Finding } from "./verdict.js";

/** The evidence, with the rules that apply and the state before and after each call. */
export interface FullEvidence extends Omit<Evidence, "calls">, Replay {
  prepared: PreparedTask;
  episode: EndedEpisode;
}

/** What a failed check makes of its failure. The party is the agent, unless it says otherwise. */
export type Cause = FailureCause & Partial<Pick<Failure, "party">>;

/** How many things a check asked the agent to bring about, how many it did, and how many it did that it must not. */
export interface Score {
  required: number;
  achieved: number;
  damage: number;
}

/** A result before the grader has said whether it counts. */
export interface GraderOutcome extends Omit<CheckResult, "kind" | "name" | "counts"> {
  /** The default is the check's own. */
  name?: string;
  findings?: Finding[];
  /** The one that came first leads. The default follows from the check's kind and its messages. */
  causes?: Cause[];
  /** The default is one thing to achieve or one thing to avoid, by the check's kind. A pass never asks for it. */
  score?(): Awaitable<Score>;
}

export interface GraderCheck extends Check<FullEvidence & { judging: Judging }, GraderOutcome> {
  kind: CheckResult["kind"];
}

/** Runs a transcript's calls again. Grading trusts nothing else about how the episode was played. */
export async function gatherEvidence(prepared: PreparedTask, episode: EndedEpisode): Promise<FullEvidence> {
  const { calls, state } = await replayOn(prepared, episode.messages);
  const inspect: Evidence["inspect"] = (read) => prepared.dataset.world.inspect(state, "a check", read);
  return { prepared, episode, task: prepared.task, messages: episode.messages, calls, state, inspect };
}
