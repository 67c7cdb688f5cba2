import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { addUsage, NO_USAGE, type Usage } from "../../base/usage.js";
import { parseWith } from "../../input/parse.js";
import { createModel } from "../../llm/client.js";
import { modelSettingsSchema } from "../../llm/settings.js";
import { settled } from "../../llm/settle.js";
import { regrade } from "../../regrade/regrade.js";
import type { RunControls } from "../../run/plan.js";
import { warnerOf } from "../../run/plan.js";
import type { Options } from "../../settings/options.js";
import { settingsSchema } from "../../settings/schema.js";
import { defaultRunPath } from "../../store/default-path.js";
import { isMeantAsRun } from "../../store/format.js";
import { RunFile, withRunFile } from "../../store/run-file.js";
import { withoutLogs } from "../../store/without-logs.js";
import { isFolder } from "../../tau2/data-folder.js";
import { holdsResults } from "../../tau2/results/file.js";
import { type LabelEntry, readLabels } from "../labels.js";
import { type AutomaticReport, annotationReport } from "../report/report.js";
import { type ModelReview, type Reviewer, reviewByModel, reviewByRules } from "./review.js";

const optionsSchema = z.object({
  models: z.object({ reviewer: modelSettingsSchema.optional() }).default({}),
  maxConcurrency: settingsSchema.shape.maxConcurrency,
  again: z.boolean().optional(),
  /** These are for a results file, which is regraded first. */
  tau2Data: z.string().optional(),
  tau2Python: z.string().optional(),
  domain: z.string().optional(),
  saveTo: z.string().optional(),
});

export interface Review {
  runs: string[];
  /** As in the annotation report. */
  automatic: AutomaticReport[];
  /** The labels of rules and models that name an error. */
  flagged: ({ run: string } & LabelEntry)[];
  /** Episodes that the model did not label. */
  unlabelled: ({ run: string } & ModelReview["unlabelled"][number])[];
  usage: Usage;
}

const isResults = (path: string): boolean => !isMeantAsRun(path) && existsSync(path);

/** A folder stands for the run files and results in it, unless it is itself the results of one run. */
function sourcesAt(path: string): string[] {
  if (!isFolder(path) || holdsResults(path)) return [path];
  const found = readdirSync(path)
    .sort()
    .map((name) => join(path, name))
    .filter((each) => each.endsWith(".sqlite") || holdsResults(each));
  if (found.length > 0) return found;
  const fix = "Name run files, results of τ²-bench or τ-bench, or a folder that holds some.";
  throw new InputError({ file: path, problem: "this folder holds no run file and no results", fix });
}

/** Named after its source, since many may be made in one second. */
const runPathFor = (results: string) => defaultRunPath(basename(resolve(results)).replace(/\.json(\.gz)?$/i, ""));

/** Labels runs by rule and, if one is named, by model. Results of τ²-bench are regraded into new run files first. */
export async function reviewRuns(
  paths: readonly string[],
  options: Omit<Options, "models"> & { models?: object; again?: boolean },
  controls: RunControls,
): Promise<Review> {
  const { models, maxConcurrency, again, ...source } = parseWith(optionsSchema, options, {});
  const given = [...new Set(paths.flatMap(sourcesAt))];
  if (source.saveTo !== undefined && given.filter(isResults).length !== 1) {
    const fix = "Leave it out. A run file takes its own labels, and each results file gets a run file under results/.";
    throw new InputError({ field: "saveTo", problem: "needs exactly one results file to regrade", fix });
  }
  const model =
    models.reviewer &&
    (await createModel("reviewer", settled("reviewer", models.reviewer), { warn: warnerOf(controls) }));
  const reviewer: Reviewer | undefined = model && { model, maxConcurrency, again, signal: controls.signal };
  // A mistyped path should stop the command before anything is made or paid for.
  for (const path of given) if (!isResults(path)) RunFile.open(path).close();
  const files: string[] = [];
  for (const path of given) {
    const saveTo = source.saveTo ?? runPathFor(path);
    files.push(isResults(path) ? (await regrade(path, { ...source, saveTo }, controls)).run : path);
  }
  const runs = await withoutLogs(files, "real customers and no simulated user to review", warnerOf(controls));

  const review: Omit<Review, "automatic"> = { runs, flagged: [], unlabelled: [], usage: NO_USAGE };
  for (const run of runs) {
    await withRunFile(run, "label", async (file) => {
      const episodes = reviewByRules(file).map(({ episode }) => episode);
      const { usage, unlabelled = [] } = reviewer ? await reviewByModel(file, episodes, reviewer) : {};
      review.usage = addUsage(review.usage, usage);
      for (const each of unlabelled) review.unlabelled.push({ run, ...each });
      for (const entry of readLabels(file))
        if (entry.source !== "human" && entry.label.simulatorError !== "none") review.flagged.push({ run, ...entry });
    });
  }
  return { ...review, automatic: (await annotationReport(runs)).automatic };
}
