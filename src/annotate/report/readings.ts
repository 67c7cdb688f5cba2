import { groupBy } from "../../base/collections.js";
import { isUtterance } from "../../env/message.js";
import type { Task } from "../../env/task.js";
import { ownMessages } from "../../sim/episode.js";
import type { Outline } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import { isGraded, type Summary, summarize } from "../../summary/summary.js";
import { Tally } from "../../summary/tally.js";
import { type Label, type LabelEntry, readLabels } from "../labels.js";
import { storedStrata, weightsFor } from "../sample.js";
import { type LabelSource, SEVERITIES, type Severity, wordsOf } from "../vocabulary.js";

interface ReadRun extends Summary {
  /** The graded episodes in which anything was said, each with its part in pass^1, which is a mean over tasks. */
  conversations: ReadonlyMap<Outline, number>;
}

/** What people as a whole, the rules, or one model said of an episode. */
export interface EpisodeLabels {
  source: LabelSource;
  /** Empty for people, whose labels are settled together. */
  reader: string;
  run: ReadRun;
  outline: Outline;
  questions: Task["questions"];
  entries: LabelEntry[];
  /** Settled over the entries. */
  severity?: Severity;
  weight?: number;
}

/** The middle label, and of two in the middle the more severe. So a majority always wins. */
function settledSeverity(entries: readonly LabelEntry[]): Severity | undefined {
  const sorted = wordsOf(SEVERITIES).flatMap((severity) =>
    entries.filter(({ label }) => label.simulatorError === severity).map(() => severity),
  );
  return sorted[Math.floor(sorted.length / 2)];
}

/** The commonest choice among those who made one. A tie settles nothing. */
export function settled({ entries }: EpisodeLabels, choice: (label: Label) => string | undefined): string | undefined {
  const votes = new Tally();
  for (const vote of entries.flatMap(({ label }) => choice(label) ?? [])) votes.add(vote);
  const [first, second] = Object.entries(votes.all());
  return first?.[1] === second?.[1] ? undefined : first?.[0];
}

export const isError = (severity?: Severity): boolean => severity === "minor" || severity === "critical";

export const severitiesIn = (readings: readonly EpisodeLabels[]): Map<Outline, Severity | undefined> =>
  new Map(readings.map(({ outline, severity }) => [outline, severity]));

/** Tells the rules from a model of the same name. */
export const reviewerOf = ({ source, reader }: EpisodeLabels): string =>
  source === "rule" ? "the rules" : `model ${reader}`;

/** An episode that a sample could hold. */
export interface Conversation {
  passed: boolean;
  /** In the first half of its run. */
  isEarly: boolean;
  byPeople?: Severity;
  byReviewer: ReadonlyMap<string, Severity | undefined>;
}

export interface LabelledRun {
  run: ReadRun;
  readings: EpisodeLabels[];
  /** Episodes in strata of which people read none. */
  uncovered: number;
  /** Every conversation. There is one stratum, unless a stratified sample was drawn. */
  strata: Conversation[][];
  /** For each reviewer with a label here, how many conversations it left out. */
  missedBy: ReadonlyMap<string, number>;
}

function conversationsAmong(outlines: readonly Outline[]): ReadRun["conversations"] {
  const tasks = groupBy(
    outlines.filter(({ status }) => isGraded(status)),
    ({ taskId }) => taskId,
  );
  return new Map(
    tasks.flatMap((trials) =>
      trials.filter(({ spent }) => spent.steps > 0).map((outline) => [outline, 1 / (tasks.length * trials.length)]),
    ),
  );
}

/** A user who said nothing made no error, so `review` passes over such episodes. */
function userSpoke(file: RunFile, { id }: Outline): boolean {
  return ownMessages(file.find(id)).some((message) => isUtterance(message, "user"));
}

function weigh(read: readonly EpisodeLabels[], strata: ReadonlyMap<string, string>): number {
  const weights = weightsFor(
    strata,
    read.map(({ outline }) => outline.id),
  );
  for (const reading of read) reading.weight = weights.of.get(reading.outline.id);
  return weights.uncovered;
}

export function labelledRun(file: RunFile): LabelledRun {
  const outlines = new Map([...file.outlines()].map((outline) => [outline.id, outline]));
  const run = { ...summarize(file), conversations: conversationsAmong([...outlines.values()]) };
  const questionsOf = new Map(file.tasks().map(({ id, questions }) => [id, questions]));
  const readerOf = ({ source, annotator }: LabelEntry) => ({ source, reader: source === "human" ? "" : annotator });
  const readings = groupBy(readLabels(file), (entry) => [entry.episode, readerOf(entry)]).flatMap(
    (entries): EpisodeLabels[] => {
      const outline = outlines.get(entries[0].episode);
      if (!outline) return [];
      const questions = questionsOf.get(outline.taskId) ?? [];
      return [{ ...readerOf(entries[0]), run, outline, questions, entries, severity: settledSeverity(entries) }];
    },
  );
  const stratumOf = storedStrata(file);
  const spoken = [...outlines.values()].filter(({ spent }) => spent.steps > 0);
  const read = readings.filter(({ severity }) => severity);
  const people = read.filter(({ source }) => source === "human");
  const reviewers = groupBy(
    read.filter(({ source }) => source !== "human"),
    reviewerOf,
  ).map((own) => {
    const said = severitiesIn(own);
    const missed = spoken.filter((outline) => !said.has(outline) && userSpoke(file, outline)).length;
    // A model that filled in an exported sheet read the sample, as people do. One that read everything did not.
    if (missed > 0 && own[0].source === "model") weigh(own, stratumOf);
    return { name: reviewerOf(own[0]), said, missed };
  });
  const byPeople = severitiesIn(people);
  const strata = groupBy([...spoken.entries()], ([, { id }]) => stratumOf.get(id) ?? "").map((stratum) =>
    stratum.map(([at, outline]) => ({
      passed: outline.status === "passed",
      isEarly: at < spoken.length / 2,
      byPeople: byPeople.get(outline),
      byReviewer: new Map(reviewers.map(({ name, said }) => [name, said.get(outline)])),
    })),
  );
  const missedBy = new Map(reviewers.map(({ name, missed }) => [name, missed]));
  return { run, readings, uncovered: weigh(people, stratumOf), strata, missedBy };
}
