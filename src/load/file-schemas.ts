import { z } from "zod";
import { budgetsSchema } from "../env/budget.js";
import { taskSchema } from "../env/task.js";

export const $schema = z.string().optional().describe("Lets an editor check this file.");

export const wrappedTasksSchema = z.strictObject({ $schema, tasks: z.array(taskSchema) });
export const budgetFileSchema = budgetsSchema.extend({ $schema });

/** The text of a file in `schemas/`. */
export function publish(title: string, schema: z.ZodType): string {
  // Draft 7 is the newest that every editor reads.
  const json = z.toJSONSchema(schema.meta({ title }), {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
    reused: "ref",
  });
  return `${JSON.stringify(json, null, 2)}\n`;
}

/** Those of a dataset's files, by their names. */
export function publishedSchemas(): Record<string, string> {
  return {
    "tasks.schema.json": publish("tausim tasks", z.union([wrappedTasksSchema, z.array(taskSchema), taskSchema])),
    "budgets.schema.json": publish("tausim budgets", budgetFileSchema),
  };
}
