// What goes into an environment and what comes out, in process and over HTTP. The descriptions reach /openapi.json.

import { z } from "zod";
import type { JsonObject } from "../base/json.js";
import { jsonObject } from "../env/action.js";
import { CHECK_KINDS } from "../env/task.js";
import { STATUSES } from "../grade/verdict.js";
import { STOP_REASONS } from "../sim/episode.js";

export const REWARDS = ["verdict", "progress"] as const;
export type Reward = (typeof REWARDS)[number];

/** Each of these chooses a task. */
export const CHOICES = ["taskIndex", "taskId", "seed"] as const;

export const taskChoiceSchema = z.strictObject({
  taskIndex: z.int().nonnegative().optional().describe("A task's position among those served, from 0."),
  taskId: z.string().min(1).optional().describe("A task's id, as `tausim list tasks` shows it."),
  seed: z.int().optional().describe("Draws a task. The same seed draws the same one."),
  fresh: z
    .boolean()
    .optional()
    .describe(
      "Takes the task from an endless stream of generated ones, which keeps clear of the test split. `seed` or " +
        "`taskIndex` is then a position in it, from 0. Neighbours share a database, so count up.",
    ),
  difficulty: z
    .int()
    .min(1)
    .max(5)
    .optional()
    .describe("The level of a fresh task of a hard dataset. Each has its own stream."),
});

/** One of `taskIndex`, `taskId` and `seed`, or none for any task. */
export type TaskChoice = z.input<typeof taskChoiceSchema>;

const requestedCallSchema = z.object({
  id: z.string().nullish(),
  type: z.literal("function").optional(),
  function: z.object({
    name: z.string(),
    arguments: z
      .union([z.string(), jsonObject])
      .optional()
      .describe("An object or its JSON text. Wrong arguments use the turn, and come back as a tool error."),
  }),
});

// Other fields pass, so that a provider's message can be sent as it came.
const assistantMessageSchema = z
  .object({
    role: z.literal("assistant").optional(),
    content: z.union([z.string(), z.array(z.object({ type: z.literal("text"), text: z.string() }))]).nullish(),
    tool_calls: z.array(requestedCallSchema).nullish(),
  })
  .refine(
    ({ content, tool_calls }) => content !== undefined || tool_calls !== undefined,
    "expected a message with `content` or `tool_calls`",
  )
  .meta({ anyOf: [{ required: ["content"] }, { required: ["tool_calls"] }] });

export const actionSchema = z
  .union([z.string(), assistantMessageSchema])
  .describe(
    "Text, or an OpenAI assistant message. Text goes to the other party, who answers. Tool calls are run, and it " +
      "is your turn again. In solo mode every action is a tool call, and the tool `done` ends the episode. An empty " +
      "action, or text in solo mode, ends the episode with the stop reason `error`.",
  );

/** Text for the other party, or an OpenAI assistant message. Wide enough for the message type of OpenAI's SDK. */
export type EpisodeAction =
  | string
  | {
      role?: "assistant";
      content?: string | readonly { type: "text"; text: string }[] | null;
      tool_calls?: readonly RequestedCall[] | null;
    };

interface RequestedCall {
  id?: string | null;
  type?: string;
  function?: { name: string; arguments?: string | JsonObject };
}

const toolCallSchema = z.object({
  id: z.string(),
  type: z.literal("function"),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

const messageSchema = z.discriminatedUnion("role", [
  z.object({ role: z.literal("system"), content: z.string() }),
  z.object({ role: z.literal("user"), content: z.string() }),
  z.object({
    role: z.literal("assistant"),
    content: z.string().nullable(),
    tool_calls: z.array(toolCallSchema).optional(),
  }),
  z.object({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
]);

const toolSchema = z.object({
  type: z.literal("function"),
  function: z.object({ name: z.string(), description: z.string(), parameters: jsonObject }),
});

export const observationSchema = z
  .object({ messages: z.array(messageSchema), tools: z.array(toolSchema) })
  .describe(
    "The whole conversation so far, ready for a Chat Completions request. In either seat, you are `assistant`.",
  );

export const episodeStateSchema = z.object({
  id: z.string().describe("Names the episode here and in the run file."),
  domain: z.string(),
  taskIndex: z
    .int()
    .describe("Starts the same task again when given to a reset, with the same `fresh` and `difficulty`."),
  step: z.int().describe("How many actions have been taken."),
  observation: observationSchema,
  reward: z
    .number()
    .nullable()
    .describe(
      "0 while the episode is live. Then 1 if it passed, 0 if it failed or paused, and null if it has no verdict. " +
        "With --reward progress, one that failed or paused gets its progress, which is below 1.",
    ),
  terminated: z.boolean().describe("The episode ended, and not at a cap."),
  truncated: z.boolean().describe("A cap ended the episode."),
  status: z.enum(["live", ...STATUSES]),
  stopReason: z
    .string()
    .nullable()
    .describe(`Null while the episode is live. Then one of ${STOP_REASONS.join(", ")}, or a stop controller's own.`),
  failedChecks: z.array(z.enum(CHECK_KINDS)).describe("The kinds of check that failed."),
  detail: z
    .string()
    .nullable()
    .describe("Which cap was reached, whose error ended the episode, or why the reward is null."),
});

/** All that the caller may know of an episode. */
export type EpisodeState = z.output<typeof episodeStateSchema>;

export const episodeUpdateSchema = episodeStateSchema.omit({ observation: true }).extend({
  added: z
    .object({
      from: z.int().describe("Keep this many of the messages that you have, and append `messages` to them."),
      messages: z.array(messageSchema),
      tools: z.array(toolSchema).optional().describe("Replaces the tools. It is left out while they stay the same."),
    })
    .describe(
      "What a step added to the observation, your own message first. A reset, a fork and a change of tools give all of it.",
    ),
});

/** The state, for a caller that still has the observation which its action answered. It is only for sending. */
export type EpisodeUpdate = Omit<EpisodeState, "observation"> & {
  added: { from: number; messages: object[]; tools?: object[] };
};
