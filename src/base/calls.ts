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
  /** The arguments as JSON text, where parsing has lost something that Python would see, such as the 0 of `250.0`. */
  written?: string;
  /** What the caller wrote, when that was not a JSON object. Such a call fails without running. */
  malformed?: string;
}
