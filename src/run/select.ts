import { InputError } from "../base/errors.js";
import { suggest } from "../base/suggest.js";
import type { Task } from "../env/task.js";
import type { Settings } from "../settings/schema.js";
import { MODES } from "../sim/modes.js";

type Selection = Pick<Settings, "taskSplitName" | "taskIds" | "numTasks"> & Partial<Pick<Settings, "mode">>;

const DEFAULT_SPLIT = "base";

function inSplit(tasks: readonly Task[], { taskSplitName, taskIds }: Selection): readonly Task[] {
  const members = tasks.filter(({ splits }) => splits.includes(taskSplitName ?? DEFAULT_SPLIT));
  if (taskSplitName === undefined) return taskIds || members.length === 0 ? tasks : members;
  if (members.length > 0) return members;
  const known = [...new Set(tasks.flatMap(({ splits }) => splits))];
  throw new InputError({
    field: "taskSplitName",
    problem: `unknown split "${taskSplitName}"`,
    fix: `${suggest(taskSplitName, known)} A task joins a split by naming it in its \`splits\`.`,
  });
}

function withIds(pool: readonly Task[], { taskIds, taskSplitName }: Selection): readonly Task[] {
  if (!taskIds) return pool;
  const known = new Set(pool.map(({ id }) => id));
  const wanted = new Set(taskIds.flatMap((id) => (known.has(id) ? [id] : id.split(",").filter(Boolean))));
  const where = taskSplitName === undefined ? "" : ` in the split ${taskSplitName}`;
  const problems = [...wanted]
    .filter((id) => !known.has(id))
    .map((id) => ({ field: "taskIds", problem: `unknown task "${id}"${where}`, fix: suggest(id, [...known]) }));
  if (problems.length > 0) throw new InputError(problems);
  return pool.filter(({ id }) => wanted.has(id));
}

/** The tasks that a selection names, in the dataset's order. A branch brings the tasks above it in its tree. */
export function selectTasks(tasks: readonly Task[], selection: Selection): Task[] {
  const { showsSolution } = MODES[selection.mode ?? "dialogue"];
  const playable = withIds(inSplit(tasks, selection), selection).filter(
    ({ actions }) => !showsSolution || actions.length > 0,
  );
  const chosen = new Set(playable.slice(0, selection.numTasks).map(({ id }) => id));
  if (chosen.size === 0) {
    const problem = showsSolution ? "none of the tasks has a solution to use as a plan" : "there are no tasks";
    throw new InputError({ problem, fix: "Choose other tasks; `tausim list tasks` shows them." });
  }
  for (const { id, parent } of tasks.toReversed()) if (parent !== undefined && chosen.has(id)) chosen.add(parent);
  return tasks.filter(({ id }) => chosen.has(id));
}
