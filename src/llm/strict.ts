import type { ToolCall, ToolSpec } from "../base/calls.js";
import { isJsonObject, type Json, type JsonObject } from "../base/json.js";
import { listIn, objectIn } from "./lenient.js";

function branchesOf(schema: JsonObject): JsonObject[] {
  return listIn(schema.anyOf ?? schema.oneOf).map(objectIn);
}

function allowsNull(schema: JsonObject): boolean {
  return [schema.type].flat().includes("null") || branchesOf(schema).some(allowsNull);
}

/** Maps with free keys, tuples, references and untyped values have no strict form here. */
function hasStrictForm(schema: JsonObject): boolean {
  if (schema.additionalProperties || schema.prefixItems || schema.allOf || schema.$ref) return false;
  const parts = [...Object.values(objectIn(schema.properties)), ...(schema.items ? [schema.items] : [])];
  const branches = branchesOf(schema);
  return (
    (schema.type !== undefined || branches.length > 0) && [...parts.map(objectIn), ...branches].every(hasStrictForm)
  );
}

function strictForm(schema: JsonObject): JsonObject {
  const { default: _, oneOf: __, ...strict } = schema;
  if (branchesOf(schema).length > 0) strict.anyOf = branchesOf(schema).map(strictForm);
  if (schema.items) strict.items = strictForm(objectIn(schema.items));
  if (schema.type !== "object") return strict;
  const properties = Object.entries(objectIn(schema.properties)).map(([name, value]): [string, Json] => {
    const property = strictForm(objectIn(value));
    const staysAsIs = listIn(schema.required).includes(name) || allowsNull(property);
    return [name, staysAsIs ? property : { anyOf: [property, { type: "null" }] }];
  });
  const required = properties.map(([name]) => name);
  return { ...strict, properties: Object.fromEntries(properties), required, additionalProperties: false };
}

/** Every field required, and optional ones nullable. A tool whose schema cannot be put so stays as it is. */
export function strictTool(tool: ToolSpec): ToolSpec & { strict?: true } {
  return hasStrictForm(tool.parameters) ? { ...tool, parameters: strictForm(tool.parameters), strict: true } : tool;
}

function withoutAddedNulls(value: Json, schemas: readonly JsonObject[]): Json {
  const shapes = schemas.flatMap((schema) => [schema, ...branchesOf(schema)]);
  if (Array.isArray(value)) {
    const items = shapes.map((shape) => objectIn(shape.items));
    return value.map((item) => withoutAddedNulls(item, items));
  }
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).flatMap(([name, part]): [string, Json][] => {
    const properties = shapes.map((shape) => objectIn(shape.properties)[name]).filter(isJsonObject);
    const wasLeftOut = part === null && properties.length > 0 && !properties.some(allowsNull);
    return wasLeftOut ? [] : [[name, withoutAddedNulls(part, properties)]];
  });
  return Object.fromEntries(entries);
}

/** The call as the tool's own schema expects it: a null that stood for "left out" is left out. */
export function fromStrictCall(call: ToolCall, tools: readonly ToolSpec[]): ToolCall {
  const tool = tools.find(({ name }) => name === call.name);
  return tool ? { ...call, arguments: objectIn(withoutAddedNulls(call.arguments, [tool.parameters])) } : call;
}
