import { z } from "zod";
import { actionSchema, taskChoiceSchema } from "../../train/shapes.js";

const CHOICES = Object.keys(taskChoiceSchema.shape);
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

export const errorSchema = z.object({ error: z.string().describe("What is wrong, and how to fix it.") });
