import { randomUUID } from "node:crypto";
import { tryParseJson } from "../base/json.js";
import { clip, escaped } from "../base/text.js";
import type { Reply, View } from "../env/participant.js";
import type { Scrubber } from "../llm/scrub.js";
import { openAiMessages, openAiPrompt, replyFromOpenAi } from "../sim/openai-shape.js";
import { BadReply } from "../sim/reply.js";
import { MAX_REPLY_BYTES, OVERSIZED, type OwnAgent } from "./supervise.js";

// What command and HTTP agents are sent. docs/agents.md is the promise: fields may be added, never changed.
const VERSION = 1;

/** A turn, or the notice that an episode has ended. */
export interface WireRequest {
  messages?: object[];
  [field: string]: unknown;
}

/** Carries requests to an agent. */
export interface Channel extends Pick<OwnAgent, "lastOutput"> {
  /** Gives the text of the agent's answer. */
  ask(episodeId: string, request: WireRequest, signal: AbortSignal): Promise<string>;
  /** Delivers the last request, if there is one, and releases whatever was kept for the episode. */
  close(episodeId: string, request: WireRequest | undefined): Promise<void>;
}

/** A short quotation of what an agent sent. Secrets go first, or clipping could leave half of one. */
export const excerpt = (text: string, scrub: Scrubber): string => JSON.stringify(clip(scrub.error(text.trim()), 300));

function readReply(text: string, scrub: Scrubber): Reply {
  if (Buffer.byteLength(text) > MAX_REPLY_BYTES) throw new BadReply(OVERSIZED);
  try {
    // Trimming also drops a byte order mark.
    const body = tryParseJson(text.trim());
    if (body === undefined) throw new BadReply("the reply is not JSON");
    return replyFromOpenAi(body);
  } catch (error) {
    throw error instanceof BadReply ? new BadReply(`${error.message}: ${excerpt(text, scrub)}`) : error;
  }
}

const sinceOwnReply = ({ messages }: View) =>
  messages.slice(messages.findLastIndex(({ role }) => role === "agent") + 1);

/** An agent at the far end of a channel. One that keeps its own memory is sent each message once. */
export function remoteAgent(channel: Channel, keepsMemory: boolean, scrub: Scrubber): OwnAgent {
  // Episode ids repeat from run to run, and two runs may share a server.
  const run = randomUUID();
  const begun = new Set<string>();
  const envelope = (type: "turn" | "end", episode: string) => ({ version: VERSION, type, run, episode });
  return {
    keepsMemory,
    lastOutput: channel.lastOutput,
    async respond(view) {
      const { episodeId, mcpUrl, mcpToken, signal } = view;
      const reset = !begun.has(episodeId);
      if (keepsMemory) begun.add(episodeId);
      const prompt = reset
        ? openAiPrompt("agent", view, true)
        : {
            ...openAiPrompt("agent", { ...view, messages: [] }),
            messages: openAiMessages("agent", sinceOwnReply(view)),
          };
      const request = { ...envelope("turn", episodeId), reset, ...prompt, mcp_url: mcpUrl, mcp_token: mcpToken };
      return readReply(await channel.ask(episodeId, request, signal), scrub);
    },
    end: (episodeId) => channel.close(episodeId, begun.delete(episodeId) ? envelope("end", episodeId) : undefined),
  };
}

/** Reads the same in any locale, and holds nothing that a line reader could take for a line break. */
export function asciiJson(value: object): string {
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, escaped);
}
