import { InputError, Interruption } from "../base/errors.js";
import { closingOnError } from "../env/world.js";
import type { Options, RunOptions } from "../settings/options.js";
import { settingsFrom, withGuardSettled } from "../settings/resolve.js";
import { defaultRunPath } from "../store/default-path.js";
import { headerFor } from "../store/header.js";
import { RunFile } from "../store/run-file.js";
import { type Summary, seatName, summarize } from "../summary/summary.js";
import { datasetFor } from "./dataset.js";
import type { Plan, Planner, RunControls } from "./plan.js";
import { inThisProcess, type PreparedRun } from "./prepare.js";
import { Schedule } from "./schedule.js";

/** Checks the options and loads all that they name. Nothing is played or written yet. */
async function planRun<P extends Plan>(planner: Planner<P>, options: Options, controls: RunControls): Promise<P> {
  const settings = await settingsFrom(options);
  const dataset = await datasetFor(settings, options);
  return planner(withGuardSettled(settings, dataset), dataset, options, controls);
}

export const prepareRun = (options: Options, controls: RunControls): Promise<PreparedRun> =>
  planRun(inThisProcess, options, controls);

/** A file with nothing played yet. The default path is a fresh one under `results/`. */
export function newRunFile({ settings, dataset }: Plan, saveTo?: string): RunFile {
  const path = saveTo ?? defaultRunPath(dataset.name, seatName(settings, "agent"));
  return RunFile.create(path, headerFor(settings, dataset), dataset.tasks);
}

/** Plays what the file lacks, and closes it. */
export async function playFile(file: RunFile, plan: Plan, controls: RunControls): Promise<Summary> {
  try {
    await closingOnError(plan.dataset.world, () => new Schedule(file, plan, controls).play(), controls.signal);
    return summarize(file);
  } catch (error) {
    if (error instanceof Interruption) return { ...summarize(file), interrupted: error.message };
    if (!(error instanceof InputError)) throw error;
    throw new InputError([...error.problems, { problem: `Then carry on with: tausim resume ${file.path}` }]);
  } finally {
    file.close();
    await plan.dataset.world.sessions?.close();
  }
}

export async function runWith(planner: Planner, options: Options, controls: RunControls): Promise<Summary> {
  const plan = await planRun(planner, options, controls);
  return closingOnError(plan.dataset.world, () => playFile(newRunFile(plan, options.saveTo), plan, controls));
}

/**
 * Plays and grades every trial of the chosen tasks, and saves them to a new run file.
 *
 * @example
 * const summary = await run({ domain: "retail", agent: myAgent, numTrials: 4 });
 * console.log(summary.passHatK["4"]);
 */
export function run(options: RunOptions & { saveTo?: string }, controls: RunControls = {}): Promise<Summary> {
  return runWith(inThisProcess, options, controls);
}
