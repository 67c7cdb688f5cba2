import { InputError } from "../base/errors.js";
import { suggest } from "../base/suggest.js";
import { makerOf, PROVIDER_NAMES, type Provider, providerNamed } from "./providers.js";
import type { ApiName } from "./settings.js";

/** LiteLLM's names for a server that takes OpenAI's requests. */
const COMPATIBLE = ["custom_openai", "openai_like", "litellm_proxy"];

function unknownProvider(role: string, flag: string, name: string): InputError {
  return new InputError({
    field: `--${role}-${flag}`,
    problem: `unknown provider "${name}"`,
    fix: `${suggest(name, PROVIDER_NAMES)} For any other OpenAI-compatible server or gateway, name no provider and give --${role}-base-url.`,
  });
}

/** Who serves a model, and under what name. `custom` is LiteLLM's `custom_llm_provider`, which outranks a prefix. */
export function servedBy(role: string, name: string, hasUrl: boolean, custom?: string | null) {
  const [prefix = "", ...rest] = name.split("/");
  const named = rest.length > 0 ? providerNamed(prefix) : undefined;
  if (custom) {
    const provider = providerNamed(COMPATIBLE.includes(custom) && hasUrl ? "openai" : custom);
    if (!provider) throw unknownProvider(role, "llm-args: custom_llm_provider", custom);
    return { provider, model: provider === named ? rest.join("/") : name };
  }
  if (named) return { provider: named, model: rest.join("/") };
  if (hasUrl) return { provider: undefined, model: name };
  if (rest.length === 0) return { provider: makerOf(name), model: name };
  throw unknownProvider(role, "llm", prefix);
}

/** Azure's API without dated versions takes the deployment in the body, as OpenAI's takes a model. */
function azurePath(path: string, deployment: string, api: ApiName, version: string | undefined): string {
  if (/\/openai\/(v1$|deployments\/)/.test(path)) return path;
  const root = `${path.replace(/\/openai$/, "")}/openai`;
  if (!/^\d/.test(version ?? "")) return `${root}/v1`;
  return api === "responses" ? root : `${root}/deployments/${encodeURIComponent(deployment)}`;
}

/** The address to which an API's own path is added, with no credentials and no query, and the query for it. */
export function addressOf(
  url: URL,
  { provider, model, api }: { provider: Provider | undefined; model: string; api: ApiName },
  version: string | undefined,
): { baseUrl: string; query: Record<string, string> } {
  const query = { ...Object.fromEntries(url.searchParams), ...(version && { "api-version": version }) };
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages)$/, "");
  const at = (whole: string) => ({ baseUrl: url.origin + whole, query });
  if (api === "messages") return at(`${path.replace(/\/v1$/, "")}/v1`);
  if (provider?.name === "azure") {
    const whole = azurePath(path, model, api, query["api-version"]);
    // That API refuses a dated version.
    if (whole.endsWith("/v1") && query["api-version"] !== "preview") delete query["api-version"];
    return at(whole);
  }
  // Ollama's address is usually given without the path of its compatible API.
  return at(path === "" && provider?.name === "ollama" ? "/v1" : path);
}
