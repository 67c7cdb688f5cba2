// tausim run --domain retail --agent examples/frameworks/openai-agents.ts --agent-mcp --agent-price 2,8
import {
  Agent,
  type AgentInputItem,
  MCPServerStreamableHttp,
  OpenAIProvider,
  Runner,
  setTracingDisabled,
  user,
} from "@openai/agents";
import type { Participant } from "tausim";
import { endpointOf, heardIn, MODEL, OPENAI_API_KEY, OPENAI_BASE_URL } from "./common.js";

// Left on, it sends every conversation to OpenAI, wherever the model is.
setTracingDisabled(true);

const modelProvider = new OpenAIProvider({ baseURL: OPENAI_BASE_URL, apiKey: OPENAI_API_KEY, useResponses: false });
const runner = new Runner({ modelProvider, tracingDisabled: true });
const histories = new Map<string, AgentInputItem[]>();

export default {
  keepsMemory: true,
  async respond(view) {
    const { url, headers } = endpointOf(view);
    const mcp = new MCPServerStreamableHttp({ url, requestInit: { headers } });
    await mcp.connect();
    try {
      const agent = new Agent({ name: "support", model: MODEL, instructions: view.instructions, mcpServers: [mcp] });
      const input = [...(histories.get(view.episodeId) ?? []), user(heardIn(view))];
      const { finalOutput, history, state } = await runner.run(agent, input, { maxTurns: 100, signal: view.signal });
      histories.set(view.episodeId, history);
      const { requests: calls, inputTokens, outputTokens } = state.usage;
      return { content: finalOutput, usage: { calls, inputTokens, outputTokens, cost: null } };
    } finally {
      await mcp.close();
    }
  },
  end: (episodeId) => void histories.delete(episodeId),
} satisfies Participant;
