import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { orAfterGrace } from "../../agents/process-group.js";
import { scrubberFor, withSecretsHidden } from "../../agents/secrets.js";
import { codeOf, InputError, messageOf } from "../../base/errors.js";
import { clip, oneLine } from "../../base/text.js";
import { createScrubber } from "../../llm/scrub.js";
import { isSecretName } from "../../llm/settings.js";
import type { Link } from "./link.js";

function urlOf(address: string): URL {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) {
    const fix = "Write it like http://localhost:8000/mcp.";
    throw new InputError({ field: "backend.url", problem: "is not an http or https URL", fix });
  }
  if (!url.username && !url.password) return url;
  const fix = "Send them in an Authorization header, under `headers`.";
  throw new InputError({ field: "backend.url", problem: "holds a user name or password", fix });
}

/** The values of the headers without a scheme such as "Bearer". */
function tokensIn(headers: Record<string, string>): [name: string, token: string][] {
  return Object.entries(headers).map(([name, value]) => {
    if (/^[ -~]*$/.test(value.trim())) return [name, value.trim().replace(/^\S+ +/, "")];
    const problem = "holds a line break or a character that is not ASCII";
    throw new InputError({ field: `backend.headers.${name}`, problem, fix: "Copy it again." });
  });
}

function whatHappened(error: unknown): string {
  const status = error instanceof StreamableHTTPError ? (error.code ?? 0) : 0;
  if (status === 401 || status === 403) return `HTTP ${status}. Give it a token that it accepts, under \`headers\``;
  const cause = error instanceof Error && error.cause;
  if (cause) return `it cannot be reached (${codeOf(cause) ?? messageOf(cause)})`;
  return `${status > 0 ? `HTTP ${status}: ` : ""}${messageOf(error)}`;
}

/** Checks the address, and returns what opens a session there. */
export function httpLinks(address: string, headers: Record<string, string> = {}): () => Promise<Link> {
  const url = urlOf(address);
  const tokens = tokensIn(headers);
  // Another header, such as a tenant's name, may well be part of the data.
  const scrub = createScrubber(tokens.filter(([name]) => isSecretName(name)).map(([, token]) => token));
  const [inHeaders, inAddress] = [createScrubber(tokens.map(([, token]) => token)), scrubberFor(address)];
  const explain = (error: unknown) =>
    `${withSecretsHidden(address)}: ${clip(oneLine(inAddress.error(inHeaders.error(whatHappened(error)))), 400)}`;
  return async () => {
    const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers } });
    const end = async () => {
      await orAfterGrace(transport.terminateSession().catch(() => {}));
      await transport.close();
    };
    return { transport, explain, scrub, end };
  };
}
