import type { JsonObject } from "../../base/json.js";
import { addUsage, NO_USAGE } from "../../base/usage.js";
import type { Message, Party } from "../../env/message.js";
import type { Task } from "../../env/task.js";
import type { Judging } from "../../grade/judging.js";
import type { Recorded } from "../../grade/verdict.js";
import { type EndedEpisode, episodeId, type Spent, type Stop } from "../../sim/episode.js";
import type { ModeName } from "../../sim/modes.js";
import { spentOn } from "../../sim/start.js";
import type { RunNote } from "./schema.js";

/** An episode as a file recorded it. Its `state` means nothing until its calls are replayed. */
export interface ImportedEpisode {
  episode: EndedEpisode;
  startedAt: string;
  recorded: Pick<Recorded, "passed" | "source">;
  reward?: number;
  /** The file's `reward_info`, which a replay replaces. */
  rewardInfo?: JsonObject;
  /** What the file's judge said. */
  rulings: Pick<Judging, "answers" | "confirmed">;
  /** Our own exports say how the ending was labelled. */
  label?: Pick<Stop, "reason" | "detail">;
}

export interface RecordedSeat {
  implementation: string;
  model?: string;
  /** Without secrets. */
  args?: JsonObject;
}

/** What a results file says about its run as a whole. */
export interface ResultsHeader {
  domain: string;
  mode: ModeName;
  agent: RecordedSeat;
  user: RecordedSeat;
  trials: number;
  seed?: number;
  limits: { maxSteps?: number; maxErrors?: number };
  policy: string;
  retrievalConfig?: string;
  retrievalConfigKwargs?: JsonObject;
  note?: RunNote;
}

export interface ImportedResults extends ResultsHeader {
  file: string;
  /** The tasks as τ²-bench writes them, or ours. */
  source: { tau2Tasks: JsonObject[]; texts: (string | undefined)[] } | { tasks: Task[]; replayable: boolean };
  /** A bare list has only the ids of its tasks. This gives the results that it makes with τ²-bench's. */
  onTasks?(tasks: readonly Task[]): ImportedResults;
  count: number;
  /** Each may be read and checked only when it is reached, so that they are never all in memory at once. */
  episodes: Iterable<ImportedEpisode>;
}

export const isPass = (reward: number): boolean => Math.abs(reward - 1) <= 1e-6;

/** `costs` are the file's totals, which may be known when the messages' own are not. */
export function spentIn(
  messages: readonly Message[],
  seconds: number,
  costs: Partial<Record<Party, number | null>>,
): Spent {
  const usageOf = (party: Party) => {
    const sum = messages.reduce((sum, each) => (each.role === party ? addUsage(sum, each.usage) : sum), NO_USAGE);
    const cost = costs[party];
    return cost === undefined ? sum : { ...sum, cost };
  };
  return { ...spentOn(messages), seconds, agent: usageOf("agent"), user: usageOf("user") };
}

const SAFE_ID = /^[A-Za-z0-9_][\w.+-]{0,99}$/;

/**
 * Gives each episode a trial and an id of its own. Files that were merged or resumed repeat trial numbers, and every
 * episode in them counts. A recorded id is kept when it is as safe in a shell and a spreadsheet as ours.
 */
export function episodeNamer(): (taskId: string, trial: number, id?: string) => { id: string; trial: number } {
  const trials = new Map<string, Set<number>>();
  const ids = new Set<string>();
  return (taskId, wanted, recordedId = "") => {
    const taken = trials.get(taskId) ?? new Set();
    let trial = taken.has(wanted) ? taken.size : wanted;
    while (taken.has(trial)) trial++;
    trials.set(taskId, taken.add(trial));
    let id = SAFE_ID.test(recordedId) && !ids.has(recordedId) ? recordedId : episodeId(taskId, trial);
    while (ids.has(id)) id += "_";
    ids.add(id);
    return { id, trial };
  };
}
