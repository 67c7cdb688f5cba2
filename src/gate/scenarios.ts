import { InputError } from "../base/errors.js";
import type { Options } from "../settings/options.js";
import { settingsFrom } from "../settings/resolve.js";

export const GATE_SPLIT = "gate";

/** What gating and exploring share: the gate split unless tasks are picked otherwise, and conduct that counts. */
export function asScenarios(options: Options): Options {
  const { tasks, taskIds, taskSplitName = taskIds ? undefined : GATE_SPLIT } = options;
  return {
    ...options,
    tasks: typeof tasks === "object" ? tasks.map((task) => ({ splits: [GATE_SPLIT], ...task })) : tasks,
    taskSplitName,
    user: options.user ?? (options.models?.user ? "llm" : "script"),
    strict: true,
  };
}

export async function refuseUnfairAgent(options: Options): Promise<void> {
  const { agent, mode } = await settingsFrom(options);
  if (agent !== "oracle" && mode === "dialogue") return;
  const problem = "scenarios need an agent that talks to the customer, without the answer key";
  throw new InputError({ problem, fix: "Use `tausim run` for the oracle, and for solo and plan modes." });
}
