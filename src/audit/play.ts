import { sameJson } from "../base/json.js";
import type { Dataset } from "../env/dataset.js";
import type { Action, Output, Task } from "../env/task.js";
import type { FullEvidence } from "../grade/evidence.js";
import { gatherEvidence } from "../grade/evidence.js";
import { checksBesideConduct } from "../grade/grade.js";
import type { CheckResult } from "../grade/verdict.js";
import { converse, type Participants } from "../sim/converse.js";
import type { EndedEpisode, Episode } from "../sim/episode.js";
import { isOwn } from "../sim/episode.js";
import { oracle } from "../sim/participants/oracle.js";
import { type PreparedTask, prepareTask } from "../sim/prepared-task.js";
import { startBranch, startEpisode } from "../sim/start.js";
import type { StopController } from "../sim/stop/controller.js";
import { Breakdown } from "./problem.js";

/** The steps to take and the values to say. */
export interface Solution {
  actions: readonly Action[];
  outputs: readonly Output[];
}

/** Where a task's own part begins, and the part of its solution that is still to do. */
export interface Opening {
  prepared: PreparedTask;
  start: Episode;
  solution: Solution;
}

/** An episode as the task's own checks see it. Conduct and the manner of its ending have no say. */
export interface AuditEpisode extends FullEvidence {
  result: "passed" | "failed" | "needs-judge";
  failures: CheckResult[];
}

/** A solution as played, all the way from the root of its tree. */
export interface Played {
  actions: readonly Action[];
  episode: EndedEpisode;
}

/** The task with every cap lifted, and with room for the oracle to ask for a confirmation. */
export function uncapped(dataset: Dataset, task: Task): PreparedTask {
  const prepared = prepareTask(dataset, { ...task, singleReply: false });
  const { name, reason, allowedTools } = prepared.budget;
  return { ...prepared, budget: { name, reason, allowedTools, maxSteps: 10_000 } };
}

/** A branch starts where the oracle ended the parent's solution that `actions` carries on. */
export async function openingFor(
  prepared: PreparedTask,
  actions: readonly Action[],
  parents: readonly Played[],
): Promise<Opening> {
  const [parent] = parents
    .filter((played) => sameJson(played.actions, actions.slice(0, played.actions.length)))
    .sort((a, b) => b.actions.length - a.actions.length);
  return {
    prepared,
    start: await (parent ? startBranch(prepared, parent.episode) : startEpisode(prepared, 0)),
    solution: { actions: actions.slice(parent?.actions.length), outputs: prepared.task.outputs },
  };
}

const overlookLoops: StopController = ({ proposed }) => {
  if (proposed?.outcome !== "failed") return undefined;
  return proposed.claim ? { reason: proposed.reason, detail: proposed.detail, fails: false } : "continue";
};

export async function playTask({ prepared, start }: Opening, seats: Required<Participants>): Promise<AuditEpisode> {
  const { stop, ...rest } = await converse(prepared, start, seats, { controller: overlookLoops });
  if (stop?.outcome !== "graded") throw new Breakdown(stop?.detail);
  const episode = { ...rest, stop };
  const evidence = await gatherEvidence(prepared, episode);
  const own = await checksBesideConduct(evidence);
  const failures = own.filter(({ passed }) => passed === false);
  const otherwise = own.some(({ passed }) => passed === null) ? "needs-judge" : "passed";
  return { ...evidence, failures, result: failures.length > 0 ? "failed" : otherwise };
}

/** Has the oracle play a solution, right or wrong, and grades it against the real task. */
export function playSolution(opening: Opening, { actions, outputs }: Solution): Promise<AuditEpisode> {
  const { prepared } = opening;
  const { dataset, task } = prepared;
  const key: PreparedTask = {
    ...prepared,
    // The oracle skips a parent's steps, and these actions are already without them.
    dataset: { ...dataset, tasks: task.parent === undefined ? [] : [{ ...task, id: task.parent, actions: [] }] },
    task: { ...task, actions: [...actions], outputs: [...outputs] },
  };
  return playTask(opening, { agent: oracle(key, "agent"), user: oracle(key, "user") });
}

/** The calls made in this episode, without those of its history or its parent. */
export const ownCalls = ({ calls, episode }: AuditEpisode) => calls.filter(({ message }) => isOwn(episode, message));
