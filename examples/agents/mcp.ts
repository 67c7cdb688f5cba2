// tausim run --domain telecom --task-ids overdue-bill-1 --agent examples/agents/mcp.ts --agent-mcp
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Participant } from "tausim";
import { type Conversation, conversation } from "./overdue-bills.js";

const memory = new Map<string, Conversation>();

/** It runs its own tool loop, and replies only when it has something to say. */
export default {
  keepsMemory: true,
  async respond({ episodeId, messages, mcpUrl }) {
    if (!mcpUrl) throw new Error("This agent needs --agent-mcp.");
    const rules = memory.get(episodeId) ?? conversation();
    memory.set(episodeId, rules);
    const client = new Client({ name: "overdue-bills", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(mcpUrl)));
    try {
      let move = rules.next(messages.at(-1)?.content ?? "").value;
      while (typeof move !== "string") {
        const [result] = CallToolResultSchema.parse(await client.callTool(move)).content;
        move = rules.next(result?.type === "text" ? result.text : "").value;
      }
      return move;
    } finally {
      await client.close();
    }
  },
  end: (episodeId) => void memory.delete(episodeId),
} satisfies Participant;
