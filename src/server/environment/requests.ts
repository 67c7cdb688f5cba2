import { z } from "zod";
import { actionSchema, CHOICES, episodeUpdateSchema, taskChoiceSchema } from "../../train/shapes.js";

const TWO_CHOICES = CHOICES.flatMap((one, at) => CHOICES.slice(at + 1).map((other) => ({ required: [one, other] })));

/** The body of a reset. A request can only pick among these domains: it never names a path or a module. */
export function resetSchemaFor(domains: readonly string[]) {
  return taskChoiceSchema.extend({ domain: z.enum(domains).default(domains[0] ?? "") }).meta({
    description: "Give one of taskIndex, taskId and seed, or none for a random task.",
    not: { anyOf: TWO_CHOICES },
  });
}

export const stepSchema = z.strictObject({
  step: z.int().nonnegative().describe("The `step` of the state that this action answers. The first is 0."),
  action: actionSchema,
});

export const forkSchema = z.strictObject({});

export const IDEMPOTENCY_HEADER = "Idempotency-Key";

export const domainsSchema = z.object({
  seat: z.enum(["agent", "user"]).describe("The seat that you play."),
  domains: z.array(z.object({ name: z.string(), taskCount: z.int() })),
});

export const KEY_DESCRIPTION =
  "A unique text, such as a UUID. A retry that carries it gets the first answer, not a second episode.";

/** One request in a batch. Each takes what its own route takes. */
export function itemSchemaFor(domains: readonly string[]) {
  const id = z.string().describe("The episode.");
  const key = z.string().min(1).optional().describe(KEY_DESCRIPTION);
  return z.discriminatedUnion("op", [
    z.strictObject({ op: z.literal("reset"), key, ...resetSchemaFor(domains).shape }),
    z.strictObject({ op: z.literal("step"), id, ...stepSchema.shape }),
    z.strictObject({ op: z.literal("fork"), id, key }),
    z.strictObject({ op: z.literal("close"), id }),
  ]);
}

export type Item = z.output<ReturnType<typeof itemSchemaFor>>;

export const batchOf = <Schema extends z.ZodType>(item: Schema) => z.strictObject({ items: z.array(item).max(10_000) });

export const errorSchema = z.object({ error: z.string().describe("What is wrong, and how to fix it.") });

export const resultSchema = z.object({
  index: z.int().describe("The item's position in `items`, from 0."),
  status: z.int().describe("What the item's own route would answer: 200, 204 for a close, or a refusal."),
  episode: episodeUpdateSchema.optional(),
  error: errorSchema.shape.error.optional(),
});
