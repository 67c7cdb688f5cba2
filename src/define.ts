// The part of the public entry point that a domain needs. Bundled domains import only this, as `run` imports them.
export type { ToolCall, ToolSpec } from "./base/calls.js";
export { InputError } from "./base/errors.js";
export type { Json, JsonObject } from "./base/json.js";
export type { Random } from "./base/random.js";
export type { Backend, BackendSession, BackendTool } from "./env/backend.js";
export type { Check, CheckOutcome, Evidence } from "./env/check.js";
export { defineCheck } from "./env/check.js";
export type { Document } from "./env/documents.js";
export type {
  BackendDomain,
  ConductRule,
  Domain,
  Generated,
  GenerateOptions,
  PlantedFault,
  SeedRows,
  Step,
  Tau2Mapping,
} from "./env/domain.js";
export { defineDomain } from "./env/domain.js";
export type { Message } from "./env/message.js";
export type { Participant, Reply, View } from "./env/participant.js";
export type { ScriptInput } from "./env/script.js";
export type { Action, TaskInput } from "./env/task.js";
export type { Context, Db, Tool } from "./env/tool.js";
export { defineFunction, defineTool, prepared, ToolError } from "./env/tool.js";
