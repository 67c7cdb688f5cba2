import { oncePer } from "../base/once.js";
import type { Party } from "../env/message.js";
import type { Task } from "../env/task.js";
import { closingOnError } from "../env/world.js";
import type { Participants } from "../sim/converse.js";
import { type PreparedTask, prepareTask } from "../sim/prepared-task.js";
import { refuseConflicts, refuseUnplayable } from "./conflicts.js";
import { controllerFor, modelsFor, preflight } from "./models.js";
import { seatFor } from "./participants.js";
import { type Plan, type Planner, warnerOf } from "./plan.js";
import { type LocalRun, playHere } from "./play.js";
import { warnOfBrokenSolutions, warnOfMissingJudge, warnOfMissingPolicy, warnOfUnusedBudgets } from "./warnings.js";

/** Everything needed to play and grade any episode of a run in this process. */
export type PreparedRun = Plan & LocalRun;

const prepare: Planner<PreparedRun> = async (settings, dataset, given, controls) => {
  const warn = warnerOf(controls);
  refuseConflicts(settings);
  const models = await modelsFor(settings, given, warn, dataset.installed);
  const prepared = oncePer((task: Task) => prepareTask(dataset, task, settings));
  const tasks = dataset.tasks.map(prepared);
  refuseUnplayable(settings, tasks, models);
  warnOfUnusedBudgets(settings, tasks, warn);
  const seat = (party: Party) => seatFor({ party, settings, dataset, models, given: given[party], warn });
  const [user, agent] = [await seat("user"), await seat("agent")];
  const participants = oncePer((task: PreparedTask): Participants => ({ agent: agent(task), user: user(task) }));
  const local = { settings, models, participants, controller: await controllerFor(settings, models, given) };
  warnOfMissingJudge(settings, dataset, warn);
  warnOfMissingPolicy(settings, dataset, warn);
  for (const caution of dataset.cautions ?? []) warn(caution);
  await warnOfBrokenSolutions(tasks, warn, controls.signal);
  if (controls.preflight)
    await preflight(
      models,
      dataset.domain.tools.some(({ owner }) => owner === "user"),
      controls.signal,
    );
  return { ...local, dataset, prepared, play: playHere(local) };
};

/** The planner for this process. It checks all that can be checked before anything is spent. */
export const inThisProcess: Planner<PreparedRun> = (settings, dataset, given, controls) =>
  closingOnError(dataset.world, () => prepare(settings, dataset, given, controls), controls.signal);
