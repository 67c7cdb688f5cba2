import { z } from "zod";
import type { ToolSpec } from "../base/calls.js";
import type { JsonObject } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { Tool } from "./tool.js";

/** The tool as models see it, without the parts of zod's JSON Schema that only cost tokens. */
export const toolSpec = oncePer((tool: Tool): ToolSpec => {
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
