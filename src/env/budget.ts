import { z } from "zod";

const count = z.int().positive();

export const capsSchema = z.strictObject({
  maxSteps: count.optional(),
  maxSeconds: z.number().positive().optional(),
  maxCost: z.number().positive().optional().describe("US dollars, agent and user together."),
  maxTokens: count.optional(),
  maxErrors: count.optional().describe("Failed tool calls of both parties, added up over the episode."),
  maxCalls: z.record(z.string(), count).optional().describe('The most calls of each tool; "*" stands for any other.'),
});

export type Caps = z.output<typeof capsSchema>;
export type CapName = keyof Caps;

const budgetClassSchema = capsSchema.extend({
  name: z.string().min(1),
  allowedTools: z.array(z.string()).optional().describe("The only tools the agent is offered."),
  reason: z.string().min(1).describe("Why the numbers are what they are."),
  reasons: z.partialRecord(capsSchema.keyof(), z.string()).optional().describe("The reason for a single number."),
  passing: z.int().nonnegative().optional().describe("How many passing episodes the numbers rest on."),
  warnings: z.array(z.string()).optional().describe("Doubts about the numbers, for whoever reads the file."),
});

export const budgetsSchema = z.strictObject({ classes: z.array(budgetClassSchema) });

export type BudgetClass = z.output<typeof budgetClassSchema>;
export type Budgets = z.output<typeof budgetsSchema>;

/** The class of a task that names none. A budget file may define it. */
export const DEFAULT_CLASS = "default";
