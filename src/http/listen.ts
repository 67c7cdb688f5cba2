import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { finished, type Readable } from "node:stream";
import { getRequestListener } from "@hono/node-server";
import { codeOf, InputError, messageOf } from "../base/errors.js";

export interface Address {
  host?: string;
  /** 0 picks a free one. */
  port: number;
}

export interface Listening {
  /** Without a trailing slash. */
  url: string;
  /** Stops listening, and drops open connections. */
  close(): Promise<void>;
}

const ANOTHER_PORT = "Give another --port, or --port 0 to pick a free one.";

function explain(error: unknown, host: string, port: number): InputError {
  const code = codeOf(error);
  if (code === "EADDRINUSE" || code === "EACCES") {
    const problem = `${port} is ${code === "EACCES" ? "not open to this user" : "already in use"}`;
    return new InputError({ field: "port", problem, fix: ANOTHER_PORT });
  }
  const problem = `cannot listen on ${host} (${messageOf(error)})`;
  return new InputError({ field: "host", problem, fix: "Give an address of this machine, such as 127.0.0.1." });
}

/** hono's `bodyLimit` copies a request of unknown length, and the global `Request` cannot copy the adapter's own. */
function copyable(request: Request): Request {
  const { url, method, headers } = request;
  if (method === "GET" || method === "HEAD" || headers.has("content-length")) return request;
  const init = { method, headers, body: request.body, signal: request.signal, duplex: "half" } as const;
  return new Request(url, init);
}

/** Starts a hono app, on loopback unless a host is given. */
export async function listen(
  app: { fetch(request: Request): Response | Promise<Response> },
  { host = "127.0.0.1", port }: Address,
): Promise<Listening> {
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw new InputError({ field: "port", problem: "must be a whole number from 0 to 65535", fix: ANOTHER_PORT });
  const fetch = (request: Request) => app.fetch(copyable(request));
  // The model client shares this process, and needs the real global `Response`.
  const server = createServer(getRequestListener(fetch, { overrideGlobalObjects: false }));
  // A client may wait on a model between requests, and one that reuses a socket as it closes gets an error.
  server.keepAliveTimeout = 600_000;
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw explain(error, host, port);
  }
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

/**
 * Waits for SIGINT, SIGTERM or the end of `lifeline`, and then closes the server. Call it before printing the URL, and
 * await it after.
 */
export async function untilStopped(server: Listening, lifeline?: Readable): Promise<void> {
  await new Promise<void>((resolve) => {
    const stop = () => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
    if (lifeline) finished(lifeline.resume(), { writable: false }, stop);
  });
  await server.close();
}
