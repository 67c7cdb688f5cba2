import { BUNDLED_NAMES } from "../load/bundled.js";
import { namesCode } from "../load/source.js";
import type { DataOptions } from "../run/dataset.js";
import { ownDatabaseField } from "../tau2/own-database.js";
import type { ImportedResults } from "../tau2/results/imported.js";

const KEPT = "so the calls are not replayed and the recorded verdicts stand.";
const WITH_PYTHON = "add --tau2-data DIR and --tau2-python PYTHON, an interpreter whose τ²-bench has that domain";

/** A results file is data from anywhere, so it may name a bundled domain but never code to load. */
export async function hasCodeFor(
  { domain }: ImportedResults,
  { domain: given, tau2Python }: DataOptions,
): Promise<boolean> {
  if (tau2Python !== undefined) return true;
  if (given === undefined) return BUNDLED_NAMES.includes(domain);
  // Any name but the file's own must lead to code, and loading it says so if it does not.
  return given !== domain || (await namesCode(given));
}

/** Why the calls of these results cannot be run here, and how they could be. */
export async function whyNotReplayed(results: ImportedResults, options: DataOptions): Promise<string | undefined> {
  const { domain, source, onTasks } = results;
  const isOurs = "tasks" in source && !onTasks;
  if (isOurs && !source.replayable) return undefined;
  if (!(await hasCodeFor(results, options))) {
    const unknown = `${JSON.stringify(domain)} is not a bundled domain (${BUNDLED_NAMES.join(", ")}), ${KEPT}`;
    return isOurs
      ? `${unknown} To grade them again, name its code with --domain PATH.`
      : `${unknown} To grade them for real, ${WITH_PYTHON}. If you have it as a tausim domain, add --domain PATH.`;
  }
  if (onTasks) return `A bare list has no tasks, ${KEPT} To grade them against τ²-bench's, add --tau2-data DIR.`;
  for (const [at, task] of "tau2Tasks" in source ? source.tau2Tasks.entries() : []) {
    const field = ownDatabaseField(task);
    if (field) return `tasks[${at}].${field} names a database of the task's own, which is not read here, ${KEPT}`;
  }
  return undefined;
}
