// tausim run --domain retail --agent examples/frameworks/langgraph.ts --agent-mcp --agent-price 2,8
import { MemorySaver } from "@langchain/langgraph";
import { MCPAdapter } from "@langchain/mcp-adapters";
import { ChatOpenAI } from "@langchain/openai";
import { AIMessage, createAgent, HumanMessage } from "langchain";
import type { Participant } from "tausim";
import { endpointOf, heardIn, MODEL, OPENAI_API_KEY, OPENAI_BASE_URL } from "./common.js";

// Any one of these would send every conversation to LangSmith.
for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  delete process.env[name];
}

const model = new ChatOpenAI({ model: MODEL, apiKey: OPENAI_API_KEY, configuration: { baseURL: OPENAI_BASE_URL } });
const checkpointer = new MemorySaver();

export default {
  keepsMemory: true,
  async respond(view) {
    const mcp = new MCPAdapter({ servers: { tausim: endpointOf(view) }, prefixToolNameWithServerName: false });
    try {
      const graph = createAgent({ model, tools: await mcp.listTools(), systemPrompt: view.instructions, checkpointer });
      const { messages } = await graph.invoke(
        { messages: [new HumanMessage(heardIn(view))] },
        { configurable: { thread_id: view.episodeId }, recursionLimit: 200, signal: view.signal },
      );
      const replies = messages.slice(messages.findLastIndex(HumanMessage.isInstance)).filter(AIMessage.isInstance);
      const usage = { calls: replies.length, inputTokens: 0, outputTokens: 0, cost: null };
      for (const { usage_metadata: counts } of replies) {
        usage.inputTokens += counts?.input_tokens ?? 0;
        usage.outputTokens += counts?.output_tokens ?? 0;
      }
      return { content: messages.at(-1)?.text, usage };
    } finally {
      await mcp.close();
    }
  },
  end: (episodeId) => checkpointer.deleteThread(episodeId),
} satisfies Participant;
