// Every setting of a run, once. The library's options, the flags and their help all follow from these four groups.

import { z } from "zod";
import { readObjectLike, setting } from "../base/setting.js";
import { jsonObject } from "../env/action.js";
import { budgetsSchema, capsSchema } from "../env/budget.js";
import { PLANTED_FAULTS } from "../env/domain.js";
import { modelSettingsSchema, withoutSecrets } from "../llm/settings.js";
import { BEHAVIOUR_NAMES } from "../sim/behaviours.js";
import { MODE_NAMES, MODES } from "../sim/modes.js";
import { agentBodySchema, mcpListenSchema, mcpUrlSchema } from "./own-agent.js";

const count = z.int().positive();
const name = z.string().min(1);
const caps = capsSchema.shape;
/** A run keeps the text of a prompt, so that it does not change when its file does. */
const prompt = z.strictObject({ text: name });

/** Stands in the settings for an object that a program passed, which no file can hold. */
export const IN_CODE = "custom";

/** What each role's model is for. */
export const ROLES = {
  agent: "The agent's model, as provider/model or the name its server knows.",
  user: "The model that plays the customer.",
  reader: "A model that reads the agent's messages for the scripted customer.",
  judge: "The model that answers a task's questions.",
  stop: "A model that labels why each conversation ended.",
};
export type ModelRole = keyof typeof ROLES;
export const MODEL_ROLES = Object.keys(ROLES) as ModelRole[];

/** Which tasks. `list` and `audit` take these too. */
export const TASK_SETTINGS = {
  domain: setting(name, "airline, retail, telecom, a folder, a file or a package", { alias: "d" }),
  dataset: setting(z.enum(["base", "hard"]).optional(), "Which of a bundled domain's datasets. The default is base"),
  tau2Data: setting(name.optional(), "A checkout of τ²-bench, or its data folder, to use instead of the bundled data", {
    isPath: true,
  }),
  tau2Python: setting(name.optional(), "A Python that has τ²-bench installed, to run its own environments and prompts"),
  retrievalConfig: setting(
    name.optional(),
    "With --tau2-python: how the agent searches a knowledge base, such as bm25",
  ),
  retrievalConfigKwargs: setting(jsonObject.optional(), "JSON options for that, such as top_k", {
    read: readObjectLike('{"top_k": 5}'),
  }),
  tasks: setting(name.optional(), "A task file to use instead of the dataset's tasks", { isPath: true }),
  taskSplitName: setting(name.optional(), "The split. The default is base"),
  taskIds: setting(z.array(name).min(1).optional(), "Only these tasks"),
  numTasks: setting(count.optional(), "Only the first N tasks"),
};

/** Who takes part. `fork` may change these. */
export const SEAT_SETTINGS = {
  /** An address is stored with its credentials hidden. */
  agent: setting(
    name,
    'Your own, as a module, "cmd:COMMAND", a URL or a2a:URL; or reference, oracle, idle, transfer, human, llm, solo or plan',
  ),
  /** Where a command agent runs. */
  agentFolder: name.optional(),
  agentMemory: setting(z.boolean().optional(), "Your agent keeps its own memory, so it is sent only what is new"),
  agentMcp: setting(z.boolean().optional(), "Your agent calls its tools itself, at an MCP endpoint for each episode"),
  agentPrompt: setting(
    prompt.optional(),
    "A file that replaces the agent's prompt. {policy} in it stands for the policy",
  ),
  agentPromptExtra: setting(prompt.optional(), "A file whose text is added to the end of the agent's prompt"),
  agentBody: setting(agentBodySchema.optional(), "JSON to add to each request to your agent's URL, such as a model", {
    read: readObjectLike('{"model": "bot"}'),
  }),
  user: setting(name, "script, llm or human"),
  mode: setting(z.enum(MODE_NAMES).default("dialogue"), "solo has no user; plan shows the agent the solution"),
  plant: setting(z.enum(PLANTED_FAULTS).optional(), "A fault for the reference agent"),
  behaviours: setting(
    z.array(z.enum(BEHAVIOUR_NAMES)).default([]),
    `Habits for a model customer: ${BEHAVIOUR_NAMES.join(", ")}`,
    {
      read: (names) => String(names).split(","),
    },
  ),
  /** A new run stores what applies to it. A run file that lacks it began without a guard. */
  userGuard: setting(
    z.boolean().optional(),
    "Check a model customer's replies, and ask again after a slip. On, except on τ²-bench's data; --no-user-guard turns it off",
  ),
  openingLines: setting(count.optional(), "Let the script say its first N lines before --user-llm takes over"),
  stopController: setting(name.optional(), "A module that decides when a conversation ends", { isPath: true }),
};

