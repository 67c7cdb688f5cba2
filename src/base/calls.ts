import type { JsonObject } from "./json.js";

/** A tool as a model sees it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema of the arguments. */
  parameters: JsonObject;
}

export interface ToolCall {
  id: string;
  name: string;
  arguments: JsonObject;
  /** What the caller wrote, when that was not a JSON object. Such a call fails without running. */
  malformed?: string;
}
