import { rmSync } from "node:fs";
import { refuseExisting } from "../base/refusals.js";
import type { Task } from "../env/task.js";
import type { RunHeader } from "./header.js";
import { moveIntoPlace, RunFile } from "./run-file.js";

/** Part of an import would pass for a smaller run, so the file gets its name only once `fill` has finished. */
export async function writeWholeRun<T>(
  path: string,
  header: RunHeader,
  tasks: readonly Task[],
  fill: (draft: RunFile) => Promise<T>,
): Promise<T> {
  const draft = RunFile.create(`${path}.${process.pid}.part`, header, tasks);
  try {
    const result = await draft.fillAtOnce(() => fill(draft)).finally(() => draft.close());
    refuseExisting(path);
    moveIntoPlace(draft.path, path);
    return result;
  } finally {
    for (const suffix of ["", "-wal", "-shm"]) rmSync(draft.path + suffix, { force: true });
  }
}
