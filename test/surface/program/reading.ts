// Only compiled: what a user of the first release may read. Sets of words may grow, so they are read as strings.
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type * as tausim from "tausim";
import type { describeScenarios, ScenarioOptions } from "tausim/vitest";
import type { z } from "zod";

/** Compiles when a value of the first type can be read as the second. */
type Reads<Type extends Promised, Promised> = Type;

type All<Names extends string, Value> = Record<Names, Value>;
type Some<Names extends string, Value> = Partial<Record<Names, Value>>;
type Interval = readonly [number, number];
type Rate = { count: number; of: number; rate: number | null; interval: Interval };
type Usage = All<"calls" | "inputTokens" | "outputTokens", number> & { cost: number | null };
type Role = "agent" | "user" | "judge" | "stop";

type Summary = All<"run" | "domain" | "protocol" | "mode" | "agent" | "user", string> &
  All<"tasks" | "planned" | "graded" | "passed" | "failed" | "paused" | "ungraded" | "lost" | "pending", number> &
  All<"passedWithViolation" | "notUnderstood", number> &
  All<"passHatK" | "passAtK" | "stopReasons" | "pausedBy", Record<string, number>> &
  All<"failedChecks" | "findings" | "unsureFindings", Record<string, number>> & {
    answerKeyShown: boolean;
    intervals: All<"passHatK" | "passAtK", Record<string, Interval>>;
    passRateByStopReason: Record<string, Rate>;
    falseSatisfaction: Rate;
    usage: All<Role, Usage>;
  };

export function readSummary(summary: tausim.Summary) {
  const numbers: (number | undefined)[] = [summary.changed, summary.errorFlagMismatches, summary.bounds?.["1"]?.[0]];
  const replayed: boolean | undefined = summary.replayed;
  return [numbers, replayed, summary.interrupted?.trim()];
}

export function readOptions(options: tausim.RunOptions, changes: tausim.ResumeOptions, scenarios: ScenarioOptions) {
  const { models, limits, cache } = options;
  const texts: (string | undefined)[] = [
    typeof options.domain === "string" ? options.domain : options.domain.name,
    typeof options.tasks === "string" ? options.tasks : options.tasks?.[0]?.id,
    typeof options.budgets === "string" ? options.budgets : options.budgets?.classes[0]?.name,
    models?.agent?.model,
    models?.user?.baseUrl,
    models?.judge?.apiKeyEnv,
    models?.stop?.api,
    cache?.dir,
    changes.models?.agent?.baseUrl,
    scenarios.baseline,
    scenarios.saveTo,
  ];
  const numbers: (number | undefined)[] = [limits?.maxSteps, limits?.maxCalls?.["*"], models?.agent?.price?.input];
  return [texts, numbers, models?.agent?.args?.temperature];
}

export function readDomain(domain: tausim.Domain, context: tausim.Context, task: tausim.TaskInput) {
  const names: string[] = domain.tools.map(({ name }) => name);
  const wider: tausim.Domain = { ...domain, tools: [...domain.tools], policy: domain.policy };
  const agent: tausim.Participant | undefined = domain.referenceAgent?.({ plant: "loop" });
  const lines = task.script?.lines.map((line) => (typeof line === "string" ? line : line.say).trim());
  return [names, wider, agent, lines, task.actions?.map(({ tool }) => tool.trim()), domain.sync?.(context)];
}

export function readView({ messages, mcpUrl }: tausim.View) {
  const heard: (string | null | boolean | undefined)[] = messages.flatMap((message) =>
    message.role === "tool"
      ? [message.caller, message.callId, message.name, message.content.trim(), message.error, message.blocked]
      : [message.content, message.toolCalls?.[0]?.malformed, message.notes?.[0], JSON.stringify(message.memo)],
  );
  return [heard, mcpUrl?.trim()];
}

/** A tool's result comes at once, so that its author can call it in a test. */
export const runTool = (tool: tausim.Tool<z.ZodString, number>, context: tausim.Context): number =>
  tool.run("", context);

export const readRule = (rule: tausim.ConductRule): { message: number; detail: string }[] =>
  rule.check({ messages: [], calls: [] });

export async function readReply(participant: tausim.Participant, view: tausim.View) {
  const reply: tausim.Reply = await participant.respond(view);
  return typeof reply === "string" ? reply : [reply.content?.trim(), reply.toolCalls?.map(({ name }) => name.trim())];
}

