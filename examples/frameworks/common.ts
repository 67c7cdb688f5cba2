// What the three examples share: where their model is, and what they take from a view.
import { InputError, type View } from "tausim";

export const { MODEL = "gpt-4.1", OPENAI_BASE_URL = "https://api.openai.com/v1", OPENAI_API_KEY } = process.env;

/** The episode's MCP endpoint. It has a token only with --agent-mcp-listen. */
export function endpointOf({ mcpUrl, mcpToken }: View): { url: string; headers: Record<string, string> } {
  if (!mcpUrl) throw new InputError({ problem: "this agent calls its tools itself", fix: "Add --agent-mcp." });
  return { url: mcpUrl, headers: mcpToken ? { authorization: `Bearer ${mcpToken}` } : {} };
}

/** What the customer has just said. */
export const heardIn = ({ messages }: View): string => messages.at(-1)?.content ?? "";
