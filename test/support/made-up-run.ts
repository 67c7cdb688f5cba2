import { join } from "node:path";
import type { Label, LabelEntry } from "../../src/annotate/labels.js";
import { readLabels, saveLabels } from "../../src/annotate/labels.js";
import { NO_USAGE } from "../../src/base/usage.js";
import type { Message } from "../../src/env/message.js";
import { SEED_STATE } from "../../src/env/sqlite/world.js";
import { type TaskInput, taskSchema } from "../../src/env/task.js";
import type { EpisodeRecord, Status } from "../../src/grade/verdict.js";
import { settingsSchema } from "../../src/settings/schema.js";
import { spentOn } from "../../src/sim/start.js";
import { madeNow, type RunHeader } from "../../src/store/header.js";
import { RunFile, withRunFile } from "../../src/store/run-file.js";
import { folderWith } from "./folders.js";

/** Messages that take turns, the agent's first. */
export const dialogue = (...texts: string[]): Message[] =>
  texts.map((content, at) => ({ role: at % 2 === 0 ? "agent" : "user", content }));

/** A passing episode of a short chat, with these changes. Its task is named after it. */
export function episode(id: string, changes: Partial<EpisodeRecord> = {}): EpisodeRecord {
  const { messages = dialogue("Hello.", "I need a new kettle.", "It is on its way.", "Thanks. ###STOP###") } = changes;
  const claim = { by: "user", says: "goal_met" } as const;
  return {
    id,
    taskId: id,
    trial: 0,
    startedAt: "",
    status: "passed",
    checks: [],
    findings: [],
    messages,
    inherited: 0,
    state: SEED_STATE,
    spent: spentOn(messages),
    stop: { reason: "goal_met", detail: "", decidedBy: "user", outcome: "graded", claim },
    ...changes,
  };
}

/** `e0`, `e1` and so on. */
export const episodes = (count: number, changes: (at: number) => Partial<EpisodeRecord> = () => ({})) =>
  Array.from({ length: count }, (_, at) => episode(`e${at}`, changes(at)));

export interface MadeUp {
  name?: string;
  domain?: string;
  user?: string;
  /** What every task has. */
  task?: Partial<TaskInput> | ((id: string) => Partial<TaskInput>);
  fingerprints?: Partial<RunHeader["fingerprints"]>;
}

/** A run file of these episodes, removed when the current test ends. */
export function runOf(records: readonly EpisodeRecord[], options: MadeUp = {}): string {
  const { name, domain = "shop", user = "user-model", task, fingerprints } = options;
  const header: RunHeader = {
    ...madeNow(),
    kind: "collected",
    settings: settingsSchema.parse({
      name,
      domain,
      agent: "reference",
      user: "llm",
      models: { user: { model: user } },
    }),
    secretsRemoved: [],
    dataset: { name: domain, protocol: "tausim", policy: "", tools: [], budgets: { classes: [] } },
    fingerprints: { dataset: "d1", prompts: "p1", grader: "g1", ...fingerprints },
  };
  const tasks = [...new Set(records.map(({ taskId }) => taskId))].map((id) =>
    taskSchema.parse({
      id,
      scenario: `You want a kettle from the ${domain}.`,
      ...(typeof task === "function" ? task(id) : task),
    }),
  );
  const file = RunFile.create(join(folderWith(), "run.sqlite"), header, tasks);
  file.atomically(() => {
    for (const record of records) file.save(record);
  });
  file.close();
  return file.path;
}

const STATUS: Record<string, Status> = { P: "passed", F: "failed", L: "lost" };

/** A word for each task and a letter for each trial. Every episode costs the agent `cost`. */
export function runWith(trials: string, options: MadeUp = {}, cost: number | null = 0.5): string {
  const { spent, stop } = episode("any");
  const records = trials.split(" ").flatMap((letters, task) =>
    [...letters].map((letter, trial) =>
      episode(`${task}-t${trial}`, {
        taskId: `task${task}`,
        trial,
        status: STATUS[letter],
        spent: { ...spent, agent: { ...NO_USAGE, calls: 1, cost } },
        stop: { ...stop, reason: letter === "P" ? "goal_met" : "user_gave_up" },
      }),
    ),
  );
  return runOf(records, options);
}

export const labelsIn = (run: string): Promise<LabelEntry[]> => withRunFile(run, "read", (file) => readLabels(file));

/** Stores one labeller's labels, given by episode. */
export async function labelAs(
  run: string,
  annotator: string,
  labels: Record<string, Label>,
  source: LabelEntry["source"] = "human",
): Promise<void> {
  const entries = Object.entries(labels).map(([episode, label]) => ({ episode, source, annotator, label }));
  await withRunFile(run, "label", (file) => saveLabels(file, entries));
}