type EpisodeState = All<"id" | "domain" | "status", string> &
  All<"taskIndex" | "step", number> &
  All<"terminated" | "truncated", boolean> &
  All<"stopReason" | "detail", string | null> & {
    reward: number | null;
    failedChecks: string[];
    observation: {
      messages: { role: "system" | "user" | "assistant" | "tool"; content: string | null }[];
      tools: { type: "function"; function: tausim.ToolSpec }[];
    };
  };

type Options = Some<"tau2Data" | "taskSplitName" | "mode" | "plant", string> &
  Some<"numTasks" | "numTrials" | "seed" | "maxConcurrency" | "agentTimeout" | "openingLines" | "maxRunCost", number> &
  Some<"agentMemory" | "agentMcp" | "strict", boolean> &
  Some<"taskIds" | "behaviours", string[]> &
  Some<"agent" | "user", string | tausim.Participant> & { stopController?: string | tausim.StopController };

export type Promises = [
  Reads<tausim.Summary, Summary>,
  Reads<tausim.RunOptions, Options>,
  Reads<tausim.EnvironmentOptions, { seat?: "agent" | "user"; saveTo?: string | false }>,
  Reads<tausim.ResumeOptions, Some<"maxConcurrency" | "maxRunCost" | "agentTimeout", number>>,
  Reads<tausim.RunControls, { signal?: AbortSignal; preflight?: boolean }>,
  Reads<ScenarioOptions, tausim.RunOptions>,
  Reads<tausim.EpisodeState, EpisodeState>,
  Reads<
    tausim.EnvironmentEpisode,
    {
      state: EpisodeState;
      step: (action: tausim.EpisodeAction) => Promise<EpisodeState>;
      fork: () => tausim.EnvironmentEpisode;
      close: () => Promise<void>;
    }
  >,
  Reads<
    tausim.Environment,
    {
      domain: string;
      taskCount: number;
      run: string | undefined;
      reset: (choice?: { taskIndex?: number; taskId?: string; seed?: number }) => Promise<tausim.EnvironmentEpisode>;
      close: () => Promise<void>;
    }
  >,
  Reads<tausim.Domain, { name: string; schema: Record<string, SQLiteTable>; tools: readonly tausim.Tool[] }>,
  Reads<tausim.Tool, All<"name" | "description" | "effect", string> & { input: z.ZodType }>,
  Reads<tausim.Context, { db: tausim.Db; now: string; nextId: () => number }>,
  Reads<tausim.Generated, { seed: tausim.SeedRows; tasks: tausim.TaskInput[] }>,
  Reads<tausim.Tau2Mapping, { stores: { agent: string } }>,
  Reads<tausim.TaskInput, { id: string; scenario?: string; splits?: string[]; script?: tausim.ScriptInput }>,
  Reads<tausim.Action, { tool: string; arguments: tausim.JsonObject }>,
  Reads<tausim.ToolCall, { id: string; name: string; arguments: Record<string, tausim.Json> }>,
  Reads<tausim.ToolSpec, { name: string; description: string; parameters: tausim.JsonObject }>,
  Reads<tausim.Message, { role: "agent" | "user" | "tool"; content: string | null }>,
  Reads<
    tausim.View,
    { episodeId: string; instructions: string; tools: readonly tausim.ToolSpec[]; signal: AbortSignal }
  >,
  Reads<tausim.Participant, { keepsMemory?: boolean; end?: (episodeId: string) => void | Promise<void> }>,
  Reads<tausim.Random, { next: () => number; int: (min: number, max: number) => number }>,
  Reads<
    tausim.InputError,
    Error & { problems: readonly (Some<"file" | "field" | "fix", string> & { problem: string })[] }
  >,
  Reads<tausim.ToolError, Error>,
  Reads<
    typeof tausim,
    {
      run: (options: tausim.RunOptions & { saveTo?: string }, controls?: tausim.RunControls) => Promise<Summary>;
      resume: (path: string, changes?: tausim.ResumeOptions, controls?: tausim.RunControls) => Promise<Summary>;
      createEnvironment: (
        options: tausim.EnvironmentOptions,
        controls?: { onWarning?: (message: string) => void },
      ) => Promise<tausim.Environment>;
    }
  >,
  Reads<typeof describeScenarios, (name: string, options: ScenarioOptions) => void>,
];
