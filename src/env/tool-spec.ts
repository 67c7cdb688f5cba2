import { z } from "zod";
import type { ToolSpec } from "../base/calls.js";
import type { JsonObject } from "../base/json.js";
import type { Tool } from "./tool.js";

const specs = new WeakMap<Tool, ToolSpec>();

/** The tool as models see it, without the parts of zod's JSON Schema that only cost tokens. */
export function toolSpec(tool: Tool): ToolSpec {
  const known = specs.get(tool);
  if (known) return known;
  const { $schema: _, ...parameters } = z.toJSONSchema(tool.input, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.format) delete jsonSchema.pattern;
    },
  });
  const spec = { name: tool.name, description: tool.description, parameters: parameters as JsonObject };
  specs.set(tool, spec);
  return spec;
}
