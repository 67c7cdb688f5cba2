import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { replay } from "../src/env/replay.js";
import type { SqliteState } from "../src/env/sqlite/world.js";
import { SqliteWorld } from "../src/env/sqlite/world.js";
import { quote, quoteAll } from "../src/env/tables.js";
import { grade } from "../src/grade/grade.js";
import { readText } from "../src/input/text.js";
import { prepareTask } from "../src/sim/prepared-task.js";
import type { Benchmark } from "./figure.js";
import { medians, tausim } from "./process.js";
import { cpuSecondsOf, loadRecorded } from "./recorded.js";
import { TASKS, type Workload } from "./workload.js";

const EPISODES = 10_000;

function repeatRecording(workload: Workload): string {
  const results: { info: object; simulations: { id: string }[] } = JSON.parse(readText(workload.recording));
  const trials = EPISODES / TASKS;
  const simulations = Array.from({ length: trials }, (_, trial) =>
    results.simulations.map((simulation) => ({ ...simulation, id: `${simulation.id}-${trial}`, trial })),
  ).flat();
  const file = workload.fresh("repeated.json");
  writeFileSync(file, JSON.stringify({ ...results, info: { ...results.info, num_trials: trials }, simulations }));
  return file;
}

/** The usual way to grade: one private copy of the database for an episode, and one hash of its rows at the end. */
async function copyAndHashRate(workload: Workload): Promise<number> {
  const { dataset, image, episodes } = await loadRecorded(workload);
  const seconds = await cpuSecondsOf(async () => {
    for (const { task, episode } of episodes) {
      const copy = new Database(image);
      const world = new SqliteWorld(dataset.domain, copy);
      const { state } = await replay(world, world.start(task.setup), episode.messages);
      const rows = world.inspect(state as SqliteState, "the benchmark", () =>
        world.tables.map(({ name, primaryKey }) =>
          copy
            .prepare(`SELECT * FROM ${quote(name)} ORDER BY ${quoteAll(primaryKey)}`)
            .raw()
            .all(),
        ),
      );
      createHash("sha256").update(JSON.stringify(rows)).digest();
      copy.close();
    }
  });
  return episodes.length / seconds;
}

/** Like the baseline, this starts from episodes in memory and saves nothing. */
async function gradingRate(workload: Workload): Promise<number> {
  const { dataset, episodes } = await loadRecorded(workload);
  const preparedTasks = episodes.map(({ task, episode }) => ({ prepared: prepareTask(dataset, task), episode }));
  const trials = Array.from({ length: EPISODES / TASKS }, () =>
    preparedTasks.map(({ prepared, episode }) => ({ prepared, episode: structuredClone(episode) })),
  ).flat();
  const seconds = await cpuSecondsOf(async () => {
    for (const { prepared, episode } of trials) await grade(prepared, episode);
  });
  return trials.length / seconds;
}

export const regrading: Benchmark = async (workload) => {
  const results = repeatRecording(workload);
  const rate = async (source: string, saveTo: string) =>
    EPISODES / (await tausim("regrade", source, ...workload.dataFlags, "--save-to", saveTo, "--json")).cpuSeconds;
  const { fromResults, fromRun, alone, baseline } = await medians(3, async () => {
    const run = workload.fresh("regraded.sqlite");
    return {
      fromResults: await rate(results, run),
      fromRun: await rate(run, workload.fresh("regraded-again.sqlite")),
      alone: await gradingRate(workload),
      baseline: await copyAndHashRate(workload),
    };
  });
  return [
    { name: "Episodes a CPU second, from a results file", value: fromResults, unit: "/s" },
    { name: "Episodes a CPU second, from a run file", value: fromRun, unit: "/s" },
    { name: "Grading alone, with nothing read or saved", value: alone, unit: "/s" },
    { name: "Copying and hashing the database for each episode", value: baseline, unit: "/s" },
    { name: "Grading alone, against that", value: alone / baseline, unit: "times" },
    { name: "From a results file, against that", value: fromResults / baseline, unit: "times" },
  ];
};