/** What `resume` and `fork` may change. */
export const CHANGEABLE_SETTINGS = {
  models: z.partialRecord(z.enum(MODEL_ROLES), modelSettingsSchema).default({}),
  cache: z
    .strictObject({
      dir: setting(name, "A folder in which model replies are recorded and replayed", {
        flag: "cache",
        heading: "Models:",
        isPath: true,
      }),
      replayOnly: setting(z.boolean().default(false), "Make no request: a reply that is not in --cache is an error", {
        heading: "Models:",
      }),
    })
    .optional(),
  budgets: setting(budgetsSchema.optional(), "A budget file, such as `tausim budgets` writes"),
  limits: z
    .strictObject({
      maxSteps: setting(caps.maxSteps, "Steps in an episode"),
      maxErrors: setting(caps.maxErrors, "Failed tool calls in an episode, added up, not in a row"),
      maxSeconds: setting(caps.maxSeconds, "Wall-clock time of an episode", { alias: "timeout" }),
      maxCost: setting(caps.maxCost, "US dollars for an episode"),
      maxTokens: setting(caps.maxTokens, "Tokens in an episode"),
      maxCalls: setting(caps.maxCalls, "Calls of any one tool in an episode", {
        type: "number",
        read: (most) => ({ "*": most }),
      }),
    } satisfies typeof caps)
    .default({}),
  agentTimeout: setting(
    z.number().positive().max(86_400).optional(),
    "Seconds for one reply of your own agent. The default is 300",
  ),
  /** Where `--agent-price` goes when the agent is the user's own. */
  agentPrice: modelSettingsSchema.shape.price.unwrap().optional(),
  agentMcpListen: setting(
    mcpListenSchema.optional(),
    "HOST:PORT on which an agent on another machine reaches its MCP endpoints, behind a token",
    { heading: "Seats:" },
  ),
  agentMcpUrl: setting(mcpUrlSchema.optional(), "That address as the agent must write it, such as a tunnel's URL", {
    heading: "Seats:",
  }),
  maxRunCost: setting(z.number().positive().optional(), "US dollars for the whole run"),
  maxConcurrency: setting(count.default(8), "Episodes at once"),
};

/** What holds for a run from its start. */
export const RUN_SETTINGS = {
  name: setting(name.optional(), "What reports and tables call the run"),
  numTrials: setting(count.default(1), "Trials of each task", { heading: "Tasks:" }),
  strict: setting(
    z.boolean().default(false),
    "On τ²-bench's tasks, let conduct, loops and the corrected rules decide too",
  ),
  giveDocuments: setting(
    z.boolean().optional(),
    "Hand the agent the documents that each task needs, so that it need not search",
  ),
  seed: setting(z.int().default(300), "Seeds the choice of behaviours"),
};

export const settingsSchema = z.strictObject({
  ...TASK_SETTINGS,
  ...SEAT_SETTINGS,
  ...CHANGEABLE_SETTINGS,
  ...RUN_SETTINGS,
});

export type Settings = z.output<typeof settingsSchema>;

/** The settings as a run file or a queue may hold them, and the places from which a secret was taken. */
export function storableSettings(settings: Settings): { settings: Settings; removed: string[] } {
  const models: Settings["models"] = {};
  const removed: string[] = [];
  for (const role of MODEL_ROLES) {
    const safe = settings.models[role] && withoutSecrets(settings.models[role]);
    if (!safe) continue;
    models[role] = safe.settings;
    removed.push(...safe.removed.map((place) => `${role} ${place}`));
  }
  return { settings: { ...settings, models }, removed };
}

export function showsAnswerKey({ agent, mode }: Settings): boolean {
  return agent === "oracle" || MODES[mode].showsSolution;
}
