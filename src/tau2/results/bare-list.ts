import { z } from "zod";
import { InputError } from "../../base/errors.js";
import type { Json, JsonObject } from "../../base/json.js";
import { someOf } from "../../base/text.js";
import { type Task, taskSchema } from "../../env/task.js";
import { parseWith } from "../../input/parse.js";
import { originalOf, originalText } from "../task-text.js";
import type { BareList, Tau2File } from "./file.js";

const outlineSchema = z.object({
  task_id: z.string().min(1),
  termination_reason: z.string(),
  messages: z.array(z.object({ role: z.string() })).nullish(),
});

type Outline = z.output<typeof outlineSchema>;

function infoOf(outlines: readonly Outline[], domain: string): JsonObject {
  const counts = new Map<string, number>();
  for (const { task_id } of outlines) counts.set(task_id, (counts.get(task_id) ?? 0) + 1);
  const isSolo =
    outlines.some(({ termination_reason }) => termination_reason === "agent_stop") &&
    !outlines.some(({ messages }) => messages?.some(({ role }) => role === "user"));
  return {
    num_trials: [...counts.values()].reduce((most, count) => Math.max(most, count)),
    agent_info: { implementation: isSolo ? "llm_agent_solo" : "unknown" },
    user_info: { implementation: isSolo ? "dummy_user" : "unknown" },
    environment_info: { domain_name: domain, policy: "" },
  };
}

/** What a list of simulations lacks of a results file: the `info` that it implies, and tasks. */
export function completeList({ file, simulations }: BareList, domain: string | undefined) {
  if (!domain) {
    const problem = "this is a bare list of simulations, which does not say what domain they were played in";
    throw new InputError({ file, problem, fix: "Add --domain NAME." });
  }
  const outlines = simulations.map(({ read, place }) => parseWith(outlineSchema, read(), place));
  const ids = new Set(outlines.map(({ task_id }) => task_id));
  const info = infoOf(outlines, domain);
  const withTasks = (tasks: Json[], taskTexts: Tau2File["taskTexts"] = []): Tau2File => ({
    kind: "tau2",
    file,
    content: { info, tasks },
    taskTexts,
    simulations,
  });
  return {
    /** Tasks that are nothing but their ids. */
    blanks: [...ids].map((id) => taskSchema.parse({ id })),
    blank: withTasks([...ids].map((id) => ({ id }))),
    on(known: readonly Task[]): Tau2File {
      const tasks = known.filter(({ id }) => ids.has(id));
      const missing = [...ids].filter((id) => !tasks.some((task) => task.id === id));
      if (missing.length > 0) {
        throw new InputError({
          file,
          problem: `its simulations name tasks that the data of ${domain} lacks: ${someOf(missing)}`,
          fix: "Check --domain, or leave out --tau2-data to keep the recorded verdicts.",
        });
      }
      return withTasks(
        tasks.map((task) => originalOf(task) ?? {}),
        tasks.map(originalText),
      );
    },
  };
}
