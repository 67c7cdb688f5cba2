import { statSync } from "node:fs";
import { InputError } from "../base/errors.js";
import type { Dataset } from "../env/dataset.js";
import { loadDataset, readTasks } from "../load/dataset.js";
import { currentDataset } from "../run/dataset.js";
import type { Warn } from "../run/plan.js";
import { selectTasks } from "../run/select.js";
import type { Options } from "../settings/options.js";
import { settingsFrom } from "../settings/resolve.js";
import { isReplayable } from "../store/header.js";
import { withRunFile } from "../store/run-file.js";
import { type Audit, audit } from "./audit.js";
import { sameDiffProblems } from "./same-diff.js";

/** The whole dataset stays at hand, so that a task's result does not depend on which others are chosen. */
async function withTaskFile(dataset: Dataset, file: string | undefined): Promise<Dataset> {
  return file === undefined ? dataset : { ...dataset, tasks: await readTasks(file, dataset) };
}

export async function auditDomain(source: Options, warn: Warn = () => {}): Promise<Audit> {
  if (source.domain === undefined) {
    throw new InputError({ problem: "there is nothing to audit", fix: "Add --domain D, or name a run file." });
  }
  const settings = await settingsFrom(source);
  const dataset = await withTaskFile(await loadDataset(settings), settings.tasks);
  for (const caution of dataset.cautions ?? []) warn(caution);
  return audit(dataset, selectTasks(dataset.tasks, settings));
}

/** Audits a run's tasks as they are today, unless others are chosen, and adds what its episodes show. */
export async function auditRun(path: string, source: Options, warn: Warn = () => {}): Promise<Audit> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    const fix = "Name a file that `tausim run` wrote, or put --domain before the name of a domain.";
    throw new InputError({ file: path, problem: "no such run file", fix });
  }
  return withRunFile(path, "read", async (file) => {
    if (!isReplayable(file.header())) {
      const problem = "was imported, and has no tasks that can be played here";
      throw new InputError({ file: path, problem, fix: "Audit a dataset with --domain D." });
    }
    const current = await currentDataset(file, source);
    const chosen = await settingsFrom({ ...source, domain: current.settings.domain });
    const dataset = await withTaskFile(current.dataset, chosen.tasks ?? current.settings.tasks);
    const inRun = new Set(file.taskIds());
    const shared = dataset.tasks.map(({ id }) => id).filter((id) => inRun.has(id));
    if (shared.length === 0) {
      const fix = "Leave out --domain and --tasks, or name those that the run used.";
      throw new InputError({ file: path, problem: `has none of the tasks of ${dataset.name}`, fix });
    }
    const tasks = selectTasks(dataset.tasks, {
      ...chosen,
      taskIds: chosen.taskIds ?? (chosen.taskSplitName ? undefined : shared),
    });
    for (const caution of dataset.cautions ?? []) warn(caution);
    const result = await audit(dataset, tasks);
    const suspects = sameDiffProblems(file.records()).filter(({ task }) => tasks.some(({ id }) => id === task));
    return { ...result, problems: [...result.problems, ...suspects] };
  });
}
