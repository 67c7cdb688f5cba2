import { draftOf } from "../base/draft.js";
import { refuseExisting } from "../base/refusals.js";
import type { Task } from "../env/task.js";
import type { RunHeader } from "./header.js";
import { explained, moveIntoPlace, RunFile } from "./run-file.js";

/** Part of an import would pass for a smaller run, so the file gets its name only once `fill` has finished. */
export async function writeWholeRun<T>(
  path: string,
  header: RunHeader,
  tasks: readonly Task[],
  fill: (draft: RunFile) => Promise<T>,
): Promise<T> {
  const draft = explained(path, () => draftOf(path));
  try {
    const file = RunFile.create(draft.path, header, tasks);
    const result = await file.fillAtOnce(() => fill(file)).finally(() => file.close());
    refuseExisting(path);
    moveIntoPlace(draft.path, path);
    return result;
  } finally {
    draft.discard();
  }
}
