import { z } from "zod";
import type { ToolSpec } from "../base/calls.js";
import type { JsonObject } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { Tool } from "./tool.js";

const givenSchemas = new WeakMap<z.ZodType, JsonObject>();

/** The input of a tool that came with a JSON Schema, which models are shown as it is. Without `checks`, any object fits. */
export function inputFrom(schema: JsonObject, checks?: z.ZodType): z.ZodType {
  // The tool gets the arguments as they were written, with no defaults filled in.
  const input = z.looseObject({}).superRefine((args, context) => {
    for (const issue of checks?.safeParse(args).error?.issues ?? []) context.addIssue({ ...issue });
  });
  givenSchemas.set(input, schema);
  return input;
}

/** The tool as models see it, without the parts of zod's JSON Schema that only cost tokens. */
export const toolSpec = oncePer((tool: Tool): ToolSpec => {
  const given = givenSchemas.get(tool.input);
  if (given) return { name: tool.name, description: tool.description, parameters: given };
  const { $schema: _, ...parameters } = z.toJSONSchema(tool.input, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.format) delete jsonSchema.pattern;
    },
  });
  return { name: tool.name, description: tool.description, parameters: parameters as JsonObject };
});
