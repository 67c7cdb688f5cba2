import { z } from "zod";
import { jsonObject } from "../env/action.js";

const optionalText = z.string().nullish();
const texts = z.array(z.string()).nullish();

const functionCall = z.object({ func_name: z.string(), arguments: jsonObject });

const instructions = z.object({
  domain: z.string(),
  reason_for_call: z.string(),
  known_info: optionalText,
  unknown_info: optionalText,
  task_instructions: z.string(),
});

const REWARD_TYPES = ["DB", "ENV_ASSERTION", "ACTION", "COMMUNICATE", "NL_ASSERTION"] as const;
export type RewardType = (typeof REWARD_TYPES)[number];

/** The fields of a τ²-bench task that have an effect. The rest travel along in the original. */
export const tau2TaskSchema = z.object({
  id: z.string().min(1),
  description: z.object({ purpose: optionalText, relevant_policies: optionalText, notes: optionalText }).nullish(),
  user_scenario: z.object({ persona: optionalText, instructions: z.union([z.string(), instructions]) }),
  ticket: optionalText,
  initial_state: z
    .object({
      initialization_data: z.object({ agent_data: jsonObject.nullish(), user_data: jsonObject.nullish() }).nullish(),
      initialization_actions: z.array(functionCall).nullish(),
      message_history: z.array(z.unknown()).nullish(),
    })
    .nullish(),
  evaluation_criteria: z
    .object({
      actions: z.array(z.object({ name: z.string(), arguments: jsonObject, compare_args: texts })).nullish(),
      env_assertions: z.array(functionCall.extend({ assert_value: z.boolean().default(true) })).nullish(),
      communicate_info: texts,
      nl_assertions: texts,
      reward_basis: z.array(z.enum(REWARD_TYPES)).default(["DB", "COMMUNICATE"]),
    })
    .nullish(),
  user_tools: texts,
});

export type Tau2Task = z.output<typeof tau2TaskSchema>;
