import { z } from "zod";
import { actionSchema } from "./action.js";

const text = z.string().min(1);

const factsSchema = z
  .record(text, z.union([text, z.strictObject({ answer: text, askedAs: z.array(text) })]))
  .describe(
    'What the customer says when asked for a fact, by its plain name ("email", "order id"). ' +
      "`askedAs` adds other words that an agent might use for it.",
  );

const lineSchema = z.strictObject({
  say: text,
  on: z
    .enum(["done", "confirmation", "refusal", "turn"])
    .default("done")
    .describe(
      "When the line is due. done: the agent asks for nothing more. confirmation: in place of the next yes. " +
        "refusal: the agent declines. turn: at the next turn, whatever the agent said. " +
        "A confirmation or refusal line is also said once the agent is done, so no request is ever left unsaid.",
    ),
  facts: factsSchema.optional().describe("Facts that hold from this line on."),
  calls: z
    .array(actionSchema)
    .optional()
    .describe("With `on: turn`: calls of the customer's own tools, made before the line is said."),
});

const goalSchema = z.strictObject({
  want: text.describe('What they came for, as they would put it: "cancel order W1042", or "get my router working".'),
  accepts: z
    .array(text)
    .default([])
    .describe('Other things that they agree to on the way, such as "transfer" or "add data".'),
});

export const scriptSchema = z.strictObject({
  lines: z
    .array(
      z
        .union([text, lineSchema])
        .transform((line) => (typeof line === "string" ? lineSchema.parse({ say: line }) : line)),
    )
    .min(1)
    .describe(
      "Said in order. The first opens the conversation, and the customer hangs up after the last is dealt with.",
    ),
  facts: factsSchema.default({}),
  declines: z.array(text).default([]).describe("Words that make the customer say no to a proposal that holds them."),
  goals: z
    .array(
      z.union([text, goalSchema]).transform((goal) => (typeof goal === "string" ? { want: goal, accepts: [] } : goal)),
    )
    .min(1)
    .optional()
    .describe(
      "With these, the customer declines what is unrelated or contrary to them. Write only what the customer knows.",
    ),
});

export type Script = z.output<typeof scriptSchema>;
export type Goal = z.output<typeof goalSchema>;
export type ScriptInput = z.input<typeof scriptSchema>;
