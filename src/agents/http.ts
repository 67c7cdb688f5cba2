import type { JsonObject } from "../base/json.js";
import { wholeCompletion } from "../llm/chat-stream.js";
import { eventsIn, isEventStream } from "../llm/events.js";
import { Fault } from "../llm/fault.js";
import type { Scrubber } from "../llm/scrub.js";
import { BadReply } from "../sim/reply.js";
import { posterTo, urlOfAgent } from "./post.js";
import { asciiJson, type Channel, excerpt, type WireRequest } from "./wire.js";

const NOTICE_TIMEOUT_MS = 3000;

/** A stream of Chat Completions chunks as the one completion that they make. */
function unstreamed(text: string, scrub: Scrubber): string {
  try {
    return isEventStream(text) ? JSON.stringify(wholeCompletion(eventsIn(text))) : text;
  } catch (error) {
    throw error instanceof Fault ? new BadReply(`its stream failed: ${excerpt(error.symptoms.text, scrub)}`) : error;
  }
}

/** Posts each request to the URL with the fields of `body`. One that is null takes a field of ours out. */
export async function httpChannel(address: string, scrub: Scrubber, body: JsonObject = {}): Promise<Channel> {
  const post = await posterTo(urlOfAgent(address), scrub);
  const added = Object.fromEntries(Object.entries(body).map(([name, value]) => [name, value ?? undefined]));
  const textOf = (request: WireRequest) => asciiJson({ ...request, ...added });
  let hasAnswered = false;
  return {
    async ask(_, request, signal) {
      const text = await post(textOf(request), signal);
      hasAnswered = true;
      return unstreamed(text, scrub);
    },
    async close(_, request) {
      // A Chat Completions endpoint refuses a request that has no messages, and that does no harm.
      if (request && hasAnswered) await post(textOf(request), AbortSignal.timeout(NOTICE_TIMEOUT_MS)).catch(() => {});
    },
  };
}
