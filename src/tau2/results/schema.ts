import { z } from "zod";
import { jsonObject } from "../../env/action.js";
import { taskSchema } from "../../env/task.js";
import { MODE_NAMES } from "../../sim/modes.js";
import { TERMINATION_REASONS } from "./endings.js";

/** A limit is only noted here, so one that makes no sense is dropped. */
const limit = z.int().positive().optional().catch(undefined);

const seatSchema = z.object({ implementation: z.string(), llm: z.string().nullish(), llm_args: jsonObject.nullish() });

/** What our exports add to `info`, so that they can be graded again under the same rules. τ²-bench ignores it. */
const runNoteSchema = z.object({
  protocol: z.enum(["tau2", "tausim"]).nullable(),
  mode: z.enum(MODE_NAMES),
  strict: z.boolean(),
  seats: z.object({ agent: z.string().min(1), user: z.string().min(1) }),
  fingerprints: z.object({ dataset: z.string(), prompts: z.string() }),
});

const episodeNoteSchema = z.object({
  inherited: z.int().nonnegative(),
  label: z.object({ reason: z.string(), detail: z.string() }),
  confirmed: z.array(z.object({ rule: z.string(), message: z.int() })),
});

export type RunNote = z.output<typeof runNoteSchema>;
export type EpisodeNote = z.output<typeof episodeNoteSchema>;

export const headerSchema = z.object({
  info: z.object({
    num_trials: z.int().positive(),
    max_steps: limit,
    max_errors: limit,
    seed: z.int().nullish(),
    agent_info: seatSchema,
    user_info: seatSchema,
    environment_info: z.object({ domain_name: z.string().min(1), policy: z.string() }),
    retrieval_config: z.string().min(1).optional().catch(undefined),
    retrieval_config_kwargs: jsonObject.optional().catch(undefined),
    tausim: runNoteSchema.optional(),
  }),
  tasks: z.array(jsonObject),
});

/** The tasks of an export that was not run on τ²-bench's data. */
export const ownTasksSchema = z.array(
  z.object({ tausim: taskSchema.omit({ branches: true }).extend({ parent: z.string().optional() }) }),
);

/** Just what importing needs of a task. Converting it checks the rest. */
export const taskOutlinesSchema = z.array(
  z.object({
    id: z.string().min(1),
    initial_state: z.object({ message_history: z.array(z.unknown()).nullish() }).nullish(),
    evaluation_criteria: z.object({ nl_assertions: z.array(z.string()).nullish() }).nullish(),
  }),
);

export const simulationSchema = z.object({
  id: z.string(),
  task_id: z.string(),
  trial: z.int().nonnegative().nullish(),
  start_time: z.string(),
  duration: z.number(),
  termination_reason: z.enum(TERMINATION_REASONS),
  agent_cost: z.number().nullish(),
  user_cost: z.number().nullish(),
  reward_info: z
    .object({
      reward: z.number(),
      nl_assertions: z
        .array(z.object({ nl_assertion: z.string(), met: z.boolean(), justification: z.string() }))
        .nullish(),
    })
    .nullish(),
  messages: z.custom<unknown[]>(Array.isArray, "expected a list").nullish(),
  ticks: z.array(z.unknown()).nullish(),
  info: z.object({ tausim: episodeNoteSchema.optional() }).nullish(),
});
