import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { inLanes } from "../base/awaitable.js";
import { InputError, Interruption } from "../base/errors.js";
import { refuseExisting } from "../base/refusals.js";
import { GRADER_FINGERPRINT } from "../grade/grade.js";
import { controllerFor, modelsFor } from "../run/models.js";
import type { RunControls } from "../run/plan.js";
import { warnerOf } from "../run/plan.js";
import { settingsFrom } from "../settings/resolve.js";
import { showsAnswerKey, storableSettings } from "../settings/schema.js";
import { prepareTask } from "../sim/prepared-task.js";
import { defaultRunPath } from "../store/default-path.js";
import { isMeantAsRun } from "../store/format.js";
import { madeNow } from "../store/header.js";
import { type RunFile, withRunFile } from "../store/run-file.js";
import { writeWholeRun } from "../store/whole-run.js";
import { type Summary, summarize } from "../summary/summary.js";
import { type Advisers, regradeEpisode } from "./episode.js";
import type { RegradeOptions } from "./source.js";
import { type EarlierEpisode, type RegradeSource, sourceFromResults, sourceFromRun } from "./source.js";

/** Grading without models never waits, so Ctrl-C is given a turn after this many episodes. */
const EPISODES_BETWEEN_TURNS = 50;

async function advisersFor(source: RegradeSource, options: RegradeOptions, controls: RunControls) {
  const { models: named, maxConcurrency, cache, rejudge } = options;
  const settings = await settingsFrom({ models: named, maxConcurrency, cache }, source.header.settings);
  // Only the models that are named now are asked.
  const chosen = { judge: named?.judge && settings.models.judge, stop: named?.stop && settings.models.stop };
  const models = await modelsFor(
    { ...settings, models: chosen },
    options,
    warnerOf(controls),
    source.dataset?.installed,
  );
  if (rejudge && !models.judge)
    throw new InputError({ problem: "--rejudge has no judge", fix: "Add --judge-llm MODEL." });
  const signal = controls.signal ?? new AbortController().signal;
  const advisers: Advisers = { judge: models.judge, rejudge, controller: await controllerFor({}, models), signal };
  return { settings, advisers };
}

/**
 * Grades every episode into `file`. If the models stop answering or Ctrl-C comes, the rest is graded without them, so
 * that the file is whole and no answer that was paid for is lost. Returns why that happened.
 */
async function fill(file: RunFile, source: RegradeSource, advisers: Advisers, { onProgress }: RunControls) {
  const { settings } = file.header();
  const { signal } = advisers;
  const dataset = source.dataset && { ...source.dataset, tasks: source.tasks };
  const preparedTasks = new Map(dataset?.tasks.map((task) => [task.id, prepareTask(dataset, task, settings)]));
  const asksModels = Boolean(advisers.judge || advisers.controller);
  const mark = showsAnswerKey(settings) && { answerKeyShown: true as const };
  const progress = { planned: source.count, done: 0, passed: 0 };
  let interrupted: string | undefined;

  async function regraded(earlier: EarlierEpisode) {
    const prepared = preparedTasks.get(earlier.episode.taskId);
    try {
      if (asksModels && !interrupted) return await regradeEpisode(prepared, earlier, advisers);
    } catch (error) {
      if (!signal.aborted && !(error instanceof Interruption)) throw error;
      interrupted =
        error instanceof Interruption ? error.message : "Interrupted before the models had seen every episode.";
    }
    return regradeEpisode(prepared, earlier, { signal });
  }

  // A world outside the process can work on other cores while this one grades.
  const atOnce = asksModels
    ? settings.maxConcurrency
    : Math.min(dataset?.world.sessions?.most ?? 1, availableParallelism(), settings.maxConcurrency);
  await inLanes(source.episodes, Math.min(atOnce, source.count), async (earlier) => {
    const record = await regraded(earlier);
    file.save({ ...record, ...mark });
    progress.done++;
    progress.passed += Number(record.status === "passed");
    onProgress?.(progress);
    if (progress.done % EPISODES_BETWEEN_TURNS !== 0) return;
    await setImmediate();
    if (signal.aborted && !asksModels) throw new Interruption("Interrupted. Nothing was saved.");
  });
  return interrupted;
}

function copyLabels(from: RunFile, to: RunFile): void {
  to.atomically(() => {
    for (const label of from.each<string[]>("SELECT json_array(episode, source, annotator, label) FROM labels")) {
      to.execute("INSERT INTO labels VALUES (?, ?, ?, ?)", ...label);
    }
    // Labels of a stratified sample mislead without its strata.
    const strata = from.meta("strata");
    if (strata) to.setMeta("strata", strata);
    // So that a sheet exported from the source fits this file too.
    to.setMeta("origin", from.origin());
  });
}

async function regradeFrom(source: RegradeSource, options: RegradeOptions, controls: RunControls, earlier?: RunFile) {
  const { settings, advisers } = await advisersFor(source, options, controls);
  for (const caution of source.dataset?.cautions ?? []) warnerOf(controls)(caution);
  const { dataset } = source.header;
  const fingerprints = { ...source.header.fingerprints, grader: GRADER_FINGERPRINT };
  const header = { ...source.header, ...madeNow(), settings: storableSettings(settings).settings, fingerprints };
  const path = options.saveTo ?? defaultRunPath(dataset.name, "regraded");
  try {
    return await writeWholeRun(path, header, source.tasks, async (draft): Promise<Summary> => {
      const interrupted = await fill(draft, source, advisers, controls);
      if (earlier) copyLabels(earlier, draft);
      return { ...summarize(draft), run: path, interrupted };
    });
  } finally {
    await source.dataset?.world.sessions?.close();
  }
}

/** Grades a run file, or results of τ²-bench or τ-bench, into a new run file. The source is never changed. */
export async function regrade(
  path: string,
  options: RegradeOptions = {},
  controls: RunControls = {},
): Promise<Summary> {
  if (options.saveTo !== undefined) refuseExisting(options.saveTo);
  const warn = warnerOf(controls);
  if (isMeantAsRun(path)) {
    return withRunFile(path, "read", async (file) =>
      regradeFrom(await sourceFromRun(file, options, warn), options, controls, file),
    );
  }
  const source = await sourceFromResults(path, options, warn);
  // A bad simulation must be found before any answer is paid for.
  const episodes = options.models?.judge || options.models?.stop ? [...source.episodes] : source.episodes;
  return regradeFrom({ ...source, episodes }, options, controls);
}
