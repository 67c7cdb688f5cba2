import { plural, someOf } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import { solutionFault } from "../grade/solution.js";
import type { Settings } from "../settings/schema.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { POLICY_MARK } from "../sim/prompts.js";
import type { Warn } from "./plan.js";

export function warnOfMissingJudge({ models }: Settings, { tasks }: Dataset, warn: Warn): void {
  const judged = tasks.filter(({ questions, advisory }) => questions.length > 0 && !advisory.includes("question"));
  if (judged.length === 0 || models.judge) return;
  warn(
    `No judge is named, and ${plural(judged.length, "task needs", "tasks need")} one. An episode that passes every other check ` +
      "will be ungraded. Add --judge-llm MODEL, now or to a later resume or regrade.",
  );
}

export function warnOfMissingPolicy({ agentPrompt }: Settings, { policy }: Dataset, warn: Warn): void {
  if (policy && agentPrompt && !agentPrompt.text.includes(POLICY_MARK))
    warn(`The agent's prompt has no ${POLICY_MARK}, so the agent is not shown the domain's policy.`);
}

/** Otherwise an agent would be graded against a wrong state in silence. */
export async function warnOfBrokenSolutions(tasks: readonly PreparedTask[], warn: Warn, signal?: AbortSignal) {
  const faults = new Map<string, string>();
  for (const prepared of tasks) {
    const fault = !signal?.aborted && (await solutionFault(prepared));
    if (fault) faults.set(prepared.task.id, fault);
  }
  const [first] = faults;
  if (signal?.aborted) return;
  if (!first) return tasks[0]?.dataset.mayVary ? warnOfUnstableSolutions(tasks, warn, signal) : undefined;
  warn(
    `The solution fails in ${plural(faults.size, "task")} (${someOf([...faults.keys()])}), so a right agent ` +
      `may fail too. Such failures are put down to the task, and \`tausim audit\` lists the faults. In ${first.join(", ")}`,
  );
}

/** Otherwise every agent would fail on a backend's random ids in silence. */
async function warnOfUnstableSolutions(tasks: readonly PreparedTask[], warn: Warn, signal?: AbortSignal) {
  const { unstablePathsOf } = await import("../grade/unstable.js");
  for (const prepared of tasks) {
    const paths = signal?.aborted ? [] : (await unstablePathsOf(prepared)).map(({ path }) => path);
    if (paths.length === 0) continue;
    return warn(
      `Two plays of the solution of ${prepared.task.id} differ at ${someOf([...new Set(paths)])}, so a right agent ` +
        "will fail too. `tausim audit` prints the lines that make grading ignore such paths.",
    );
  }
}

/** One file may serve several domains and splits, so only a file that touches no task at all is worth a word. */
export function warnOfUnusedBudgets({ budgets }: Settings, preparedTasks: readonly PreparedTask[], warn: Warn): void {
  const inUse = [...new Set(preparedTasks.map(({ budget }) => budget.name))];
  if (budgets && !budgets.classes.some(({ name }) => inUse.includes(name)))
    warn(`The budget file changes nothing, because it has none of these tasks' classes: ${inUse.join(", ")}.`);
}
