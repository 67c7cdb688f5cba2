import type { ToolSpec } from "../../../base/calls.js";
import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../../../base/json.js";
import type { Action } from "../../../env/task.js";
import { wordsOf } from "../../../language/sentences.js";

const ASSIGNMENT = /\b(\w{1,64})["']? ?[=:] ?(?:"([^"\n]{0,200})"|'([^'\n]{0,200})'|([\w.-]{1,200}))/g;

/** A value that the request writes as `name=value`, or one of the allowed values that it mentions. */
function argumentIn(request: string, name: string, schema: Json | undefined): Json | undefined {
  const { enum: allowed, type } = isJsonObject(schema) ? schema : ({} as JsonObject);
  const assigned = [...request.matchAll(ASSIGNMENT)].find((match) => match[1] === name);
  const written = assigned?.[2] ?? assigned?.[3] ?? assigned?.[4]?.replace(/\.$/, "");
  if (written !== undefined) return type === "string" ? written : (tryParseJson(written) ?? written);
  const words = wordsOf(request);
  return Array.isArray(allowed) ? allowed.find((value) => words.includes(wordsOf(String(value)))) : undefined;
}

function callOf({ name, parameters }: ToolSpec, request: string): Action {
  const properties = Object.entries(isJsonObject(parameters.properties) ? parameters.properties : {});
  const found = properties.flatMap(([key, schema]) => {
    const value = argumentIn(request, key, schema);
    return value === undefined ? [] : [[key, value] as const];
  });
  return { tool: name, arguments: Object.fromEntries(found) };
}

/** The next of the tools that a request names, as `check_status` or as "check status". Each is called once. */
export function nextNamedCall(
  request: string,
  tools: readonly ToolSpec[],
  made: readonly Action[],
): Action | undefined {
  const words = wordsOf(request);
  const [next] = tools
    .map((tool) => ({ tool, at: words.indexOf(wordsOf(tool.name)) }))
    .filter(({ tool, at }) => at >= 0 && !made.some((call) => call.tool === tool.name))
    .sort((a, b) => a.at - b.at);
  return next && callOf(next.tool, request);
}
