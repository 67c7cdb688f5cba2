import OpenAI, { APIError, type ClientOptions } from "openai";
import { codeOf, messageOf } from "../base/errors.js";
import { isJsonObject, type Json, tryParseJson } from "../base/json.js";
import { LONGEST_TIMER_MS, onAbort } from "./abort.js";
import { Fault, faultInBody } from "./fault.js";
import type { Target } from "./target.js";
import { type HttpReply, openTransport, type Post } from "./transport.js";

function retryAfterMs(headers: HttpReply["headers"]): number | undefined {
  const after = headers["retry-after"] ?? "";
  const readings = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}

function faultOf(error: unknown): Fault {
  return error instanceof Fault ? error : new Fault({ code: codeOf(error), text: messageOf(error) });
}

/**
 * A `fetch` for one URL that sends only the named headers. It throws every failure as a `Fault`, since the SDK's own
 * errors drop the cause of a timeout, and any body without an `error` field.
 */
function fetchWith(headerNames: readonly string[], timeoutMs: number): ClientOptions["fetch"] {
  const allowed = new Set(headerNames.map((name) => name.toLowerCase()));
  let transport: Promise<Post> | undefined;
  return async (url, { headers, body, signal } = {}) => {
    try {
      transport ??= openTransport(
        new URL(String(url)),
        Object.fromEntries([...new Headers(headers)].filter(([name]) => allowed.has(name))),
        timeoutMs,
      );
      const reply = await (await transport)(body as Buffer, signal ?? undefined);
      if (reply.status < 300) return new Response(reply.text);
      throw faultInBody(tryParseJson(reply.text) ?? reply.text, reply.status, retryAfterMs(reply.headers));
    } catch (error) {
      throw faultOf(error);
    }
  };
}

function clientFor({ baseUrl, query, key, headers, official, provider, timeoutMs }: Target): OpenAI {
  const defaultHeaders = {
    accept: "application/json",
    "content-type": "application/json",
    "user-agent": "tausim",
    authorization: key ? `Bearer ${key.value}` : null,
    ...headers,
  };
  // The SDK also takes headers from OPENAI_* variables, which must not reach other providers.
  const account = official && provider?.name === "openai" ? ["openai-organization", "openai-project"] : [];
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: key?.value ?? "unused",
    defaultQuery: query,
    defaultHeaders,
    fetch: fetchWith([...account, ...Object.keys(defaultHeaders)], timeoutMs),
    // The transport keeps the deadline.
    timeout: LONGEST_TIMER_MS,
    maxRetries: 0,
    logLevel: "off",
  });
}

export type Connection = (body: Buffer, signal: AbortSignal | undefined) => Promise<Json>;

/** Makes single attempts at one path of the target. Each gives the reply's JSON or throws a `Fault`. */
export function connect(target: Target, path: string): Connection {
  const client = clientFor(target);
  return async (body, signal) => {
    // The SDK never removes its listener, so it cannot be given a signal that lasts the whole run.
    const attempt = new AbortController();
    const forget = onAbort(signal, () => attempt.abort());
    let text: string;
    try {
      const response = await client.post(path, { body, signal: attempt.signal }).asResponse();
      text = target.scrub.reply(await response.text());
    } catch (error) {
      signal?.throwIfAborted();
      throw faultOf(error instanceof APIError ? error.cause : error);
    } finally {
      forget();
    }
    const json = tryParseJson(text);
    if (!isJsonObject(json) || json.error) throw faultInBody(json ?? text, 200);
    return json;
  };
}
