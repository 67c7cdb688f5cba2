import { z } from "zod";
import { budgetsSchema, capsSchema } from "../env/budget.js";
import { PLANTED_FAULTS } from "../env/domain.js";
import { modelSettingsSchema, withoutSecrets } from "../llm/settings.js";
import { BEHAVIOUR_NAMES } from "../sim/behaviours.js";
import { MODES } from "../sim/stage.js";

const count = z.int().positive();
const name = z.string().min(1);

export const MODEL_ROLES = ["agent", "user", "judge", "stop"] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

/** Stands in the settings for an object that a program passed, which no file can hold. */
export const IN_CODE = "custom";

export const runSettingsSchema = z.strictObject({
  domain: name,
  tau2Data: name.optional(),
  /** A task file that replaces the dataset's tasks. */
  tasks: name.optional(),
  taskSplitName: name.optional(),
  taskIds: z.array(name).min(1).optional(),
  numTasks: count.optional(),
  numTrials: count.default(1),
  seed: z.int().default(300),
  maxConcurrency: count.default(8),
  /** A built-in agent's name, or the address of the user's own with its credentials hidden. */
  agent: name,
  /** Where a command agent runs. */
  agentFolder: name.optional(),
  /** The agent remembers its episodes itself. A remote one is then sent only what is new. */
  agentMemory: z.boolean().optional(),
  /** Serves the agent's tools at an MCP endpoint for each episode. */
  agentMcp: z.boolean().optional(),
  /** Seconds that the agent may take for one reply. */
  agentTimeout: z.number().positive().max(86_400).optional(),
  user: name,
  mode: z.enum(MODES).default("dialogue"),
  plant: z.enum(PLANTED_FAULTS).optional(),
  /** With a model as the user: how many lines the task's script says before the model takes over. */
  openingLines: count.optional(),
  behaviours: z.array(z.enum(BEHAVIOUR_NAMES)).default([]),
  models: z.partialRecord(z.enum(MODEL_ROLES), modelSettingsSchema).default({}),
  strict: z.boolean().default(false),
  limits: capsSchema.default({}),
  budgets: budgetsSchema.optional(),
  maxRunCost: z.number().positive().optional(),
  stopController: name.optional(),
  cache: z.strictObject({ dir: name, replayOnly: z.boolean().default(false) }).optional(),
});

export type RunSettings = z.output<typeof runSettingsSchema>;

/** The settings as a run file or a queue may hold them, and the places from which a secret was taken. */
export function storableSettings(settings: RunSettings): { settings: RunSettings; removed: string[] } {
  const models: RunSettings["models"] = {};
  const removed: string[] = [];
  for (const role of MODEL_ROLES) {
    const safe = settings.models[role] && withoutSecrets(settings.models[role]);
    if (!safe) continue;
    models[role] = safe.settings;
    removed.push(...safe.removed.map((place) => `${role} ${place}`));
  }
  return { settings: { ...settings, models }, removed };
}

export function showsAnswerKey({ agent, mode }: RunSettings): boolean {
  return agent === "oracle" || mode === "plan";
}
