import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";
import { urlToHttpOptions } from "node:url";
import { getProxyForUrl } from "proxy-from-env";
import { onAbort } from "./abort.js";

export interface HttpReply {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

export type Post = (body: Buffer, signal: AbortSignal | undefined) => Promise<HttpReply>;

const CONNECT_TIMEOUT_MS = 6500;
// Node keeps only 256 idle sockets by default, which would mean a new handshake for most calls of a wide run.
const KEEP_ALIVE = { keepAlive: true, maxFreeSockets: Number.POSITIVE_INFINITY };
/** Gateways drop a connection that carries nothing for a minute or so, as it does while a model thinks. */
const PROBE_AFTER_MS = 15_000;
/** Ends a stream that carries only signs of life. */
const LONGEST_STREAM_MS = 3_600_000;

function failure(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

async function agentFor(url: URL): Promise<http.Agent> {
  const secure = url.protocol === "https:";
  const proxy = getProxyForUrl(url.href);
  if (!proxy) return new (secure ? https : http).Agent(KEEP_ALIVE);
  // The proxy's address may hold a password, and Node's own error would quote it.
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy)) throw failure("BAD_PROXY", "the proxy is not an http(s) URL");
  if (!secure) return new (await import("http-proxy-agent")).HttpProxyAgent(proxy, KEEP_ALIVE);
  const agent = new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, KEEP_ALIVE);
  // Left alone, the agent would check the certificate of an IP address against "localhost".
  const host = urlToHttpOptions(url).hostname ?? "";
  if (isIP(host)) agent.options.checkServerIdentity = (_, certificate) => checkServerIdentity(host, certificate);
  return agent;
}

function limitConnecting(request: http.ClientRequest, fail: (error: Error) => void): NodeJS.Timeout {
  const timer = setTimeout(() => fail(failure("ETIMEDOUT", "no connection could be made")), CONNECT_TIMEOUT_MS);
  const connected = () => clearTimeout(timer);
  request.once("socket", (socket) => (socket.connecting ? socket.once("connect", connected) : connected()));
  return timer;
}

/**
 * Posts to one URL over kept-alive connections, through the proxy that the environment names for it. For a stream of
 * events, `timeoutMs` is the longest silence.
 */
export async function openTransport(
  url: URL,
  headers: Record<string, string>,
  timeoutMs: number,
  maxReplyBytes = Number.POSITIVE_INFINITY,
): Promise<Post> {
  const { protocol, hostname, port, path } = urlToHttpOptions(url);
  const options = { protocol, hostname, port, path, method: "POST", headers, agent: await agentFor(url) };
  const client = protocol === "https:" ? https : http;

  return (body, signal) =>
    new Promise((resolve, reject) => {
      const forget = onAbort(signal, () => fail(signal?.reason));
      const request = client.request(options);
      const connecting = request.reusedSocket ? undefined : limitConnecting(request, fail);
      if (!request.reusedSocket) request.setSocketKeepAlive(true, PROBE_AFTER_MS);
      let lack = "no reply within";
      const deadline = setTimeout(() => fail(failure("DEADLINE", `${lack} ${timeoutMs / 1000} s`)), timeoutMs);

      function finish(): void {
        forget();
        clearTimeout(connecting);
        clearTimeout(deadline);
      }
      function fail(error: unknown): void {
        finish();
        reject(error);
        request.destroy();
      }

      request.on("error", fail);
      request.on("response", (response) => {
        const chunks: Buffer[] = [];
        let size = 0;
        if (response.headers["content-type"]?.includes("event-stream")) {
          const latest = Date.now() + LONGEST_STREAM_MS;
          lack = "the stream made no progress for";
          response.on("data", () => Date.now() < latest && deadline.refresh());
        }
        response.on("error", fail);
        response.on("data", (chunk: Buffer) => {
          chunks.push(chunk);
          size += chunk.length;
          if (size > maxReplyBytes) fail(failure("TOO_LARGE", `the reply is larger than ${maxReplyBytes} bytes`));
        });
        response.on("end", () => {
          finish();
          resolve({
            status: response.statusCode ?? 0,
            headers: response.headers,
            text: Buffer.concat(chunks).toString(),
          });
        });
      });
      request.end(body);
    });
}
