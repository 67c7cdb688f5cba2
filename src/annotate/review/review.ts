import { inLanes } from "../../base/awaitable.js";
import { messageOf } from "../../base/errors.js";
import { addUsage, NO_USAGE, type Usage } from "../../base/usage.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { type Model, ModelError } from "../../llm/model.js";
import { rethrowFatal } from "../../sim/stop/failures.js";
import type { RunFile } from "../../store/run-file.js";
import { type LabelEntry, readLabels, saveLabels } from "../labels.js";
import { userTurns } from "./course.js";
import { modelLabel } from "./model.js";
import type { Case } from "./rule.js";
import { ruleLabel } from "./rules.js";

function casesOf(file: RunFile): (record: EpisodeRecord) => Case {
  const { tools } = file.header().dataset;
  const tasks = new Map(file.tasks().map((task) => [task.id, task]));
  return (record) => ({ record, task: tasks.get(record.taskId), tools });
}

/** Labels every episode in which the user spoke, and stores the labels. */
export function reviewByRules(file: RunFile): LabelEntry[] {
  const caseOf = casesOf(file);
  const entries: LabelEntry[] = [];
  for (const record of file.records()) {
    if (userTurns(record).length > 0)
      entries.push({ episode: record.id, source: "rule", annotator: "rules", label: ruleLabel(caseOf(record)) });
  }
  saveLabels(file, entries);
  return entries;
}

export interface Reviewer {
  model: Model;
  maxConcurrency: number;
  /** Ask again about the episodes that this model has labelled. */
  again?: boolean;
  signal?: AbortSignal;
}

export interface ModelReview {
  usage: Usage;
  unlabelled: { episode: string; why: string }[];
}

/** Stores each label as it comes, so that whatever stops the review, the next one carries on from there. */
export async function reviewByModel(
  file: RunFile,
  episodes: readonly string[],
  { model, maxConcurrency, again, signal }: Reviewer,
): Promise<ModelReview> {
  const caseOf = casesOf(file);
  const own = readLabels(file).filter(({ source, annotator }) => source === "model" && annotator === model.name);
  const done = new Set(again ? [] : own.map(({ episode }) => episode));
  const queue = episodes.filter((episode) => !done.has(episode));
  const review: ModelReview = { usage: NO_USAGE, unlabelled: [] };

  async function ask(episode: string): Promise<string | undefined> {
    try {
      signal?.throwIfAborted();
      const { label, usage } = await modelLabel(model, caseOf(file.find(episode)), signal);
      review.usage = addUsage(review.usage, usage);
      if (!label) return "the answer could not be read";
      saveLabels(file, [{ episode, source: "model", annotator: model.name, label }]);
      return undefined;
    } catch (error) {
      if (signal?.aborted) return "interrupted";
      rethrowFatal(error);
      if (!(error instanceof ModelError)) throw error;
      review.usage = addUsage(review.usage, error.usage);
      return messageOf(error);
    }
  }

  // Answers on their way are paid for, so they are stored before an error is passed on.
  await inLanes(queue, Math.min(maxConcurrency, queue.length), async (episode) => {
    const why = await ask(episode);
    if (why) review.unlabelled.push({ episode, why });
  });
  return review;
}
