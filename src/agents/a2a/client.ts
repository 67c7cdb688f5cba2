import { AGENT_CARD_PATH, type AgentCard } from "@a2a-js/sdk";
import { type Client, ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { codeOf, InputError, messageOf } from "../../base/errors.js";
import { isJsonObject, tryParseJson } from "../../base/json.js";
import type { Scrubber } from "../../llm/scrub.js";
import { ANOTHER_TOKEN, authorization, type Poster, posterTo, unreachable, urlOfAgent } from "../post.js";
import { withSecretsHidden } from "../secrets.js";

const CARD_TIMEOUT_MS = 30_000;
/** Most agents that are deployed still speak version 0.3. */
const legacyCompat = { enabled: true };

async function cardAt(given: URL): Promise<AgentCard> {
  const url = new URL(given);
  if (!url.pathname.endsWith(".json")) url.pathname = url.pathname.replace(/\/*$/, `/${AGENT_CARD_PATH}`);
  url.username = url.password = "";
  const shown = withSecretsHidden(url.href);
  const signal = AbortSignal.timeout(CARD_TIMEOUT_MS);
  const [status, text] = await fetch(url, { headers: authorization(given), redirect: "manual", signal })
    .then(async (response) => [response.status, await response.text()] as const)
    .catch((error: Error) =>
      Promise.reject(unreachable(shown, codeOf(error.cause) ?? messageOf(error.cause ?? error))),
    );
  const card = tryParseJson(text.trim());
  try {
    if (status === 200 && isJsonObject(card))
      return new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(card);
  } catch {
    // It is JSON, but no card.
  }
  throw new InputError({
    field: "agent",
    problem: `${shown} answered HTTP ${status}, with no agent card`,
    fix: [401, 403].includes(status) ? ANOTHER_TOKEN : "After a2a:, give the agent's base URL or that of its card.",
  });
}

/** A client for the agent whose card is at this address. */
export async function clientFor(address: string, scrub: Scrubber): Promise<Client> {
  const given = urlOfAgent(address);
  const card = await cardAt(given);
  let poster: Promise<Poster> | undefined;
  const fetchImpl: typeof fetch = async (named, init) => {
    // Only the path is taken from the card. Its host could be anyone's, and is often wrong behind a proxy or container.
    const { pathname, search } = new URL(String(named), given);
    const url = Object.assign(new URL(given), { pathname }, search && { search });
    poster ??= posterTo(url, scrub, Object.fromEntries(new Headers(init?.headers)));
    return new Response(await (await poster)(String(init?.body), init?.signal ?? new AbortController().signal));
  };
  const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl, legacyCompat })] });
  return factory.createFromAgentCard(card).catch(() => {
    throw new InputError({
      field: "agent",
      problem: `the card of ${withSecretsHidden(address)} offers no JSON-RPC interface`,
      fix: "Turn that on in the agent's server, or call the agent from a module.",
    });
  });
}
