import { sameJson } from "../base/json.js";
import type { Dataset } from "../env/dataset.js";
import type { Action, Output, Task } from "../env/task.js";
import type { Evidence } from "../grade/evidence.js";
import { gatherEvidence, grade } from "../grade/grade.js";
import type { Check } from "../grade/verdict.js";
import { converse, type Seats } from "../sim/converse.js";
import type { EndedEpisode, Episode } from "../sim/episode.js";
import { oracle } from "../sim/participants/oracle.js";
import { type Stage, stageFor } from "../sim/stage.js";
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
  stage: Stage;
  start: Episode;
  solution: Solution;
}

/** An episode as the task's own checks see it. Conduct and the manner of its ending have no say. */
export interface Rehearsal extends Evidence {
  episode: EndedEpisode;
  result: "passed" | "failed" | "needs-judge";
  failures: Check[];
}

/** A solution as played, all the way from the root of its tree. */
export interface Played {
  actions: readonly Action[];
  episode: EndedEpisode;
}

/** The task with every cap lifted, and with room for the oracle to ask for a confirmation. */
export function openStage(dataset: Dataset, task: Task): Stage {
  const stage = stageFor(dataset, { ...task, singleReply: false });
  const { name, reason, allowedTools } = stage.budget;
  return { ...stage, budget: { name, reason, allowedTools, maxSteps: 10_000 } };
}

/** A branch starts where the oracle ended the parent's solution that `actions` carries on. */
export function openingFor(stage: Stage, actions: readonly Action[], parents: readonly Played[]): Opening {
  const [parent] = parents
    .filter((played) => sameJson(played.actions, actions.slice(0, played.actions.length)))
    .sort((a, b) => b.actions.length - a.actions.length);
  return {
    stage,
    start: parent ? startBranch(stage, parent.episode) : startEpisode(stage, 0),
    solution: { actions: actions.slice(parent?.actions.length), outputs: stage.task.outputs },
  };
}

const overlookLoops: StopController = ({ proposed }) => {
  if (proposed?.outcome !== "failed") return undefined;
  return proposed.claim ? { reason: proposed.reason, detail: proposed.detail, fails: false } : "continue";
};

export async function rehearse({ stage, start }: Opening, seats: Required<Seats>): Promise<Rehearsal> {
  const { stop, ...rest } = await converse(stage, start, seats, { controller: overlookLoops });
  if (stop?.outcome !== "graded") throw new Breakdown(stop?.detail);
  const episode = { ...rest, stop };
  const evidence = gatherEvidence(stage, episode);
  const { checks } = await grade(stage, episode, {}, evidence);
  const own = checks.filter(({ kind, counts }) => counts && kind !== "conduct");
  const failures = own.filter(({ passed }) => passed === false);
  const otherwise = own.some(({ passed }) => passed === null) ? "needs-judge" : "passed";
  return { ...evidence, episode, failures, result: failures.length > 0 ? "failed" : otherwise };
}

/** Has the oracle play a solution, right or wrong, and grades it against the real task. */
export function rehearseSolution(opening: Opening, { actions, outputs }: Solution): Promise<Rehearsal> {
  const { stage } = opening;
  const { dataset, task } = stage;
  const key: Stage = {
    ...stage,
    // The oracle skips a parent's steps, and these actions are already without them.
    dataset: { ...dataset, tasks: task.parent === undefined ? [] : [{ ...task, id: task.parent, actions: [] }] },
    task: { ...task, actions: [...actions], outputs: [...outputs] },
  };
  return rehearse(opening, { agent: oracle(key, "agent"), user: oracle(key, "user") });
}

/** The calls made in this episode, without those of its history or its parent. */
export const ownCalls = ({ calls, episode }: Rehearsal) => calls.filter(({ message }) => message >= episode.inherited);
