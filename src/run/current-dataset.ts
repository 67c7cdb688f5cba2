import { InputError } from "../base/errors.js";
import type { Dataset } from "../env/dataset.js";
import { loadDataset } from "../load/dataset.js";
import type { RunHeader } from "./file/header.js";
import type { RunFile } from "./file/run-file.js";
import { absolutePaths } from "./options.js";
import { IN_CODE, type RunSettings } from "./settings.js";

/** Where to find a run's domain and data, when that is not where its file says. */
export interface DataOptions {
  domain?: string;
  tau2Data?: string;
}

/** The format of imported results whose calls cannot be run here. */
export const NOT_REPLAYABLE = "tau-bench";

export const isReplayable = ({ imported }: RunHeader): boolean => imported?.format !== NOT_REPLAYABLE;

/** A run's settings and its dataset as it is today, with all of that dataset's own tasks. */
export async function currentDataset(
  file: RunFile,
  options: DataOptions,
): Promise<{ settings: RunSettings; dataset: Dataset }> {
  const { settings: stored } = file.header();
  const tau2Data = stored.tau2Data && (options.tau2Data ?? stored.tau2Data);
  const settings = absolutePaths({ ...stored, domain: options.domain ?? stored.domain, tau2Data });
  if (settings.domain === IN_CODE) {
    const problem = "this run's domain was passed by a program";
    throw new InputError({ file: file.path, problem, fix: "Name the file that exports it with --domain PATH." });
  }
  return { settings, dataset: await loadDataset(settings) };
}
