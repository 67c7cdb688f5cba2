import { realpathSync } from "node:fs";
import { groupBy } from "../../base/collections.js";
import { plural } from "../../base/text.js";
import { percent } from "../../report/format.js";
import { withRunFile } from "../../store/run-file.js";
import { annotatorsOf } from "../labels.js";
import type { LabelSource } from "../vocabulary.js";
import {
  type AnnotatorAgreement,
  betweenAnnotators,
  type Confusion,
  judgeAgainst,
  reviewerAgainst,
  stopLabelsAgainst,
} from "./agreement.js";
import { type Combined, combine } from "./combined.js";
import { type Detection, detectionBy } from "./detection.js";
import { selectionIn } from "./randomness.js";
import {
  failureCauses,
  hasPassed,
  isConversation,
  type Measurement,
  measure,
  type PassRate,
  passRateByEnding,
  shareOf,
} from "./rates.js";
import { type LabelledRun, labelledRun, reviewerOf } from "./readings.js";

/** The labels of the rules, or of one model. */
export interface AutomaticReport extends Measurement {
  source: LabelSource;
  annotator: string;
  againstPeople: Confusion & Detection;
  combined: Combined;
}

/** Everything outside `automatic` rests on people's labels alone. */
export interface AnnotationReport extends Measurement {
  annotators: string[];
  causes: Record<string, number>;
  passRateByEnding: Record<string, PassRate>;
  agreement: { annotators: AnnotatorAgreement; judge: Confusion; stopLabels: Confusion };
  automatic: AutomaticReport[];
  /** Reasons to doubt the rates. */
  warnings: string[];
}

function samplingWarnings(labelled: LabelledRun): string[] {
  const { run, readings, uncovered } = labelled;
  if (uncovered > 0)
    return [`${run.run}: the rates leave out ${plural(uncovered, "episode")} in strata of which nobody read any.`];
  const read = readings.filter((reading) => reading.source === "human" && reading.severity && isConversation(reading));
  const { rate, interval } = shareOf(read, hasPassed);
  const conversations = [...run.conversations.keys()];
  const overall = conversations.filter(({ status }) => status === "passed").length / conversations.length;
  if (rate === null || (interval[0] <= overall && overall <= interval[1])) {
    const selection = selectionIn([labelled]);
    return selection ? [`${selection} The rates may not hold for the run.`] : [];
  }
  return [
    `${run.run}: ${percent(rate)} of the conversations that people read passed, against ${percent(overall)} of all. ` +
      "Unless they were drawn at random, the rates do not hold for the run.",
  ];
}

export async function annotationReport(paths: readonly string[]): Promise<AnnotationReport> {
  const byFile = new Map<string, LabelledRun>();
  for (const path of paths) {
    const run = await withRunFile(path, "read", labelledRun);
    byFile.set(realpathSync(path), run);
  }
  const runs = [...byFile.values()];
  const readings = runs.flatMap((run) => run.readings);
  const people = readings.filter(({ source }) => source === "human");
  const others = readings.filter(({ source }) => source !== "human");
  return {
    ...measure(people),
    annotators: annotatorsOf(people.flatMap(({ entries }) => entries)),
    causes: failureCauses(people),
    passRateByEnding: passRateByEnding(people),
    agreement: {
      annotators: betweenAnnotators(people),
      judge: judgeAgainst(people),
      stopLabels: stopLabelsAgainst(people),
    },
    automatic: groupBy(others, ({ source, reader }) => [source, reader]).map((own) => ({
      source: own[0].source,
      annotator: own[0].reader,
      ...measure(own),
      againstPeople: { ...reviewerAgainst(people, own), ...detectionBy(own, people) },
      combined: combine(runs, reviewerOf(own[0])),
    })),
    warnings: runs.flatMap(samplingWarnings),
  };
}
