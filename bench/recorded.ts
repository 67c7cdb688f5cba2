import type Database from "better-sqlite3";
import { SEED_STATE } from "../src/env/sqlite/world.js";
import { withRunFile } from "../src/store/run-file.js";
import { loadDataset } from "../test/support/dataset.js";
import type { Workload } from "./workload.js";

/** The workload in this process: its dataset, the bytes of its database, and its episodes. */
export async function loadRecorded({ tau2Data, recordedRun }: Workload) {
  const dataset = await loadDataset({ domain: "airline", tau2Data });
  const image = dataset.world.inspect(SEED_STATE, "the benchmark", ({ db }) =>
    (db as typeof db & { $client: Database.Database }).$client.serialize(),
  );
  const episodes = await withRunFile(recordedRun, "read", (file) => {
    const records = [...file.records()];
    return file
      .tasks()
      .flatMap((task) => records.filter(({ taskId }) => taskId === task.id).map((episode) => ({ task, episode })));
  });
  return { dataset, image, episodes };
}

export async function cpuSecondsOf(work: () => void | Promise<void>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}
