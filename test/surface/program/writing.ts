// Only compiled: every field that a user of the first release may write.
import {
  type Domain,
  defineTool,
  type EnvironmentOptions,
  type EpisodeAction,
  InputError,
  type Json,
  type Message,
  type Participant,
  type PlantedFault,
  type Reply,
  type ResumeOptions,
  type RunControls,
  type RunOptions,
  type ScriptInput,
  type StopController,
  type TaskInput,
  type Tau2Mapping,
  type Tool,
  type ToolCall,
  type ToolSpec,
  type View,
} from "tausim";
import { z } from "zod";
import { domain, lockers, openLocker, schema } from "./lockers.js";

const json: Json = { list: [1, "two", true, null, {}] };
const usage = { calls: 1, inputTokens: 1, outputTokens: 1, cost: null };
const call: ToolCall = { id: "c", name: "n", arguments: { json }, malformed: "{" };
const spec: ToolSpec = { name: "n", description: "d", parameters: { type: "object" } };
const messages: Message[] = [
  { role: "user", content: "Hello." },
  { role: "agent", content: null, toolCalls: [call], memo: json, notes: ["n"], usage },
  { role: "tool", caller: "agent", callId: "c", name: "n", content: "ok", error: false, blocked: true },
];
const view: View = { episodeId: "e", instructions: "i", messages, tools: [spec], signal: AbortSignal.abort() };
const replies: Reply[] = [
  "Hello.",
  { content: null, toolCalls: [{ name: "n" }, { id: "c", name: "n", arguments: "{}" }, call] },
  { content: "Hello.", memo: json, notes: ["n"] },
  { usage: { ...usage, cost: 1, cachedTokens: 1, cacheWriteTokens: 1, reasoningTokens: 1 } },
];
const participant: Participant = { respond: async () => "Hello.", keepsMemory: true, async end(_id: string) {} };

const stopController: StopController = async ({ episodeId, taskId, messages, proposed, signal }) => {
  if (signal.aborted || messages.length === 0) return undefined;
  if (proposed?.reason === "goal_met" && proposed.claim?.by === "user") return "continue";
  return { reason: "own", detail: proposed?.detail ?? episodeId.concat(taskId), fails: true, usage, defers: false };
};

const findOwner = defineTool({
  name: "find_owner",
  description: "d",
  effect: "read",
  input: z.strictObject({ name: z.string() }),
  run: ({ name }) => ({ id: name.toLowerCase() }),
  verifies: (_, owner) => owner.id,
  concerns: ({ name }, owner, { now }) => name.concat(owner.id, now),
});
const effects: Tool["effect"][] = ["read", "write", "none", "handoff"];
const faults: PlantedFault[] = ["identity", "privacy", "confirmation", "stale-account", "loop"];

const script: ScriptInput = {
  lines: [
    "Hello.",
    { say: "s", on: "turn", facts: { email: "e" }, calls: [{ tool: "t" }] },
    ...(["done", "confirmation", "refusal"] as const).map((on) => ({ say: "s", on })),
  ],
  facts: { email: "e", zip: { answer: "a", askedAs: ["postcode"] } },
  declines: ["d"],
};

const task: TaskInput = {
  id: "t",
  description: "d",
  family: "f",
  class: "c",
  splits: ["base"],
  persona: "p",
  scenario: "s",
  ticket: "t",
  script,
  setup: [
    { call: "c", arguments: {} },
    { table: "t", put: { id: 1 } },
    { table: "t", delete: { id: 1 } },
  ],
  history: [
    { role: "agent", content: null, toolCalls: [{ id: "c", name: "n", arguments: {} }] },
    { role: "tool", caller: "agent", callId: "c", name: "n", content: "ok", error: false },
  ],
  singleReply: true,
  userTools: ["t"],
  actions: [{ tool: "t", arguments: {} }],
  alternatives: [[{ tool: "t" }]],
  outputs: (["number", "money", "date", "id", "text", "substring"] as const).map((type) => ({
    type,
    value: 1,
    alternatives: ["one"],
  })),
  assertions: [{ name: "n", arguments: {}, expected: false }],
  requiredCalls: [{ tool: "t", arguments: {}, compare: ["id"] }],
  forbiddenCalls: [{ tool: "t" }],
  questions: [{ question: "q", answer: "no", facts: "f" }],
  advisory: ["state", "output", "assertion", "required_call", "forbidden_call", "question", "conduct", "ending"],
  requiredRates: { state: 0.5 },
  branches: [{ id: "b", script, branches: [{ id: "c" }] }],
  metadata: { json },
};

const tau2: Tau2Mapping<typeof schema> = {
  variants: ["v"],
  stores: { agent: "db.json", user: "user.toml" },
  rows: ({ agent, user }) => ({ lockers: [{ owner: String(agent.owner ?? user.owner), open: false }] }),
  policy: (read, { name, solo }) => read(solo ? name : "policy.md"),
};

