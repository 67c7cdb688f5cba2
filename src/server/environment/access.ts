import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../../base/errors.js";
import { isLoopback, localOnly } from "../../http/guard.js";

export const TOKEN_VARIABLE = "TAUSIM_SERVE_TOKEN";

// Digests are all as long as each other, so the time taken tells nothing of the token's length either.
const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

function requireToken(token: string): MiddlewareHandler {
  if (!/^[!-~]+$/.test(token)) {
    const problem = "holds a character that a header cannot carry";
    throw new InputError({ field: TOKEN_VARIABLE, problem, fix: "Use ASCII letters, digits and punctuation." });
  }
  const expected = digest(token);
  return async (context, next) => {
    const given = /^Bearer +(\S+)$/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(given), expected)) return next();
    context.header("WWW-Authenticate", "Bearer");
    const message = `The token is missing or wrong. Send the server's ${TOKEN_VARIABLE} as "Authorization: Bearer TOKEN".`;
    throw new HTTPException(401, { message });
  };
}

/** The checks that every request to this address must pass. Throws if the address would be open to anyone. */
export function guardsFor(host: string, token: string | undefined): MiddlewareHandler[] {
  const tokenCheck = token ? [requireToken(token)] : [];
  if (isLoopback(host)) return [localOnly, ...tokenCheck];
  if (token) return tokenCheck;
  throw new InputError({
    field: "host",
    problem: `other machines could reach "${host}", so a token is required`,
    fix: `Set ${TOKEN_VARIABLE} to a long random value, or leave --host out.`,
  });
}
