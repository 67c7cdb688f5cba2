import { Interruption, messageOf } from "../base/errors.js";
import { plural } from "../base/text.js";
import { preflight } from "../llm/preflight.js";
import { rethrowFatal } from "../sim/stop/failures.js";
import { headerFor } from "./file/header.js";
import { defaultRunPath, RunFile } from "./file/run-file.js";
import { customParts, type RunOptions, settingsFrom } from "./options.js";
import { datasetFor, type Production, produce, type Warn } from "./production.js";
import { type Progress, Schedule } from "./schedule.js";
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

/** What is worth knowing before anything is spent. */
export async function checkReadiness({ dataset, models }: Production, controls: RunControls): Promise<void> {
  const judged = dataset.tasks.filter(
    ({ questions, advisory }) => questions.length > 0 && !advisory.includes("question"),
  );
  if (judged.length > 0 && !models.judge) {
    warnerOf(controls)(
      `No judge is named, and ${plural(judged.length, "task needs", "tasks need")} one. An episode that passes every other check ` +
        "will be ungraded. Add --judge-llm MODEL, now or to a later resume.",
    );
  }
  if (!controls.preflight || !models.agent) return;
  await preflight(models.agent, controls.signal).catch((error: unknown) => {
    rethrowFatal(error);
    throw new Interruption(`The agent model failed the preflight: ${messageOf(error)}`);
  });
}

/** Checks the options and loads all that they name. Nothing is played or written yet. */
export async function prepareRun(options: RunOptions, controls: RunControls): Promise<Production> {
  const settings = await settingsFrom(options);
  const custom = customParts(options);
  const production = await produce(settings, await datasetFor(settings, custom), custom, warnerOf(controls));
  await checkReadiness(production, controls);
  return production;
}

/** A file with nothing played yet. The default path is a fresh one under `results/`. */
export function newRunFile({ settings, dataset }: Production, saveTo?: string): RunFile {
  const path = saveTo ?? defaultRunPath(dataset.name, seatName(settings, "agent"));
  return RunFile.create(path, headerFor(settings, dataset), dataset.tasks);
}

/** Plays what the file lacks, and closes it. */
export async function playFile(file: RunFile, production: Production, controls: RunControls): Promise<Summary> {
  try {
    await new Schedule(file, production, controls).play();
    return summarize(file);
  } catch (error) {
    if (error instanceof Interruption) return { ...summarize(file), interrupted: error.message };
    throw error;
  } finally {
    file.close();
  }
}

/**
 * Plays and grades every trial of the chosen tasks, and saves them to a new run file.
 *
 * @example
 * const summary = await run({ domain: "retail", agent: myAgent, numTrials: 4 });
 * console.log(summary.passHatK["4"]);
 */
export async function run(options: RunOptions & { saveTo?: string }, controls: RunControls = {}): Promise<Summary> {
  const { saveTo, ...asked } = options;
  const production = await prepareRun(asked, controls);
  return playFile(newRunFile(production, saveTo), production, controls);
}