const limits = { maxSteps: 1, maxSeconds: 1, maxCost: 1, maxTokens: 1, maxErrors: 1, maxCalls: { "*": 1 } };
const everyField: Domain<typeof schema> = {
  name: "n",
  schema,
  tools: [openLocker, findOwner, { ...findOwner, owner: "user" }],
  policy: { file: "policy.md" },
  soloPolicy: "p",
  now: "2025-01-01T00:00:00",
  seed: (db) => void db.insert(lockers).values({ owner: "o", open: false }).run(),
  tasks: [task, "tasks.yaml"],
  budgets: {
    classes: [
      { ...limits, name: "n", reason: "r", allowedTools: ["t"], reasons: { maxSteps: "r" }, passing: 1, warnings: [] },
    ],
  },
  setups: domain.setups,
  assertions: domain.assertions,
  sync: ({ db }) => void db.delete(lockers).run(),
  invariants: { some: ({ db }) => db.select().from(lockers).all().length > 0 },
  unordered: [lockers.id],
  generatedIds: [lockers.id],
  uncompared: [lockers, lockers.openedAt],
  conduct: {
    identifies: (said, { now }) => said.concat(now),
    verification: (customer, { now }) => ({ tool: "find_owner", arguments: { customer, now } }),
    rules: [
      {
        name: "n",
        check: ({ calls }) =>
          calls.map((made) => ({ message: made.message, detail: `${made.tool} ${made.arguments.id} ${made.result}` })),
      },
    ],
  },
  prompts: {
    greeting: "g",
    agent: ({ policy }) => policy,
    user: ({ scenario, hasTools }) => (hasTools ? scenario : ""),
  },
  followRequest: (request, made) => (made[0]?.result.length ? undefined : { tool: request, arguments: {} }),
  referenceAgent: ({ plant }) => ({ respond: () => plant ?? "" }),
  generate: async () => ({ seed: {}, tasks: [task] }),
  tau2,
};
const domains: Domain<typeof schema>[] = [
  everyField,
  { name: "n", schema, tools: [], policy: "p", tasks: "tasks.yaml" },
  { ...everyField, seed: "seed", budgets: "budgets.json" },
  { ...everyField, seed: { lockers: "lockers.csv" } },
];

const runOptions: RunOptions = {
  domain,
  tau2Data: "d",
  tasks: [task],
  taskSplitName: "s",
  taskIds: ["t"],
  numTasks: 1,
  numTrials: 1,
  seed: 1,
  maxConcurrency: 1,
  agent: participant,
  agentMemory: true,
  agentMcp: true,
  agentTimeout: 1,
  user: participant,
  mode: "dialogue",
  plant: "loop",
  openingLines: 1,
  behaviours: ["hedges", "changes-subject", "switches-account", "fishes", "changes-mind", "terse"],
  models: {
    agent: {
      model: "m",
      baseUrl: "u",
      args: { json },
      apiKeyEnv: "K",
      api: "chat",
      requestsPerMinute: 1,
      price: { input: 1, output: 1, cachedInput: 1 },
      strictTools: true,
      echoReasoning: true,
      timeoutSeconds: 1,
    },
    user: { model: "m", api: "responses", price: { input: 1, output: 1 } },
    judge: { model: "m" },
    stop: { model: "m" },
  },
  strict: true,
  limits,
  budgets: { classes: [{ name: "n", reason: "r" }] },
  maxRunCost: 1,
  stopController,
  cache: { dir: "d", replayOnly: true },
};
const byName: RunOptions[] = [
  { domain: "retail" },
  { domain: "d", tasks: "t", agent: "a", user: "u", stopController: "s", budgets: "b", cache: { dir: "d" } },
  { domain: "d", mode: "solo" },
  { domain: "d", mode: "plan" },
];

const resumeOptions: ResumeOptions[] = [
  {},
  { domain, agent: participant, user: participant, stopController, limits, budgets: runOptions.budgets },
  { domain: "d", agent: "a", tau2Data: "d", maxConcurrency: 1, maxRunCost: 1, agentTimeout: 1, cache: { dir: "d" } },
  { models: runOptions.models },
  { models: { agent: { baseUrl: "u" } } },
];

const controls: RunControls = {
  signal: view.signal,
  preflight: true,
  onWarning: (message) => void message.trim(),
  onProgress: ({ planned, done, passed }) => void (planned - done - passed),
};

const environmentOptions: EnvironmentOptions[] = [
  runOptions,
  { domain: "d", seat: "agent", saveTo: "run.sqlite" },
  { domain, seat: "user", saveTo: false, taskSplitName: "train", limits, models: { agent: { model: "m" } } },
];
const actions: EpisodeAction[] = [
  "Hello.",
  { role: "assistant", content: [{ type: "text", text: "Hello." }], tool_calls: null },
  { content: null, tool_calls: [{ id: "c", type: "function", function: { name: "n", arguments: "{}" } }] },
];
const errors: Error[] = [
  new InputError({ file: "f", line: 1, field: "f", problem: "p", fix: "f" }),
  new InputError([{ problem: "p" }]),
];

export const written = [
  replies,
  effects,
  faults,
  domains,
  byName,
  resumeOptions,
  controls,
  environmentOptions,
  actions,
  errors,
];
