import { groupBy } from "../../base/collections.js";
import type { Task } from "../../env/task.js";
import type { Outline } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import { isGraded, type Summary, summarize } from "../../summary/summary.js";
import { Tally } from "../../summary/tally.js";
import { type Label, type LabelEntry, readLabels } from "../labels.js";
import { weightsFor } from "../sample.js";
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

export interface LabelledRun {
  run: ReadRun;
  readings: EpisodeLabels[];
  /** Episodes in strata of which people read none. */
  uncovered: number;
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
  // Rules and models do not read the exported sample, so its strata are not theirs.
  const read = readings.filter(({ source, severity }) => source === "human" && severity);
  const weights = weightsFor(
    file,
    read.map(({ outline }) => outline.id),
  );
  for (const reading of read) reading.weight = weights.of.get(reading.outline.id);
  return { run, readings, uncovered: weights.uncovered };
}
