import OpenAI, { APIError } from "openai";
import { codeOf, messageOf } from "../base/errors.js";
import { isJsonObject, type Json, tryParseJson } from "../base/json.js";
import { Fault, faultInBody } from "./fault.js";
import type { Target } from "./target.js";
import { type HttpReply, openTransport, type Post } from "./transport.js";

type RequestOptions = Parameters<OpenAI["buildRequest"]>[0];
type BuiltRequest = Awaited<ReturnType<OpenAI["buildRequest"]>>;

const NO_HEADERS = new Headers();

function asResponse({ status, headers, text }: HttpReply): Response {
  const ok = status >= 200 && status < 300;
  const kept = ok ? NO_HEADERS : new Headers(Object.entries(headers).map(([name, value]) => [name, String(value)]));
  // A real Response wraps its body in a web stream, which costs more than the rest of the call.
  const parts: Pick<Response, "ok" | "status" | "headers" | "text"> = {
    ok,
    status,
    headers: kept,
    text: async () => text,
  };
  return parts as Response;
}

/** The SDK with its per-request work hoisted: URL and headers are built once, and the body arrives as bytes. */
class KeepAliveClient extends OpenAI {
  private route?: Promise<{ url: string; post: Post }>;

  constructor(private readonly target: Target) {
    const { baseUrl, query, key, headers, official, provider } = target;
    super({
      baseURL: baseUrl,
      defaultQuery: query,
      apiKey: key?.value ?? "unused",
      adminAPIKey: null,
      ...(official && provider?.name === "openai" ? {} : { organization: null, project: null }),
      maxRetries: 0,
      logLevel: "off",
    });
    // Set afterwards, or the SDK would add OPENAI_CUSTOM_HEADERS to the requests of every provider.
    this._options.defaultHeaders = { "user-agent": "tausim", ...(!key && { authorization: null }), ...headers };
  }

  private async openRoute({ method, path }: RequestOptions): Promise<{ url: string; post: Post }> {
    const { url, req } = await super.buildRequest({ method, path, headers: { "content-type": "application/json" } });
    const headers = [...req.headers].filter(([name]) => !name.startsWith("x-stainless"));
    return { url, post: await openTransport(new URL(url), Object.fromEntries(headers), this.target.timeoutMs) };
  }

  override async buildRequest(options: RequestOptions): Promise<BuiltRequest> {
    this.route ??= this.openRoute(options);
    const { url } = await this.route;
    const req = { headers: NO_HEADERS, body: options.body as RequestInit["body"], signal: options.signal };
    return { url, req, timeout: this.target.timeoutMs };
  }

  override async fetchWithTimeout(_url: unknown, { body, signal }: RequestInit): Promise<Response> {
    const { post } = await (this.route as NonNullable<typeof this.route>);
    return asResponse(await post(body as unknown as Buffer[], signal ?? undefined));
  }

  /** The SDK keeps only a body's `error` field, and not every server has one. */
  protected override makeStatusError(status: number, body: object, text: string | undefined, headers: Headers) {
    return super.makeStatusError(status, { error: body ?? text }, text, headers);
  }
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const readings = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}

function faultOf(error: unknown): Fault {
  if (error instanceof APIError && error.status) {
    return faultInBody(error.error as Json, error.status, retryAfterMs(error.headers));
  }
  // The SDK drops the cause of a connection that timed out.
  if (error instanceof OpenAI.APIConnectionTimeoutError) return new Fault({ code: "ETIMEDOUT", text: "no connection" });
  const cause = error instanceof APIError ? error.cause : error;
  return new Fault({ code: codeOf(cause), text: messageOf(cause) });
}

export type Connection = (body: readonly Buffer[], signal: AbortSignal | undefined) => Promise<Json>;

/** Makes single attempts at one path of the target. Each gives the reply's JSON or throws a `Fault`. */
export function connect(target: Target, path: string): Connection {
  const client = new KeepAliveClient(target);
  return async (body, signal) => {
    let text: string;
    try {
      const response = await client.request({ method: "post", path, body, signal }).asResponse();
      text = target.scrub.reply(await response.text());
    } catch (error) {
      signal?.throwIfAborted();
      throw faultOf(error);
    }
    const json = tryParseJson(text);
    if (!isJsonObject(json) || json.error) throw faultInBody(json ?? text, 200);
    return json;
  };
}
