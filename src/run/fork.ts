import { pick } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { isUtterance, type Party } from "../env/message.js";
import type { Task } from "../env/task.js";
import type { Options } from "../settings/options.js";
import { settingsFrom, withGuardSettled } from "../settings/resolve.js";
import type { Settings } from "../settings/schema.js";
import { behaviourFor } from "../sim/behaviours.js";
import { type Episode, isOwn } from "../sim/episode.js";
import { withLinesSaid } from "../sim/participants/script/position.js";
import { forkEpisode } from "../sim/start.js";
import { isReplayable, type RunHeader } from "../store/header.js";
import { incrementOver } from "../store/progress.js";
import { withRunFile } from "../store/run-file.js";
import type { Summary } from "../summary/summary.js";
import { datasetOfRun } from "./dataset.js";
import type { RunControls } from "./plan.js";
import { inThisProcess } from "./prepare.js";
import { warnOfMissingSecrets } from "./resume.js";
import { newRunFile, playFile } from "./run.js";

/** The settings that describe who sits in each seat. A new participant takes over none of them. */
const OF_SEAT: Record<Party, RegExp> = {
  agent: /^(agent|plant$)/,
  user: /^(user|userGuard|reader|behaviours|openingLines)$/,
};

/** Customers that come with a certain agent, and leave with it. */
const IMPLIED_USERS = ["oracle", "brief", "none"];

/** What is not given stays as it was in the episode's own run. */
async function forkSettings(
  { settings: stored, dataset }: RunHeader,
  task: string,
  changes: Options,
): Promise<Settings> {
  const isNamed = (party: Party) => (changes[party] ?? changes.models?.[party]?.model) !== undefined;
  const agent = isNamed("agent");
  const user = isNamed("user") || (agent && IMPLIED_USERS.includes(stored.user));
  const isKept = (name: string) => !(agent && OF_SEAT.agent.test(name)) && !(user && OF_SEAT.user.test(name));
  const kept = <T extends object>(fields: T) => pick(fields, Object.keys(fields).filter(isKept));
  const selection = { taskIds: [task], taskSplitName: undefined, numTasks: undefined, numTrials: 1 };
  const settings = await settingsFrom(changes, { ...kept(stored), models: kept(stored.models), ...selection });
  return user ? withGuardSettled(settings, dataset) : settings;
}

/** A script that takes over from another customer does not open again. */
function forScript(episode: Episode, task: Task, parent: Task | undefined): Episode {
  const { messages, inherited } = episode;
  const opened = messages.slice(parent ? inherited : task.history.length).some((one) => isUtterance(one, "user"));
  return { ...episode, messages: withLinesSaid(messages, (parent?.script?.lines.length ?? 0) + Number(opened)) };
}

/** Carries a saved episode on from message `at`, with the state as it was then, in a run file of its own. */
export async function fork(
  run: string,
  episode: string,
  { at, ...changes }: Options & { at: number },
  controls: RunControls = {},
): Promise<Summary> {
  const { plan, starts } = await withRunFile(run, "read", async (file) => {
    const header = file.header();
    const source = file.find(episode);
    const task = file.task(source.taskId);
    if (!task || !isReplayable(header)) {
      const problem = "its calls cannot be run here, so there is no state to carry on from";
      throw new InputError({
        file: run,
        problem,
        fix: "Fork a run of tausim, or results whose calls `regrade` replayed.",
      });
    }
    const settings = await forkSettings(header, task.id, changes);
    warnOfMissingSecrets(header, settings, controls);
    const whole = await datasetOfRun(file, settings, changes);
    const dataset = { ...whole, tasks: whole.tasks.filter(({ id }) => id === task.id) };
    const plan = await inThisProcess(settings, dataset, changes, controls);
    const prepared = plan.prepared(task);
    if (Object.values(plan.participants(prepared)).some((seat) => seat?.keepsMemory)) {
      const problem = "a participant that keeps its own memory cannot carry on from the middle of a conversation";
      throw new InputError({ problem, fix: "Name another with --agent or --agent-llm." });
    }
    const above = task.parent === undefined || !isOwn(source, at + 1) ? undefined : file.task(task.parent);
    const starts = Array.from({ length: settings.numTrials }, async (_, trial): Promise<Episode> => {
      const start = await forkEpisode(prepared, source, at, trial);
      const dealt = changes.behaviours && behaviourFor(settings.behaviours, settings.seed, task.id, trial);
      if (settings.user === "llm") return { ...start, behaviour: dealt ?? start.behaviour };
      const plain = { ...start, behaviour: undefined };
      return settings.user === "script" ? forScript(plain, task, above) : plain;
    });
    return { plan, starts: await Promise.all(starts) };
  });
  const file = newRunFile(plan, changes.saveTo);
  // As checkpoints, so that the schedule and `resume` go on from them as from any other.
  file.saveProgress(starts.map((start) => incrementOver(undefined, start)));
  return playFile(file, plan, controls);
}
