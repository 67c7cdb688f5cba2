import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { InputError } from "../../base/errors.js";
import { bearerOnly, isLoopback, localOnly } from "../../http/guard.js";

export const TOKEN_VARIABLE = "TAUSIM_SERVE_TOKEN";

function requireToken(token: string): MiddlewareHandler {
  if (!/^[!-~]+$/.test(token)) {
    const problem = "holds a character that a header cannot carry";
    throw new InputError({ field: TOKEN_VARIABLE, problem, fix: "Use ASCII letters, digits and punctuation." });
  }
  const message = `The token is missing or wrong. Send the server's ${TOKEN_VARIABLE} as "Authorization: Bearer TOKEN".`;
  return bearerOnly(token, message);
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

/**
 * `bodyLimit` opens the body as a stream even when its length is declared. That is slow, and a refused body is then
 * never read to its end, which stalls the next request on the connection.
 */
export function sizeLimit(maxSize: number): MiddlewareHandler {
  const error = `The body is larger than ${maxSize} bytes. Send less, or raise --max-body-bytes.`;
  const onError = (context: Context) => context.json({ error }, 413);
  const counting = bodyLimit({ maxSize, onError });
  return async (context, next) => {
    const declared = context.req.header("content-length");
    if (declared === undefined) return counting(context, next);
    return Number(declared) > maxSize ? onError(context) : next();
  };
}
