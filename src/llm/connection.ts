import { codeOf, messageOf } from "../base/errors.js";
import { isJsonObject, type Json, tryParseJson } from "../base/json.js";
import { LONGEST_TIMER_MS, onAbort } from "./abort.js";
import type { Api } from "./api.js";
import { eventsIn, isEventStream } from "./events.js";
import { Fault, faultInBody } from "./fault.js";
import type { Fetch, Sdk } from "./sdk.js";
import type { Target } from "./target.js";
import { type HttpReply, openTransport, type Post } from "./transport.js";

/** Far more than any model writes. A stream spends a few hundred bytes on each token. */
const MAX_BYTES = { whole: 16 * 2 ** 20, streamed: 64 * 2 ** 20 };

function retryAfterMs(headers: HttpReply["headers"]): number | undefined {
  const after = headers["retry-after"] ?? "";
  const readings = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}

/** An SDK wraps what its `fetch` throws. */
function faultOf(error: unknown): Fault {
  const fault = error instanceof Error && error.cause instanceof Fault ? error.cause : error;
  return fault instanceof Fault ? fault : new Fault({ code: codeOf(error), text: messageOf(error) });
}

/**
 * A `fetch` for one URL that sends only the named headers, since an SDK adds others from the environment. It throws
 * every failure as a `Fault`, since an SDK's own errors drop the cause of a timeout, and any body without `error`.
 */
function fetchWith(headerNames: readonly string[], { timeoutMs, stream }: Target): Fetch {
  const allowed = new Set(headerNames.map((name) => name.toLowerCase()));
  let transport: Promise<Post> | undefined;
  return async (url, { headers, body, signal } = {}) => {
    try {
      transport ??= openTransport(
        new URL(String(url)),
        Object.fromEntries([...new Headers(headers)].filter(([name]) => allowed.has(name))),
        timeoutMs,
        stream ? MAX_BYTES.streamed : MAX_BYTES.whole,
      );
      const reply = await (await transport)(body as Buffer, signal ?? undefined);
      if (reply.status < 300) return new Response(reply.text);
      throw faultInBody(tryParseJson(reply.text) ?? reply.text, reply.status, retryAfterMs(reply.headers));
    } catch (error) {
      throw faultOf(error);
    }
  };
}

function clientFor(target: Target, sdk: Sdk) {
  const defaultHeaders = {
    accept: target.stream ? "text/event-stream, application/json" : "application/json",
    "content-type": "application/json",
    "user-agent": "tausim",
    ...sdk.headers(target),
    ...target.headers,
  };
  return sdk.client({
    baseURL: target.baseUrl,
    // Without one, an SDK looks for credentials of its own.
    apiKey: target.key?.value ?? "unused",
    defaultQuery: target.query,
    defaultHeaders,
    fetch: fetchWith([...(sdk.accountHeaders?.(target) ?? []), ...Object.keys(defaultHeaders)], target),
    timeout: LONGEST_TIMER_MS,
    maxRetries: 0,
    logLevel: "off",
  });
}

export type Connection = (body: Buffer, signal: AbortSignal | undefined) => Promise<Json>;

/** Makes single attempts at the target. Each gives the reply's JSON, streamed or not, or throws a `Fault`. */
export async function connect(target: Target, api: Api): Promise<Connection> {
  const client = clientFor(target, await api.sdk());
  return async (body, signal) => {
    // The SDK never removes its listener, so it cannot be given a signal that lasts the whole run.
    const attempt = new AbortController();
    const forget = onAbort(signal, () => attempt.abort());
    let received: string;
    try {
      const response = await client.post(api.path, { body, signal: attempt.signal }).asResponse();
      received = await response.text();
    } catch (error) {
      signal?.throwIfAborted();
      throw faultOf(error);
    } finally {
      forget();
    }
    // A stream may repeat a key in pieces, so it is put together first.
    const text = target.scrub.reply(isEventStream(received) ? JSON.stringify(api.whole(eventsIn(received))) : received);
    const json = tryParseJson(text);
    if (!isJsonObject(json) || json.error) throw faultInBody(json ?? text, 200);
    return json;
  };
}
