import { InputError } from "../base/errors.js";
import { type Check, hasCode } from "../env/check.js";
import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import { type DatasetOptions, loadDataset, readTasks } from "../load/dataset.js";
import type { Options } from "../settings/options.js";
import { settingsFrom } from "../settings/resolve.js";
import { IN_CODE, type Settings } from "../settings/schema.js";
import { digestsOf, type RunHeader } from "../store/header.js";
import type { RunFile } from "../store/run-file.js";
import { selectTasks } from "./select.js";

/** Where to find a run's domain and data, when that is not where its file says. */
export type DataOptions = Partial<Pick<Settings, "domain" | "tau2Data" | "tau2Python">>;

/** Stored tasks hold only the names of their checks. This gives those their code again, where it is at hand. */
export function withCode(stored: readonly Task[], loaded: readonly Task[], passed: readonly Check[] = []): Task[] {
  const ownChecks = new Map(loaded.map(({ id, checks }) => [id, checks]));
  return stored.map((task) => {
    const known = [...(ownChecks.get(task.id) ?? []).filter(hasCode), ...passed];
    const checks = task.checks?.map((check) => known.find(({ name }) => name === check.name) ?? check);
    return checks ? { ...task, checks } : task;
  });
}

/** Checks go on each task, so that the run file says what its episodes were held to. */
export const withChecks = (tasks: readonly Task[], checks: readonly Check[] = []): Task[] =>
  tasks.map((task) => (checks.length > 0 ? { ...task, checks: [...(task.checks ?? []), ...checks] } : task));

/** The dataset that the settings name, with their selection of tasks, or else with a run's `stored` ones. */
export async function datasetFor(
  settings: Settings & Pick<DatasetOptions, "plays">,
  given: Options = {},
  stored?: readonly Task[],
): Promise<Dataset> {
  const domain = typeof given.domain === "object" ? given.domain : settings.domain;
  if (domain === IN_CODE) {
    throw new InputError({
      problem: "this run's domain was passed by a program",
      fix: "Pass it as `domain` to resume().",
    });
  }
  const dataset = await loadDataset({ plays: true, ...settings, domain });
  const source = stored ? given.tasks : (given.tasks ?? settings.tasks);
  const all = source ? await readTasks(source, dataset) : dataset.tasks;
  const { checks = [] } = given;
  if (stored) return { ...dataset, tasks: withCode(stored, all, checks) };
  return { ...dataset, tasks: withChecks(selectTasks(all, settings), checks) };
}

function refuseNewInterpreter(file: RunFile, { tau2Python }: DataOptions): void {
  if (!tau2Python || file.header().settings.tau2Python) return;
  throw new InputError({
    file: file.path,
    problem: "this run was not made with --tau2-python",
    fix: "Leave it out. To grade the run in τ²-bench's own environment, export it with --format tau2 and regrade that.",
  });
}

/** A run's settings and its dataset as it is today, with all of that dataset's own tasks. Searches come only if it `plays`. */
export async function currentDataset(
  file: RunFile,
  { domain, tau2Data, tau2Python }: Options,
  plays = false,
): Promise<{ settings: Settings; dataset: Dataset }> {
  refuseNewInterpreter(file, { tau2Python });
  const { settings: stored } = file.header();
  const settings = await settingsFrom({ domain, tau2Data: stored.tau2Data && tau2Data, tau2Python }, stored);
  if (settings.domain === IN_CODE) {
    const problem = "this run's domain was passed by a program";
    throw new InputError({ file: file.path, problem, fix: "Name the file that exports it with --domain PATH." });
  }
  const retrievalConfig = plays ? settings.retrievalConfig : undefined;
  return { settings, dataset: await loadDataset({ ...settings, retrievalConfig, plays }) };
}

/** Whether a dataset is the one that a run was played on, by each digest that the run's release knew. */
export function isDataOf({ fingerprints }: Pick<RunHeader, "fingerprints">, dataset: Dataset): boolean {
  const { dataset: data, clock } = digestsOf(dataset);
  return fingerprints.dataset === data && (fingerprints.clock ?? clock) === clock;
}

/** The dataset that a run was played on, with the run's own tasks. Only to `play` them is their task file loaded. */
export async function datasetOfRun(file: RunFile, settings: Settings, play?: Options): Promise<Dataset> {
  refuseNewInterpreter(file, settings);
  const stored = file.tasks();
  const tasks = play && stored.some(({ checks }) => checks) ? settings.tasks : undefined;
  const dataset = await datasetFor(settings, { ...play, tasks }, stored);
  const header = file.header();
  // The fingerprint of imported results covers the tasks that they brought, so no data folder can match it.
  if (isDataOf(header, dataset) || (header.imported && header.kind === "collected")) return dataset;
  throw new InputError({
    file: file.path,
    problem: `the data of ${dataset.name} has changed since this run was made`,
    fix: "Restore its seed rows, policy, clock and tasks (--tau2-data names another copy), or start a new run.",
  });
}
