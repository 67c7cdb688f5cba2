import { z } from "zod";
import type { Json } from "../../base/json.js";
import { jsonObject } from "../../env/action.js";
import type { Message } from "../../env/message.js";
import { SEED_STATE } from "../../env/sqlite/world.js";
import { type Task, taskSchema } from "../../env/task.js";
import { withinDepth } from "../../input/nesting.js";
import { parseWith } from "../../input/parse.js";
import type { Stop } from "../../sim/episode.js";
import { RULES } from "../../sim/rules.js";
import { claimIn } from "../../sim/signals.js";
import { readTau1Messages } from "../messages.js";
import { stopFor } from "./endings.js";
import { episodeNamer, type ImportedEpisode, type ImportedResults, isPass, spentIn } from "./imported.js";

const entrySchema = z.object({
  task_id: z.int().nonnegative(),
  trial: z.int().nonnegative().default(0),
  reward: z.number(),
  traj: z.array(z.unknown()),
  info: z.object({
    task: z
      .object({
        instruction: z.string(),
        actions: z.array(z.object({ name: z.string().min(1), kwargs: jsonObject })),
        outputs: z.array(z.string()),
      })
      .optional(),
    user_cost: z.number().nullish(),
    reward_info: z.unknown().optional(),
    error: z.string().optional(),
  }),
});

type Entry = z.output<typeof entrySchema>;

const systemPrompt = z.object({ role: z.literal("system"), content: z.string() });

function taskOf({ task_id, info: { task } }: Entry): Task {
  return taskSchema.parse({
    id: String(task_id),
    scenario: task?.instruction,
    actions: task?.actions.map(({ name, kwargs }) => ({ tool: name, arguments: kwargs })),
    outputs: task?.outputs.filter(Boolean).map((value) => ({ type: "substring", value })),
  });
}

function stopOf({ info }: Entry, last: Message | undefined): Stop {
  // τ-bench scores a crash as 0, and its published figures count it.
  if (info.error !== undefined) return { ...stopFor("unexpected_error"), detail: `It crashed: ${info.error}` };
  if (!info.reward_info) return stopFor("max_steps");
  if (claimIn(last, RULES.tau2)) return { ...stopFor("user_stop"), claim: { by: "user", says: "goal_met" } };
  return { ...stopFor("agent_stop"), reason: "agent_cannot_help", detail: "The customer was handed to a person." };
}

/** Results of the original τ-bench. They name neither domain nor model, and their tasks are not τ²-bench's. */
export function importTau1(file: string, raws: readonly Json[]): ImportedResults {
  const entries = raws.map((raw, at) => parseWith(entrySchema, withinDepth(raw, file), { file, field: `[${at}]` }));
  const name = episodeNamer();
  const tasks = new Map<number, Task>();
  const episodes = entries.map((entry, at): ImportedEpisode => {
    if (!tasks.get(entry.task_id)?.scenario) tasks.set(entry.task_id, taskOf(entry));
    const taskId = String(entry.task_id);
    const messages = withinDepth(readTau1Messages(entry.traj, { file, field: `[${at}].traj` }), file);
    const spent = spentIn(messages, 0, { agent: null, user: entry.info.user_cost ?? null });
    const stop = stopOf(entry, messages.at(-1));
    return {
      episode: { ...name(taskId, entry.trial), taskId, messages, inherited: 0, state: SEED_STATE, spent, stop },
      startedAt: "",
      recorded: { passed: isPass(entry.reward) },
      reward: entry.reward,
      rulings: {},
    };
  });
  return {
    file,
    domain: "tau-bench",
    mode: "dialogue",
    agent: { implementation: "unknown" },
    user: { implementation: "unknown" },
    trials: new Set(episodes.map(({ episode }) => episode.trial)).size,
    // Its limit is 30 turns of the agent, each of which is two steps here.
    limits: { maxSteps: 60 },
    policy: systemPrompt.safeParse(entries.find(({ traj }) => traj.length > 0)?.traj[0]).data?.content ?? "",
    source: { replayable: false, tasks: [...tasks].sort(([a], [b]) => a - b).map(([, task]) => task) },
    count: episodes.length,
    episodes,
  };
}
