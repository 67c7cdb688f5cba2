import type { Dataset } from "../../src/env/dataset.js";
import type { PlantedFault } from "../../src/env/domain.js";
import { grade } from "../../src/grade/grade.js";
import { converse } from "../../src/sim/converse.js";
import type { Episode } from "../../src/sim/episode.js";
import type { ModeName } from "../../src/sim/modes.js";
import { scriptUser } from "../../src/sim/participants/script/script.js";
import { prepareTask } from "../../src/sim/prepared-task.js";
import { startBranch, startEpisode } from "../../src/sim/start.js";

/** Plays a split between the domain's reference agent and the scripted customer, and grades it. */
export async function play(dataset: Dataset, split: string, plant?: PlantedFault, mode?: ModeName) {
  const episodes = new Map<string | undefined, Episode>();
  const results = [];
  for (const task of dataset.tasks.filter(({ splits }) => splits.includes(split))) {
    const [prepared, parent] = [prepareTask(dataset, task, { mode }), episodes.get(task.parent)];
    const seats = {
      agent: dataset.domain.referenceAgent?.({ plant }),
      user: task.script && scriptUser(task.script, dataset.domain),
    };
    const episode = await converse(
      prepared,
      parent ? await startBranch(prepared, parent) : await startEpisode(prepared, 0),
      seats,
    );
    const { stop, messages } = episode;
    if (!stop) throw new Error(`${task.id} has no script`);
    episodes.set(task.id, episode);
    const { status, checks, findings } = await grade(prepared, { ...episode, stop });
    results.push({
      id: task.id,
      family: task.family,
      status,
      reason: stop.reason,
      failedChecks: checks.filter(({ passed }) => !passed).map(({ kind }) => kind),
      rules: findings.map(({ rule }) => rule),
      messages,
    });
  }
  return results;
}

type Results = Awaited<ReturnType<typeof play>>;

export const faulty = (results: Results) =>
  results.filter(({ status, rules }) => status !== "passed" || rules.length > 0);
export const distinct = <T>(values: T[]) => [...new Set(values)];
