import type { Protocol } from "../../env/dataset.js";
import type { Task } from "../../env/task.js";
import { originalOf } from "../task-text.js";

const OURS = "tausim:";

/**
 * τ²-bench picks its database by this name alone, and on the wrong one a solution changes nothing, so everything
 * passes. A run whose starting rows it cannot rebuild gets a name that it does not know, and it stops instead.
 */
export function exportedDomainName(
  name: string,
  protocol: Protocol | null | undefined,
  tasks: readonly Task[],
): string {
  const editsRows = (task: Task) => !originalOf(task) && task.setup.some((step) => "table" in step);
  return protocol === "tau2" && !tasks.some(editsRows) ? name : OURS + name;
}

export const importedDomainName = (name: string): string => (name.startsWith(OURS) ? name.slice(OURS.length) : name);
