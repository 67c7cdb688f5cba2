import { InputError, Interruption, messageOf } from "../base/errors.js";
import { plural } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import { preflight } from "../llm/preflight.js";
import { rethrowFatal } from "../sim/stop/failures.js";
import { defaultRunPath } from "./file/default-path.js";
import { headerFor } from "./file/header.js";
import { RunFile } from "./file/run-file.js";
import { type CustomParts, customParts, type RunOptions, settingsFrom } from "./options.js";
import { datasetFor, type Plan, type Production, produce, type Warn } from "./production.js";
import { type Progress, Schedule } from "./schedule.js";
import type { RunSettings } from "./settings.js";
import { type Summary, seatName, summarize } from "./summary.js";

/** How a run is watched and steered. None of it is stored. */
export interface RunControls {
  /** Aborting it stops the run and leaves it resumable. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  onWarning?: Warn;
  /** Checks first that the agent's model can call a tool. */
  preflight?: boolean;
}

export const warnerOf = ({ onWarning }: RunControls): Warn => onWarning ?? ((message) => process.emitWarning(message));

export function warnOfMissingJudge(
  { settings, dataset }: Pick<Plan, "settings" | "dataset">,
  controls: RunControls,
): void {
  const judged = dataset.tasks.filter(
    ({ questions, advisory }) => questions.length > 0 && !advisory.includes("question"),
  );
  if (judged.length > 0 && !settings.models.judge) {
    warnerOf(controls)(
      `No judge is named, and ${plural(judged.length, "task needs", "tasks need")} one. An episode that passes every other check ` +
        "will be ungraded. Add --judge-llm MODEL, now or to a later resume or regrade.",
    );
  }
}

/** What is worth knowing before anything is spent. */
export async function checkReadiness(production: Production, controls: RunControls): Promise<void> {
  const { models } = production;
  warnOfMissingJudge(production, controls);
  if (!controls.preflight || !models.agent) return;
  await preflight(models.agent, controls.signal).catch((error: unknown) => {
    rethrowFatal(error);
    throw new Interruption(`The agent model failed the preflight: ${messageOf(error)}`);
  });
}

/** Settles who plays a run's episodes: this process, or workers. */
export type Planner<P extends Plan = Plan> = (
  settings: RunSettings,
  dataset: Dataset,
  custom: CustomParts,
  controls: RunControls,
) => Promise<P>;

export const inThisProcess: Planner<Production> = async (settings, dataset, custom, controls) => {
  const production = await produce(settings, dataset, custom, warnerOf(controls));
  await checkReadiness(production, controls);
  return production;
};

async function planRun<P extends Plan>(planner: Planner<P>, options: RunOptions, controls: RunControls): Promise<P> {
  const settings = await settingsFrom(options);
  const custom = customParts(options);
  return planner(settings, await datasetFor(settings, custom), custom, controls);
}

/** Checks the options and loads all that they name. Nothing is played or written yet. */
export const prepareRun = (options: RunOptions, controls: RunControls): Promise<Production> =>
  planRun(inThisProcess, options, controls);

/** A file with nothing played yet. The default path is a fresh one under `results/`. */
export function newRunFile({ settings, dataset }: Plan, saveTo?: string): RunFile {
  const path = saveTo ?? defaultRunPath(dataset.name, seatName(settings, "agent"));
  return RunFile.create(path, headerFor(settings, dataset), dataset.tasks);
}

/** Plays what the file lacks, and closes it. */
export async function playFile(file: RunFile, plan: Plan, controls: RunControls): Promise<Summary> {
  try {
    await new Schedule(file, plan, controls).play();
    return summarize(file);
  } catch (error) {
    if (error instanceof Interruption) return { ...summarize(file), interrupted: error.message };
    if (!(error instanceof InputError)) throw error;
    throw new InputError([...error.problems, { problem: `Then carry on with: tausim resume ${file.path}` }]);
  } finally {
    file.close();
  }
}

export async function runWith(
  planner: Planner,
  options: RunOptions & { saveTo?: string },
  controls: RunControls,
): Promise<Summary> {
  const { saveTo, ...asked } = options;
  const plan = await planRun(planner, asked, controls);
  return playFile(newRunFile(plan, saveTo), plan, controls);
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
