import type { Check, Evidence } from "../env/check.js";
import type { Replay } from "../env/replay.js";
import type { EndedEpisode } from "../sim/episode.js";
import { type PreparedTask, replayOn } from "../sim/prepared-task.js";
import type { Judging } from "./judging.js";
import type { CheckResult, Finding } from "./verdict.js";

/** The evidence, with the rules that apply and the state before and after each call. */
export interface FullEvidence extends Omit<Evidence, "calls">, Replay {
  prepared: PreparedTask;
  episode: EndedEpisode;
}

/** A result before the grader has said whether it counts. Its name is the check's, unless it has its own. */
export type GraderOutcome = Omit<CheckResult, "kind" | "name" | "counts"> & { name?: string; findings?: Finding[] };

export interface GraderCheck extends Check<FullEvidence & { judging: Judging }, GraderOutcome> {
  kind: CheckResult["kind"];
}

/** Runs a transcript's calls again. Grading trusts nothing else about how the episode was played. */
export async function gatherEvidence(prepared: PreparedTask, episode: EndedEpisode): Promise<FullEvidence> {
  const { calls, state } = await replayOn(prepared, episode.messages);
  const inspect: Evidence["inspect"] = (read) => prepared.dataset.world.inspect(state, "a check", read);
  return { prepared, episode, task: prepared.task, messages: episode.messages, calls, state, inspect };
}
