// tausim run --domain retail --agent examples/frameworks/vercel-ai.ts --agent-mcp --agent-price 2,8
import { createMCPClient } from "@ai-sdk/mcp";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, type ModelMessage, stepCountIs } from "ai";
import type { Participant } from "tausim";
import { endpointOf, heardIn, MODEL, OPENAI_API_KEY, OPENAI_BASE_URL } from "./common.js";

const model = createOpenAICompatible({ name: "model", baseURL: OPENAI_BASE_URL, apiKey: OPENAI_API_KEY })(MODEL);
const histories = new Map<string, ModelMessage[]>();

export default {
  keepsMemory: true,
  async respond(view) {
    const mcp = await createMCPClient({ transport: { type: "http", ...endpointOf(view) } });
    try {
      const messages = histories.get(view.episodeId) ?? [];
      messages.push({ role: "user", content: heardIn(view) });
      const { text, steps, response, totalUsage } = await generateText({
        model,
        system: view.instructions,
        messages,
        tools: await mcp.tools(),
        stopWhen: stepCountIs(100),
        abortSignal: view.signal,
        experimental_telemetry: { isEnabled: false },
      });
      histories.set(view.episodeId, [...messages, ...response.messages]);
      const { inputTokens = 0, outputTokens = 0 } = totalUsage;
      return { content: text, usage: { calls: steps.length, inputTokens, outputTokens, cost: null } };
    } finally {
      await mcp.close();
    }
  },
  end: (episodeId) => void histories.delete(episodeId),
} satisfies Participant;
