import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import { sameJson, tryParseJson } from "../../base/json.js";
import { resultIn } from "../../env/calling.js";
import { ToolError } from "../../env/tool.js";

/** Transcripts are text, so anything else is only named. */
function textOf(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource") return "text" in block.resource ? block.resource.text : `[${block.resource.uri}]`;
  return `[${block.type === "resource_link" ? block.uri : block.type}]`;
}

/** What a tool returned. A refusal is thrown. */
export function valueIn({ content, structuredContent, isError }: CallToolResult): unknown {
  const text = content.map(textOf).join("\n");
  if (isError) throw new ToolError(text || JSON.stringify(structuredContent) || "The call was refused.");
  if (!structuredContent) return content.length > 0 ? resultIn(text) : undefined;
  // Python's SDKs put whatever is not an object under `result`, but leave it bare in the text.
  const isWrapped =
    Object.keys(structuredContent).join() === "result" && !sameJson(tryParseJson(text), structuredContent);
  const value = isWrapped ? structuredContent.result : structuredContent;
  return typeof value === "string" ? resultIn(value) : value;
}
