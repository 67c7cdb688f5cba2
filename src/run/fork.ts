import { definedFields } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { isUtterance, type Party } from "../env/message.js";
import type { Task } from "../env/task.js";
import { behaviourFor } from "../sim/behaviours.js";
import type { Episode } from "../sim/episode.js";
import { withLinesSaid } from "../sim/participants/script/script.js";
import { forkEpisode } from "../sim/start.js";
import { isReplayable } from "./current-dataset.js";
import { withRunFile } from "./file/run-file.js";
import { customParts, type RunOptions, settingsFrom } from "./options.js";
import { changedSettings, datasetOfRun, warnOfMissingSecrets } from "./resume.js";
import { inThisProcess, newRunFile, playFile, type RunControls } from "./run.js";
import type { RunSettings } from "./settings.js";
import type { Summary } from "./summary.js";

/** What is not given stays as it was in the episode's own run. */
type Changes = Partial<Omit<RunOptions, "tasks" | "taskSplitName" | "taskIds" | "numTasks" | "mode">>;

export interface ForkOptions extends Changes {
  /** The last message that is kept. */
  at: number;
  saveTo?: string;
}

/** The settings that describe who sits in each seat. A new player takes over none of them. */
const OF_SEAT: Record<Party, RegExp> = { agent: /^(agent|plant$)/, user: /^(user|behaviours|openingLines)$/ };

/** Customers that come with a certain agent, and leave with it. */
const IMPLIED_USERS = ["oracle", "brief", "none"];

async function forkSettings(stored: RunSettings, task: string, changes: Changes): Promise<RunSettings> {
  const isNamed = (party: Party) => (changes[party] ?? changes.models?.[party]?.model) !== undefined;
  const agent = isNamed("agent");
  const user = isNamed("user") || (agent && IMPLIED_USERS.includes(stored.user));
  const isKept = (name: string) => !(agent && OF_SEAT.agent.test(name)) && !(user && OF_SEAT.user.test(name));
  const kept = (fields: object) => Object.fromEntries(Object.entries(fields).filter(([name]) => isKept(name)));
  const { models, limits } = await changedSettings(
    { ...stored, models: kept(stored.models) },
    { models: changes.models, limits: changes.limits },
  );
  const selection = { taskIds: [task], taskSplitName: undefined, numTasks: undefined };
  const carried = { ...kept(stored), domain: stored.domain, numTrials: 1 };
  const settings = await settingsFrom({ ...carried, ...definedFields(changes), ...selection, models, limits });
  // A command goes on running in the folder where it was first given.
  return agent ? settings : { ...settings, agentFolder: stored.agentFolder };
}

/** A script that takes over from another customer does not open again. */
function forScript(episode: Episode, task: Task, parent: Task | undefined): Episode {
  const { messages, inherited } = episode;
  const opened = messages.slice(parent ? inherited : task.history.length).some((one) => isUtterance(one, "user"));
  return { ...episode, messages: withLinesSaid(messages, (parent?.script?.lines.length ?? 0) + Number(opened)) };
}

/** Carries a saved episode on from one of its messages, with the state as it was then, in a run file of its own. */
export async function fork(
  run: string,
  episode: string,
  { at, saveTo, ...changes }: ForkOptions,
  controls: RunControls = {},
): Promise<Summary> {
  const { production, starts } = await withRunFile(run, "read", async (file) => {
    const header = file.header();
    const source = file.find(episode);
    const task = file.task(source.taskId);
    if (!task || !isReplayable(header)) {
      const problem = "its calls cannot be run here, so there is no state to carry on from";
      throw new InputError({ file: run, problem, fix: "Fork a run of tausim or of τ²-bench." });
    }
    const settings = await forkSettings(header.settings, task.id, changes);
    warnOfMissingSecrets(header, settings, controls);
    const custom = customParts(changes);
    const dataset = { ...(await datasetOfRun(file, settings, custom)), tasks: [task] };
    const production = await inThisProcess(settings, dataset, custom, controls);
    const stage = production.stage(task);
    if (Object.values(production.seats(stage)).some((seat) => seat?.keepsMemory)) {
      const problem = "a participant that keeps its own memory cannot carry on from the middle of a conversation";
      throw new InputError({ problem, fix: "Name another with --agent or --agent-llm." });
    }
    const above = task.parent === undefined || at < source.inherited - 1 ? undefined : file.task(task.parent);
    const starts = Array.from({ length: settings.numTrials }, (_, trial): Episode => {
      const start = forkEpisode(stage, source, at, trial);
      const dealt = changes.behaviours && behaviourFor(settings.behaviours, settings.seed, task.id, trial);
      if (settings.user === "llm") return { ...start, behaviour: dealt ?? start.behaviour };
      const plain = { ...start, behaviour: undefined };
      return settings.user === "script" ? forScript(plain, task, above) : plain;
    });
    return { production, starts };
  });
  const file = newRunFile(production, saveTo);
  // As checkpoints, so that the schedule and `resume` go on from them as from any other.
  file.saveProgress(starts.map((start) => [0, start]));
  return playFile(file, production, controls);
}
