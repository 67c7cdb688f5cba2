import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";

/** Whether a host name or address, without a port, can only mean this machine. */
export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

const refusal = (message: string) => new HTTPException(403, { message });

/**
 * Keeps web pages away from a server on loopback. A page can reach one by pointing its own name at 127.0.0.1, which
 * the Host header gives away, or by an ordinary cross-site request, which the browser marks. Throws `HTTPException`.
 */
export const localOnly: MiddlewareHandler = async ({ req }, next) => {
  const host = req.header("host") ?? new URL(req.url).host;
  if (!isLoopback(host.replace(/:\d+$/, "")))
    throw refusal("The Host header does not name this machine. Use the URL that tausim printed.");
  const origin = req.header("origin");
  const isForeign =
    (origin !== undefined && origin !== `http://${host}`) || req.header("sec-fetch-site")?.endsWith("-site");
  // A link from another site may open a page, which that site then cannot read.
  const followsLink = req.method === "GET" && req.header("sec-fetch-dest") === "document";
  if (isForeign && !followsLink) throw refusal("Requests from other web pages are refused. Open tausim's own URL.");
  await next();
};

// Digests are all as long as each other, so the time taken tells nothing of the token's length either.
const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Lets only requests with this bearer token through. Throws `HTTPException` with the message. */
export function bearerOnly(token: string, message: string): MiddlewareHandler {
  const expected = digest(token);
  return async (context, next) => {
    const given = /^Bearer +(\S+)$/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(given), expected)) return next();
    context.header("WWW-Authenticate", "Bearer");
    throw new HTTPException(401, { message });
  };
}
