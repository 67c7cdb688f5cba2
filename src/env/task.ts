import { z } from "zod";
import type { ToolCall } from "../base/calls.js";
import { actionSchema, args, jsonObject } from "./action.js";
import type { Message } from "./message.js";
import { scriptSchema } from "./script.js";

const text = z.string().min(1);

const callPatternSchema = actionSchema.extend({
  compare: z.array(text).optional().describe("The arguments that must match. The default is all that are given."),
});

const setupStepSchema = z.union([
  z.strictObject({ call: text.describe("A set-up function or a tool."), arguments: args }),
  z.strictObject({ table: text, put: jsonObject.describe("Inserted, or merged into the row with its primary key.") }),
  z.strictObject({ table: text, delete: jsonObject.describe("The primary key of a row.") }),
]);

const outputValue = z.union([text, z.number()]);
const outputSchema = z.strictObject({
  type: z.enum(["number", "money", "date", "id", "text", "substring"]).describe("substring is τ²-bench's rule."),
  value: outputValue,
  alternatives: z.array(outputValue).default([]),
  unit: z
    .union([text, z.array(text).min(1)])
    .optional()
    .describe("The nouns that a number may count, such as bags, or the currency of an amount."),
});

const assertionSchema = z.strictObject({ name: text, arguments: args, expected: z.boolean().default(true) });

const questionSchema = z.strictObject({
  question: text,
  answer: z.enum(["yes", "no"]).default("yes").describe("The answer that passes."),
  facts: text.optional().describe("Reference facts for the judge."),
});

const namedCheck = z
  .custom<{ name: string }>((value) => typeof Object(value).name === "string", "expected a check or its name")
  .meta({ type: "object" });

const historyMessageSchema = z.union([
  z.strictObject({
    role: z.enum(["agent", "user"]),
    content: z.string().nullable().default(null),
    toolCalls: z
      .array(z.strictObject({ id: z.string(), name: text, arguments: args }))
      .min(1)
      .optional(),
  }),
  z.strictObject({
    role: z.literal("tool"),
    caller: z.enum(["agent", "user"]).default("agent"),
    callId: z.string(),
    name: text,
    content: z.string(),
    error: z.boolean().default(false),
  }),
]) satisfies z.ZodType<Message>;

const EXPECTATION_KINDS = ["state", "output", "assertion", "required_call", "forbidden_call", "question"] as const;
export const CHECK_KINDS = [...EXPECTATION_KINDS, "conduct", "ending", "custom"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

/** What a task and a branch of its tree have in common. */
const nodeShape = {
  id: text,
  description: z.string().optional().describe("For readers. No participant sees it."),
  scenario: z.string().default("").describe("The customer's situation, for a model or a person to play."),
  script: scriptSchema.optional(),
  actions: z.array(actionSchema).default([]).describe("A reference solution. It defines the expected state."),
  alternatives: z.array(z.array(actionSchema)).default([]).describe("Solutions that lead to other accepted states."),
  explanation: text.optional().describe("Why the solution is right. Failures show it, and no participant sees it."),
  documents: z.array(text).optional().describe("The ids of the documents that the solution rests on."),
  outputs: z.array(outputSchema).default([]).describe("What the agent must tell the customer."),
  assertions: z.array(assertionSchema).default([]),
  requiredCalls: z.array(callPatternSchema).default([]),
  forbiddenCalls: z.array(callPatternSchema).default([]),
  questions: z.array(questionSchema).default([]).describe("Yes/no questions for a judge."),
  checks: z
    .array(z.union([text, namedCheck]).transform((check) => (typeof check === "string" ? { name: check } : check)))
    .optional()
    .describe("Checks of your own: their names among the domain's, or in a module the checks themselves."),
  advisory: z.array(z.enum(CHECK_KINDS)).default([]).describe("Kinds of check that are reported but do not count."),
  requiredRates: z
    .partialRecord(z.enum(CHECK_KINDS), z.number().min(0).max(1))
    .default({})
    .describe("The share of trials in which each kind of check must hold for a gate to pass. The default is 1."),
};

const nodeSchema = z.strictObject(nodeShape);
type Branch = z.output<typeof nodeSchema> & { branches?: Branch[] };
type BranchInput = z.input<typeof nodeSchema> & { branches?: BranchInput[] };

const branchSchema: z.ZodType<Branch, BranchInput> = z.strictObject({
  ...nodeShape,
  branches: z.lazy(() => z.array(branchSchema)).optional(),
});

export const taskSchema = z.strictObject({
  ...nodeShape,
  family: text.optional(),
  class: text.optional().describe("Its budget class."),
  splits: z.array(text).default(["base"]),
  persona: text.optional(),
  ticket: text.optional().describe("The case as given to an agent in solo mode."),
  setup: z.array(setupStepSchema).default([]),
  history: z.array(historyMessageSchema).default([]).describe("Messages that have already happened."),
  singleReply: z.boolean().default(false).describe("End after the agent's first reply."),
  userTools: z.array(text).optional().describe("The only tools the user is offered."),
  branches: z.array(branchSchema).optional().describe("Continuations, each starting where this task ends."),
  metadata: jsonObject.optional().describe("Anything else worth keeping with the task."),
});

/** A task as its author writes it. */
export type TaskInput = z.input<typeof taskSchema>;
type TaskTree = z.output<typeof taskSchema>;

/** One node of a scenario tree. Most tasks are trees of one node. */
export type Task = Omit<TaskTree, "branches"> & { parent?: string };

export type Action = z.output<typeof actionSchema> & Pick<ToolCall, "written">;
export type CallPattern = z.output<typeof callPatternSchema>;
export type SetupStep = z.output<typeof setupStepSchema>;
export type Output = z.output<typeof outputSchema>;
export type Question = z.output<typeof questionSchema>;

/** The nodes of a tree, parents first. A branch carries on its parent's scenario, script and solution. */
export function flattenTask({ branches = [], ...node }: TaskTree & { parent?: string }): Task[] {
  const solutionsOf = ({ actions, alternatives }: Pick<Task, "actions" | "alternatives">) => [actions, ...alternatives];
  const children = branches.flatMap((branch) => {
    const [actions = [], ...alternatives] = solutionsOf(node).flatMap((before) =>
      solutionsOf(branch).map((after) => [...before, ...after]),
    );
    return flattenTask({
      ...node,
      ...branch,
      id: `${node.id}/${branch.id}`,
      parent: node.id,
      scenario: [node.scenario, branch.scenario].filter(Boolean).join("\n\nAfter that: "),
      script: branch.script && {
        lines: [...(node.script?.lines ?? []), ...branch.script.lines],
        facts: { ...node.script?.facts, ...branch.script.facts },
        declines: branch.script.declines,
        // A branch that has no goals of its own would decline its own request.
        ...(branch.script.goals && { goals: [...(node.script?.goals ?? []), ...branch.script.goals] }),
      },
      actions,
      alternatives,
    });
  });
  return [node, ...children];
}
