import { resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { fingerprint } from "../base/json.js";
import { plural } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import { answersIn } from "../grade/judging.js";
import { type EpisodeRecord, episodeIn } from "../grade/verdict.js";
import { loadDataset, readTasks } from "../load/dataset.js";
import { loadInstalled } from "../load/python.js";
import { findDomain } from "../load/source.js";
import { currentDataset, type DataOptions, isDataOf, withCode } from "../run/dataset.js";
import type { Warn } from "../run/plan.js";
import type { Options } from "../settings/options.js";
import { parseSettings } from "../settings/resolve.js";
import { MODES } from "../sim/modes.js";
import type { RunHeader } from "../store/header.js";
import { digestsOf, holdsLogs, isReplayable, NOT_REPLAYABLE } from "../store/header.js";
import type { RunFile } from "../store/run-file.js";
import { isGraded } from "../summary/summary.js";
import { loadTau2Dataset, withFreshTasks } from "../tau2/dataset.js";
import { importResults } from "../tau2/results/import.js";
import { type ImportedEpisode, type ImportedResults, isPass, type RecordedSeat } from "../tau2/results/imported.js";
import { readableTasks } from "../tau2/tasks.js";
import { hasCodeFor, whyNotReplayed } from "./not-replayed.js";

export interface RegradeOptions
  extends DataOptions,
    Pick<
      Options,
      "strict" | "models" | "cache" | "maxConcurrency" | "saveTo" | "retrievalConfig" | "retrievalConfigKwargs"
    > {
  freshTasks?: boolean;
  rejudge?: boolean;
}

export interface EarlierEpisode extends ImportedEpisode, Partial<Pick<EpisodeRecord, "judgeUsage" | "checks">> {
  /** The ending comes from a run file, and keeps its label. */
  labelled?: true;
}

/** Episodes to grade, from a results file or a run file alike. */
export interface RegradeSource {
  header: Omit<RunHeader, "createdAt" | "version" | "fingerprints"> & {
    fingerprints: { dataset: string; prompts: string };
  };
  tasks: readonly Task[];
  /** Absent when the calls cannot be run here. */
  dataset?: Dataset;
  count: number;
  episodes: Iterable<EarlierEpisode>;
}

const changedData = ({ name }: Dataset): string =>
  `The data of ${name} is not the same as when these episodes were played, which can change their verdicts.`;

/** A bare list takes its tasks from τ²-bench's data, when that is given. */
async function resultsAt(path: string, options: RegradeOptions, warn: Warn): Promise<ImportedResults> {
  const { tau2Data, tau2Python } = options;
  const results = importResults(path, options.domain, tau2Python !== undefined);
  const { domain, onTasks } = results;
  if (!onTasks || tau2Data === undefined || !(await hasCodeFor(results, options))) return results;
  const { tasks, world } = await loadDataset({ domain, tau2Data, tau2Python });
  await world.sessions?.close();
  const completed = onTasks(tasks);
  warn("A bare list has no tasks, so it is graded against today's, which may differ from those that were played.");
  return completed;
}

function* warningOfFractions(episodes: Iterable<ImportedEpisode>, warn: Warn): Iterable<ImportedEpisode> {
  const fractions: number[] = [];
  for (const each of episodes) {
    if (each.reward && !isPass(each.reward)) fractions.push(each.reward);
    yield each;
  }
  if (fractions.length === 0) return;
  warn(
    `The file gives ${plural(fractions.length, "episode")} a reward that is neither 0 nor 1, such as ${fractions[0]}. ` +
      "Only a recorded 1 counts as a pass, so the pass rate is not the file's average reward.",
  );
}

async function datasetOfResults(results: ImportedResults, options: RegradeOptions, warn: Warn) {
  const { file, source, note } = results;
  const { tau2Data, tau2Python, freshTasks = false } = options;
  const why = await whyNotReplayed(results, options);
  if (why) warn(why);
  if (why || ("tasks" in source && !source.replayable)) {
    const tasks = "tasks" in source ? source.tasks : readableTasks(source.tau2Tasks, source.texts);
    return { tasks, name: results.domain };
  }
  const name = options.domain ?? results.domain;
  if ("tasks" in source) {
    if (tau2Python !== undefined) {
      const problem = "these episodes were played on tausim's own data, which τ²-bench does not have";
      throw new InputError({ file, problem, fix: "Leave out --tau2-python." });
    }
    const dataset = await loadDataset({ domain: name });
    if (dataset.fingerprint !== note?.fingerprints.dataset) warn(changedData(dataset));
    return { dataset, name, tasks: freshTasks ? withFreshTasks(source.tasks, dataset.tasks) : source.tasks };
  }
  if (tau2Data === undefined) {
    const problem = "grading these results needs the database that they were played on";
    throw new InputError({ file, problem, fix: "Add --tau2-data DIR, a checkout of τ²-bench or its data/ folder." });
  }
  const embedded = { file, tasks: source.tau2Tasks, texts: source.texts, fresh: freshTasks };
  if (tau2Python !== undefined) {
    const dataset = await loadInstalled({ domain: name, tau2Data, tau2Python }, embedded);
    // No search is run again, so the variant is only noted, for an export or a fork.
    const { retrievalConfig = results.retrievalConfig, retrievalConfigKwargs = results.retrievalConfigKwargs } =
      options;
    const data = { tau2Data, tau2Python, retrievalConfig, retrievalConfigKwargs };
    return { dataset, name, data, tasks: dataset.tasks };
  }
  const found = await findDomain(name);
  const dataset: Dataset = await loadTau2Dataset(found.domain, found.name, tau2Data, embedded);
  return { dataset, name, data: { tau2Data }, tasks: dataset.tasks };
}

export async function sourceFromResults(path: string, options: RegradeOptions, warn: Warn): Promise<RegradeSource> {
  const results = await resultsAt(path, options, warn);
  const { file, agent, user, mode, note, policy, count, episodes } = results;
  const { dataset, name, data, tasks } = await datasetOfResults(results, options, warn);
  const seat = ({ implementation, model }: RecordedSeat) => (model ? "llm" : implementation || "unknown");
  const models = Object.entries({ agent, user }).flatMap(([role, { model, args }]) =>
    model ? [[role, { model, args }]] : [],
  );
  const stated = {
    domain: name,
    ...data,
    mode,
    numTrials: results.trials,
    seed: results.seed,
    limits: results.limits,
    ...(note?.seats ?? { agent: seat(agent), user: MODES[mode].hasCustomer ? seat(user) : "none" }),
    models: Object.fromEntries(models),
    strict: options.strict ?? note?.strict,
  };
  const header: RegradeSource["header"] = {
    kind: "collected",
    settings: parseSettings(stated, { file }),
    secretsRemoved: [],
    dataset: {
      name: dataset?.name ?? name,
      protocol: dataset?.protocol ?? note?.protocol ?? "tau2",
      policy: policy || (dataset?.[MODES[mode].policy] ?? ""),
      tools: dataset?.domain.tools.map((tool) => tool.name) ?? [],
      budgets: dataset?.budgets ?? { classes: [] },
    },
    ...(dataset?.world.sessions && { outside: true }),
    fingerprints: {
      dataset: dataset?.fingerprint ?? fingerprint(JSON.stringify(tasks)),
      prompts: note?.fingerprints.prompts ?? fingerprint(agent.implementation, user.implementation, policy),
    },
    imported: {
      file: resolve(file),
      format: dataset ? "tau2" : NOT_REPLAYABLE,
      info: { agent: agent.implementation, user: user.implementation },
    },
  };
  return { header, tasks, dataset, count, episodes: warningOfFractions(episodes, warn) };
}

function* earlierEpisodes(file: RunFile): Iterable<EarlierEpisode> {
  for (const record of file.records()) {
    const { status, checks, findings, judgeUsage, startedAt, recorded } = record;
    const episode = episodeIn(record);
    const passed = isGraded(status) ? status === "passed" : (recorded?.passed ?? null);
    const rulings = { answers: answersIn(checks), confirmed: findings.filter(({ judged }) => judged) };
    yield {
      episode,
      startedAt,
      judgeUsage,
      checks,
      rulings,
      recorded: { passed, source: recorded?.source },
      labelled: true,
    };
  }
}

export async function sourceFromRun(file: RunFile, options: RegradeOptions, warn: Warn): Promise<RegradeSource> {
  const earlier = file.header();
  if (holdsLogs(earlier)) {
    const fix = "To apply today's rules of conduct, run `tausim import` on the log again.";
    throw new InputError({ file: file.path, problem: "holds imported logs, which have no task to grade against", fix });
  }
  const { settings, dataset } = isReplayable(earlier)
    ? await currentDataset(file, options)
    : { settings: earlier.settings };
  const fresh = options.freshTasks && dataset;
  const current = fresh && (settings.tasks ? await readTasks(settings.tasks, fresh) : fresh.tasks);
  const broughtItsTasks = earlier.imported && earlier.kind === "collected";
  if (dataset && !fresh && !broughtItsTasks && !isDataOf(earlier, dataset)) {
    warn(changedData(dataset));
  }
  // Served episodes have no plan, so their number of trials is however many there were.
  const served = earlier.kind === "collected" && !earlier.imported;
  const numTrials =
    (served && file.one<number>("SELECT coalesce(max(trial), 0) + 1 FROM episodes")) || settings.numTrials;
  return {
    header: {
      ...earlier,
      settings: { ...settings, numTrials, strict: options.strict ?? settings.strict },
      fingerprints: { ...earlier.fingerprints, ...(fresh && digestsOf(fresh)) },
      imported: earlier.imported ?? { file: resolve(file.path), format: "tausim" },
    },
    tasks: withCode(current ? withFreshTasks(file.tasks(), current) : file.tasks(), dataset?.tasks ?? []),
    dataset,
    count: file.one<number>("SELECT count(*) FROM episodes") ?? 0,
    episodes: earlierEpisodes(file),
  };
}
