import type { JsonObject } from "./json.js";

// The viewer loads this file, and json.ts needs Node.
function objectIn(text: unknown): JsonObject | undefined {
  try {
    return typeof text === "string" && text.trimStart().startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * What a call is shown as. A wrapper, such as `call_tool(tool_name, arguments)` with JSON text for `arguments`, is shown
 * with the tool that it reaches and that tool's arguments.
 */
export function innerCall(name: string, args: JsonObject): { name: string; arguments: JsonObject } {
  const plain = { name, arguments: args };
  if (!name.startsWith("call_")) return plain;
  const { arguments: text = "{}", ...rest } = args;
  const [[key, tool] = [], ...more] = Object.entries(rest);
  const inner = objectIn(text);
  const wraps = key?.endsWith("tool_name") && typeof tool === "string" && more.length === 0;
  return wraps && inner ? { name: `${name} → ${tool}`, arguments: inner } : plain;
}
