import type { MiddlewareHandler } from "hono";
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
