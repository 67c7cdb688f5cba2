// SUPPORT_URL=https://… SUPPORT_API_KEY=… tausim run --domain telecom --agent examples/agents/own-api.ts --agent-mcp
import { InputError, type Participant } from "tausim";

const { SUPPORT_URL, SUPPORT_API_KEY = "" } = process.env;

interface Answer {
  session: string;
  answer: string;
  tokens: { in: number; out: number };
}

/** The service's own session for each episode. */
const sessions = new Map<string, string>();

/** Stands between tausim and a service with an API of its own. Change the request and the answer to fit yours. */
export default {
  keepsMemory: true,
  async respond({ episodeId, messages, mcpUrl, mcpToken, signal }) {
    if (!SUPPORT_URL) throw new InputError({ problem: "SUPPORT_URL is not set" });
    const tools = { url: mcpUrl, token: mcpToken };
    const response = await fetch(SUPPORT_URL, {
      method: "POST",
      headers: { "content-type": "application/json", "x-api-key": SUPPORT_API_KEY },
      body: JSON.stringify({ session: sessions.get(episodeId), text: messages.at(-1)?.content, tools }),
      // A redirect would take the key with it.
      redirect: "error",
      signal,
    });
    // An InputError stops the run. Any other error fails this episode.
    if (response.status === 401) throw new InputError({ problem: "the service refused SUPPORT_API_KEY" });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const { session, answer, tokens } = (await response.json()) as Answer;
    sessions.set(episodeId, session);
    return { content: answer, usage: { calls: 1, inputTokens: tokens.in, outputTokens: tokens.out, cost: null } };
  },
  end: (episodeId) => void sessions.delete(episodeId),
} satisfies Participant;
