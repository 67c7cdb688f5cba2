import { InputError } from "../../base/errors.js";
import type { RunOptions } from "../../run/options.js";
import type { ResumeOptions } from "../../run/resume.js";
import { type Flags, grouped } from "../command.js";
import { modelFlags, modelsFrom } from "./models.js";

export const runFileArgument = { run: { type: "string", demandOption: true, describe: "A run file" } } as const;

export const episodeArgument = {
  episode: { type: "string", demandOption: true, describe: "An episode's id, or a task's id for its first trial" },
} as const;

const tau2DataFlag = {
  "tau2-data": {
    type: "string",
    describe: "A checkout of τ²-bench, or its data folder, to use instead of the bundled data",
  },
} as const;

/** For commands that read a file whose domain and data are known, but may be somewhere else by now. */
export const runDataFlags = {
  "tau2-data": { type: "string", describe: "A checkout of τ²-bench, or its data folder. A run file remembers its own" },
  domain: { type: "string", describe: "The domain's code, if it is not bundled and not where the file says" },
} as const;

export const saveToFlag = {
  "save-to": { type: "string", describe: "The run file to make. The default is a new one under results/" },
} as const;

export const redisFlag = {
  redis: {
    type: "string",
    conflicts: "preflight",
    describe: "Let `tausim worker` processes play, through this Redis URL",
  },
} as const;

export const taskFlags = grouped("Tasks:", {
  domain: {
    type: "string",
    alias: "d",
    demandOption: true,
    describe: "airline, retail, telecom, a folder, a file or a package",
  },
  ...tau2DataFlag,
  tasks: { type: "string", describe: "A task file to use instead of the dataset's tasks" },
  "task-split-name": { type: "string", describe: "The split. The default is base" },
  "task-ids": { type: "string", array: true, describe: "Only these tasks" },
  "num-tasks": { type: "number", describe: "Only the first N tasks" },
});

export const GRADING_MODELS = {
  judge: "The model that answers a task's questions.",
  stop: "A model that labels why each conversation ended.",
};

/** What `resume` may change as well. */
export const resumableFlags = {
  ...modelFlags({
    agent: "The agent's model, as provider/model or the name its server knows.",
    user: "The model that plays the customer.",
    ...GRADING_MODELS,
  }),
  ...grouped("Models:", {
    cache: { type: "string", describe: "A folder in which model replies are recorded and replayed" },
    "replay-only": { type: "boolean", describe: "Make no request: a reply that is not in --cache is an error" },
    preflight: { type: "boolean", describe: "Check first that the agent's model can call a tool" },
  }),
  ...grouped("Limits:", {
    budgets: { type: "string", describe: "A budget file, such as `tausim budgets` writes" },
    "max-steps": { type: "number", describe: "Steps in an episode" },
    "max-errors": { type: "number", describe: "Failed tool calls in an episode, added up, not in a row" },
    "max-seconds": { type: "number", alias: "timeout", describe: "Wall-clock time of an episode" },
    "agent-timeout": { type: "number", describe: "Seconds for one reply of your own agent. The default is 300" },
    "max-cost": { type: "number", describe: "US dollars for an episode" },
    "max-tokens": { type: "number", describe: "Tokens in an episode" },
    "max-calls": { type: "number", describe: "Calls of any one tool in an episode" },
    "max-run-cost": { type: "number", describe: "US dollars for the whole run" },
    "max-concurrency": { type: "number", describe: "Episodes at once. The default is 8" },
  }),
} as const;

export const seatFlags = grouped("Seats:", {
  agent: {
    type: "string",
    describe:
      'Your own, as a module, "cmd:COMMAND" or a URL; or reference, oracle, idle, transfer, human, llm, solo or plan',
  },
  "agent-memory": { type: "boolean", describe: "Your agent keeps its own memory, so it is sent only what is new" },
  "agent-mcp": { type: "boolean", describe: "Your agent calls its tools itself, at an MCP endpoint for each episode" },
  user: { type: "string", describe: "script, llm or human" },
  mode: {
    type: "string",
    choices: ["dialogue", "solo", "plan"],
    describe: "solo has no user; plan shows the agent the solution",
  },
  plant: {
    type: "string",
    choices: ["identity", "privacy", "confirmation", "stale-account", "loop"],
    describe: "A fault for the reference agent",
  },
  behaviours: {
    type: "string",
    array: true,
    describe: "Habits for a model customer: hedges, changes-subject, switches-account, fishes, changes-mind, terse",
  },
  "opening-lines": { type: "number", describe: "Let the script say its first N lines before --user-llm takes over" },
  "stop-controller": { type: "string", describe: "A module that decides when a conversation ends" },
});

export const runFlags = {
  ...taskFlags,
  "num-trials": { type: "number", group: "Tasks:", describe: "Trials of each task. The default is 1" },
  ...seatFlags,
  ...resumableFlags,
  strict: { type: "boolean", describe: "On τ²-bench's tasks, let conduct, loops and the corrected rules decide too" },
  seed: { type: "number", describe: "Seeds the choice of behaviours. The default is 300" },
  ...saveToFlag,
} as const;

export function selectionFrom(flags: Flags<typeof taskFlags>) {
  return {
    domain: flags.domain,
    tau2Data: flags["tau2-data"],
    tasks: flags.tasks,
    taskSplitName: flags["task-split-name"],
    taskIds: flags["task-ids"],
    numTasks: flags["num-tasks"],
  };
}

export function changesFrom(flags: Partial<Flags<typeof resumableFlags>>) {
  if (flags["replay-only"] && !flags.cache)
    throw new InputError({ problem: "--replay-only has nothing to replay", fix: "Add --cache DIR." });
  return {
    models: modelsFrom(flags, ["agent", "user", "judge", "stop"]),
    cache: flags.cache === undefined ? undefined : { dir: flags.cache, replayOnly: flags["replay-only"] },
    budgets: flags.budgets,
    limits: {
      maxSteps: flags["max-steps"],
      maxErrors: flags["max-errors"],
      maxSeconds: flags["max-seconds"],
      maxCost: flags["max-cost"],
      maxTokens: flags["max-tokens"],
      maxCalls: flags["max-calls"] === undefined ? undefined : { "*": flags["max-calls"] },
    },
    agentTimeout: flags["agent-timeout"],
    maxRunCost: flags["max-run-cost"],
    maxConcurrency: flags["max-concurrency"],
  } satisfies ResumeOptions;
}

export function seatsFrom(flags: Flags<typeof seatFlags>) {
  return {
    agent: flags.agent,
    agentMemory: flags["agent-memory"],
    agentMcp: flags["agent-mcp"],
    user: flags.user,
    mode: flags.mode,
    plant: flags.plant,
    behaviours: flags.behaviours?.flatMap((names) => names.split(",")) as RunOptions["behaviours"],
    openingLines: flags["opening-lines"],
    stopController: flags["stop-controller"],
  };
}

export function runOptionsFrom(flags: Flags<typeof runFlags>): RunOptions & { saveTo?: string } {
  return {
    ...selectionFrom(flags),
    ...seatsFrom(flags),
    ...changesFrom(flags),
    numTrials: flags["num-trials"],
    strict: flags.strict,
    seed: flags.seed,
    saveTo: flags["save-to"],
  };
}
