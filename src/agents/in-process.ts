import { z } from "zod";
import { messageOf, thrownAt } from "../base/errors.js";
import { copyJson, isJsonObject, type Json } from "../base/json.js";
import type { Participant, Reply } from "../env/participant.js";
import { problemsIn } from "../input/parse.js";
import { replyFromOpenAi } from "../sim/openai-shape.js";
import { BadReply } from "../sim/reply.js";
import { MAX_REPLY_BYTES, OVERSIZED, saysWhoseFault } from "./supervise.js";

const amount = z.number().nonnegative();

/** The step function checks text and calls. These parts go into the record as they are. */
const extrasSchema = z.object({
  notes: z.array(z.string()).optional(),
  usage: z
    .object({
      calls: amount.default(1),
      inputTokens: amount,
      outputTokens: amount,
      cost: amount.nullable().default(null),
    })
    .catchall(amount)
    .optional(),
});

/** A copy of the reply as plain JSON, which its author can no longer change. */
function detached(reply: unknown): Reply {
  const text = JSON.stringify(reply) ?? "null";
  if (Buffer.byteLength(text) > MAX_REPLY_BYTES) throw new BadReply(OVERSIZED);
  const copy: Json = JSON.parse(text);
  if (typeof copy === "string") return copy;
  if (!isJsonObject(copy)) throw new BadReply("respond() must return text, or an object with `content` or `toolCalls`");
  if (copy.tool_calls || copy.choices) return replyFromOpenAi(copy);
  const [wrong] = problemsIn(extrasSchema, copy, {});
  if (wrong) throw new BadReply(`the reply's ${wrong.field}: ${wrong.problem}`);
  return { ...copy, ...extrasSchema.parse(copy) } as Reply;
}

function withPlace(error: unknown): unknown {
  const place = thrownAt(error);
  return place && !saysWhoseFault(error) ? new Error(`${messageOf(error)} (at ${place})`) : error;
}

/** An agent that runs in this process, and shares no object with the transcript or with another episode. */
export function inProcessAgent(agent: Participant, keepsMemory?: boolean): Participant {
  return {
    keepsMemory: keepsMemory || agent.keepsMemory,
    async respond({ messages, tools, ...view }) {
      const ask = async () => agent.respond({ ...view, ...copyJson({ messages, tools }) });
      return detached(await ask().catch((error: unknown) => Promise.reject(withPlace(error))));
    },
    end: (episodeId) => agent.end?.(episodeId),
  };
}
