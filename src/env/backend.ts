import type { z } from "zod";
import type { Awaitable } from "../base/awaitable.js";
import type { JsonObject } from "../base/json.js";
import type { Tool } from "./tool.js";

/** A tool as its backend lists it. */
export interface BackendTool {
  name: string;
  description: string;
  /** A zod schema or a plain JSON Schema. */
  input: z.ZodType | JsonObject;
  /** The default is `write`. */
  effect?: Tool["effect"];
}

/** One episode's own copy of the data. Its methods are called one at a time. */
export interface BackendSession {
  /** Runs a tool. A `ToolError` is a refusal, and any other exception loses the episode. */
  call(name: string, args: JsonObject): Awaitable<unknown>;
  /** The whole state as one JSON object, with a field for each table. */
  snapshot(): Awaitable<object>;
  close?(): Awaitable<void>;
}

/** The same object for all the calls of one run. */
export interface BackendPlace {
  /** The absolute path of the domain's folder. */
  folder: string;
}

/** Tools and state that live outside tausim, in place of a schema and a seed. */
export interface Backend {
  tools(place: BackendPlace): Awaitable<readonly BackendTool[]>;
  /** A session on the starting data. The task's set-up steps are then run on it as calls. */
  open(place: BackendPlace): Awaitable<BackendSession>;
  /** False when sessions share their data, so that only one can be open at a time. */
  isolated?: boolean;
  /** How long any one answer may take. The default is 60. */
  timeoutSeconds?: number;
  /** Lets go of whatever outlives a session, such as a process. It may be used again afterwards. */
  close?(place: BackendPlace): Awaitable<void>;
}

/** JSON Pointers into a snapshot, where `*` stands for any key or position. */
export interface SnapshotRules {
  /** What the state check leaves out. */
  uncompared?: readonly string[];
  /** Lists whose order does not matter. */
  unordered?: readonly string[];
  /** Ids that the backend makes up. A path that ends at a row, such as `/orders/*`, means the row's key. */
  generatedIds?: readonly string[];
}
