// The released JSON. Objects may gain fields, and sets of words may gain words.
import { z } from "zod";

const text = z.string();
const count = z.int().nonnegative();
const fraction = z.number().min(0).max(1);
const interval = z.tuple([fraction, fraction]).refine(([low, high]) => low <= high);
const object = z.record(text, z.json());
const counts = z.record(text, count);
const byK = <Figure extends z.ZodType>(figure: Figure) => z.object({ 1: figure }).catchall(figure);
const fields = <Field extends z.ZodType, const Name extends string>(field: Field, names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, field])) as Record<Name, Field>;

const rate = z.object({ count, of: count, rate: fraction.nullable(), interval });
const usage = z.object({ ...fields(count, ["calls", "inputTokens", "outputTokens"]), cost: z.number().nullable() });

export const summaryShape = z.object({
  ...fields(text, ["run", "domain", "protocol", "mode", "agent", "user"]),
  ...fields(count, ["tasks", "planned", "graded", "passed", "failed", "paused", "ungraded", "lost", "pending"]),
  ...fields(count, ["passedWithViolation", "notUnderstood"]),
  ...fields(counts, ["stopReasons", "pausedBy", "failedChecks", "findings", "unsureFindings"]),
  ...fields(byK(fraction), ["passHatK", "passAtK"]),
  intervals: z.object(fields(byK(interval), ["passHatK", "passAtK"])),
  passRateByStopReason: z.record(text, rate),
  falseSatisfaction: rate,
  answerKeyShown: z.boolean(),
  usage: z.object(fields(usage, ["agent", "user", "judge", "stop"])),
});

export const gateShape = summaryShape.extend({
  gate: z.object({
    passed: z.boolean(),
    fixed: z.array(z.object({ task: text, check: text })),
    scenarios: z.array(
      z.object({
        task: text,
        status: text,
        failures: z.array(z.object({ check: text, episode: text, known: z.boolean() })),
        checks: z.array(rate.extend({ kind: text, name: text, required: fraction, met: z.boolean() })),
      }),
    ),
  }),
});

const message = z.union([
  z.object({
    role: z.enum(["agent", "user"]),
    content: text.nullable(),
    toolCalls: z.array(z.object({ id: text, name: text, arguments: object })).optional(),
  }),
  z.object({ role: z.literal("tool"), ...fields(text, ["caller", "callId", "name", "content"]), error: z.boolean() }),
]);

export const episodeShape = z.object({
  ...fields(text, ["id", "taskId", "status"]),
  trial: count,
  startedAt: z.iso.datetime(),
  stop: z.object(fields(text, ["reason", "detail", "decidedBy", "outcome"])),
  checks: z.array(z.object({ kind: text, name: text, passed: z.boolean().nullable(), counts: z.boolean() })),
  findings: z.array(z.object({ rule: text, message: count, detail: text })),
  messages: z.array(message),
  inherited: count,
  spent: z.object({ steps: count, errors: count, seconds: z.number(), agent: usage, user: usage }),
});

export const auditShape = z.object({
  domain: text,
  tasks: count,
  passedBy: z.object(fields(z.array(text), ["idle", "spam", "transfer"])),
  brokenReferences: z.array(text),
  mutants: z.object({ tried: count, survived: count }),
  problems: z.array(z.unknown()),
});

export const budgetsShape = z.object({
  classes: z.array(z.object({ name: text, passing: count, maxSteps: count, reason: text })).min(1),
});

export const annotationShape = z.object({
  ...fields(count, ["read", "errors", "critical"]),
  ...fields(z.object({ rate: fraction, interval }), ["errorRate", "criticalRate"]),
});

const chatCall = z.object({
  id: text,
  type: z.literal("function"),
  function: z.object({ name: text, arguments: text }),
});
const chatMessage = z.union([
  z.object({ role: z.enum(["system", "user"]), content: text }),
  z.object({ role: z.literal("assistant"), content: text.nullable(), tool_calls: z.array(chatCall).optional() }),
  z.object({ role: z.literal("tool"), tool_call_id: text, content: text }),
]);
const chatTool = z.object({
  type: z.literal("function"),
  function: z.object({ name: text, description: text, parameters: object }),
});

export const chatShape = z.object({ messages: z.array(chatMessage).min(1), tools: z.array(chatTool).min(1) });

/** An episode of `serve`. */
export const stateShape = z.object({
  ...fields(text, ["id", "domain", "status"]),
  ...fields(count, ["taskIndex", "step"]),
  ...fields(z.boolean(), ["terminated", "truncated"]),
  ...fields(text.nullable(), ["stopReason", "detail"]),
  observation: chatShape,
  reward: z.number().nullable(),
  failedChecks: z.array(text),
});
