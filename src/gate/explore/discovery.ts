import { sum } from "../../base/collections.js";
import { fingerprint } from "../../base/json.js";
import { brokenRules, type Status } from "../../grade/verdict.js";
import type { Behaviour } from "../../sim/behaviours.js";
import { transcriptForModel } from "../../sim/transcript.js";
import { type Rate, rateOf } from "../../stats/metrics.js";
import type { Outline } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import { failedChecksOf, trialsByTask } from "../../summary/compliance.js";
import { isGraded } from "../../summary/summary.js";
import { Tally } from "../../summary/tally.js";

/** How the scripts did on the tasks that a run explores. */
interface Scripted {
  run: string;
  outcomes: { task: string; status: Status; failures: string[]; rules: string[] }[];
}

/** What generated customers showed that the scripts did not. */
export interface Discovery {
  scriptedRun: string;
  /** Graded episodes whose verdict is not that of their task's script. */
  flips: number;
  transcripts: number;
  distinctTranscripts: number;
  /** Episodes with a finding, for each conduct rule that no script produced in any task. */
  newFindings: Record<string, number>;
  /** Episodes that fail in a way that their task's script does not. */
  newFailures: { episode: string; task: string; behaviour?: Behaviour; checks: string[] }[];
  scenarios: { task: string; scripted: Status; passed: Rate; flips: number; distinctTranscripts: number }[];
}

const META_KEY = "scripted";

const labelsOf = (outline: Outline): string[] => failedChecksOf(outline).map(({ label }) => label);

export function scriptedIn(file: RunFile): Scripted {
  const outcomes = [...file.outlines()].map((outline) => {
    return {
      task: outline.taskId,
      status: outline.status,
      failures: labelsOf(outline),
      rules: brokenRules(outline.findings),
    };
  });
  return { run: file.path, outcomes };
}

export const keepScripted = (file: RunFile, scripted: Scripted): void => file.setMeta(META_KEY, scripted);

/** A digest of each graded conversation, by task. Call ids and usage are no part of it. */
function transcriptsIn(file: RunFile): Map<string, string[]> {
  const digests = new Map(file.taskIds().map((id): [string, string[]] => [id, []]));
  for (const { taskId, status, messages } of file.records()) {
    if (isGraded(status) && messages.length > 0) digests.get(taskId)?.push(fingerprint(transcriptForModel(messages)));
  }
  return digests;
}

/** Nothing, unless `explore` made the run. */
export function discoveryIn(file: RunFile): Discovery | undefined {
  const scripted = file.meta<Scripted>(META_KEY);
  if (!scripted) return undefined;
  const outcomes = new Map(scripted.outcomes.map((outcome) => [outcome.task, outcome]));
  const scriptedRules = new Set(scripted.outcomes.flatMap(({ rules }) => rules));
  const digests = transcriptsIn(file);
  const newFindings = new Tally();
  const newFailures: Discovery["newFailures"] = [];
  const scenarios = trialsByTask(file).map(({ task: { id: task }, trials }) => {
    const { status = "lost", failures = [] } = outcomes.get(task) ?? {};
    const graded = trials.filter((trial) => isGraded(trial.status));
    for (const trial of graded) {
      newFindings.add(...brokenRules(trial.findings).filter((rule) => !scriptedRules.has(rule)));
      const checks = labelsOf(trial).filter((label) => !failures.includes(label));
      // A branch that never began only repeats its ancestor's failure.
      if (checks.length === 0 || trial.stop.ancestor !== undefined) continue;
      newFailures.push({ episode: trial.id, task, behaviour: trial.behaviour, checks });
    }
    const passed = graded.filter((trial) => trial.status === "passed").length;
    return {
      task,
      scripted: status,
      passed: rateOf(passed, graded.length),
      flips: !isGraded(status) ? 0 : status === "passed" ? graded.length - passed : passed,
      distinctTranscripts: new Set(digests.get(task)).size,
    };
  });
  return {
    scriptedRun: scripted.run,
    flips: sum(scenarios.map(({ flips }) => flips)),
    transcripts: sum([...digests.values()].map(({ length }) => length)),
    distinctTranscripts: sum(scenarios.map(({ distinctTranscripts }) => distinctTranscripts)),
    newFindings: newFindings.all(),
    newFailures,
    scenarios,
  };
}
