import { unescape as percentDecode } from "node:querystring";
import { z } from "zod";
import { InputError, type Problem } from "../base/errors.js";
import { isJsonObject, type Json, type JsonObject } from "../base/json.js";
import { suggest } from "../base/suggest.js";
import { listPrice, type Price } from "./prices.js";
import { makerOf, OPENAI, PROVIDER_NAMES, type Provider, providerNamed } from "./providers.js";
import { createScrubber, type Scrubber } from "./scrub.js";
import { isSecretName, type ModelSettings, modelSettingsSchema, redactSecrets } from "./settings.js";

/** Where one role's requests go, worked out from its settings and the environment. */
export interface Target {
  role: string;
  /** The name that the server knows. */
  model: string;
  provider: Provider | undefined;
  /** Has no credentials and no query, so it can be shown. */
  baseUrl: string;
  /** Whether `baseUrl` is the provider's usual one. */
  official: boolean;
  query: Record<string, string>;
  headers: Record<string, string>;
  key: Key | undefined;
  /** Why no request can be made, when a key is needed and there is none. */
  missingKey: Problem | undefined;
  /** The arguments that belong in the request body. */
  args: JsonObject;
  timeoutMs: number;
  listPrice: Price | undefined;
  scrub: Scrubber;
}

interface Key {
  value: string;
  source: string;
}

const HEADER_VALUE = /^[\x20-\x7e]*$/;
const headersSchema = z.record(z.string().regex(/^[\w-]+$/), z.string().regex(HEADER_VALUE, "expected plain ASCII"));
const setByHarness = z.never("tausim sets this itself; leave it out").optional();

/** Arguments that LiteLLM, and so τ²-bench, treats as client options. The rest are for the model. */
const clientOptionsSchema = z.object({
  api_key: z.string().nullish(),
  api_base: modelSettingsSchema.shape.baseUrl,
  base_url: modelSettingsSchema.shape.baseUrl,
  api_version: z.string().optional(),
  headers: headersSchema.optional(),
  extra_headers: headersSchema.optional(),
  extra_body: modelSettingsSchema.shape.args,
  timeout: modelSettingsSchema.shape.timeoutSeconds,
  stream: z.literal(false, "replies are not streamed; leave it out").optional(),
  num_retries: z.json().optional(),
  max_retries: z.json().optional(),
  drop_params: z.json().optional(),
  custom_llm_provider: z.json().optional(),
  model: setByHarness,
  messages: setByHarness,
  input: setByHarness,
  instructions: setByHarness,
  tools: setByHarness,
});

function splitArguments(role: string, args: JsonObject) {
  const parsed = clientOptionsSchema.safeParse(args);
  if (!parsed.success) {
    const field = `--${role}-llm-args`;
    throw new InputError(
      parsed.error.issues.map(({ path, message }) => ({ field, problem: `${path.join(".")}: ${message}` })),
    );
  }
  const forModel = Object.entries({ ...args, ...parsed.data.extra_body }).filter(
    ([name]) => !Object.hasOwn(clientOptionsSchema.shape, name),
  );
  return { options: parsed.data, args: Object.fromEntries(forModel) };
}

function locate(role: string, name: string, url: string | undefined) {
  const [prefix = "", ...rest] = name.split("/");
  const named = rest.length > 0 ? providerNamed(prefix) : undefined;
  if (named) return { provider: named, model: rest.join("/"), url: new URL(url ?? named.baseUrl) };
  if (url) return { provider: undefined, model: name, url: new URL(url) };
  if (rest.length === 0) return { provider: makerOf(name), model: name, url: new URL(makerOf(name).baseUrl) };
  throw new InputError({
    field: `--${role}-llm`,
    problem: `unknown provider "${prefix}"`,
    fix: `${suggest(prefix, PROVIDER_NAMES)} For any other OpenAI-compatible server, add --${role}-base-url.`,
  });
}

function baseOf(url: URL, provider: Provider | undefined): string {
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses)$/, "");
  // Ollama's address is usually given without the path of its compatible API.
  return url.origin + (path === "" && provider?.name === "ollama" ? "/v1" : path);
}

function keyFrom(role: string, source: string, text: string | null | undefined): Key | undefined {
  const value = text?.trim();
  if (!value) return undefined;
  if (HEADER_VALUE.test(value)) return { value, source };
  throw new InputError({
    problem: `The ${role} model's key in ${source} holds a line break or a character that is not ASCII.`,
    fix: "Copy the key again.",
  });
}

/** A header may carry a key under any name. Other values, such as a date, must survive in replies. */
const TOKEN = /^((Bearer|Basic) )?(?=.*\d)(?=.*[a-z])[\w+/=.-]{16,}$/i;

function secretTexts(secret: Json): string[] {
  if (typeof secret === "string") return [secret, percentDecode(secret), secret.replace(/^(Bearer|Basic) /i, "")];
  if (!isJsonObject(secret)) return [];
  return Object.entries(secret).flatMap(([name, value]) =>
    isSecretName(name) || TOKEN.test(String(value)) ? secretTexts(value) : [],
  );
}

function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString("base64")}`;
}

export function resolveTarget(role: string, settings: ModelSettings, env: NodeJS.ProcessEnv = process.env): Target {
  const { options, args } = splitArguments(role, settings.args ?? {});
  const { provider, model, url } = locate(
    role,
    settings.model,
    settings.baseUrl ?? options.api_base ?? options.base_url,
  );
  const baseUrl = baseOf(url, provider);
  const official = baseUrl === provider?.baseUrl;
  const authorization = basicAuthorization(url);
  const headers = { ...(authorization && { authorization }), ...options.headers, ...options.extra_headers };

  const inVariable = (name: string) => keyFrom(role, name, env[name]);
  const usual = (provider ?? OPENAI).keyVariables;
  const variables = settings.apiKeyEnv ? [settings.apiKeyEnv] : [`TAUSIM_${role.toUpperCase()}_API_KEY`, ...usual];
  const inArguments = settings.apiKeyEnv ? undefined : keyFrom(role, `--${role}-llm-args`, options.api_key);
  const key = inArguments ?? variables.reduce<Key | undefined>((found, name) => found ?? inVariable(name), undefined);
  const needsKey = settings.apiKeyEnv || (official && usual.length > 0 && !Object.keys(headers).some(isSecretName));
  const missingKey = {
    problem: `The ${role} model ${settings.model} needs an API key.`,
    fix: `Set ${variables.toReversed().join(" or ")} in the environment or in .env, or name another variable with --${role}-api-key-env.`,
  };

  const secrets = key ? [key.value] : [];
  redactSecrets([url.href, headers, settings.args ?? {}], (_, secret) => secrets.push(...secretTexts(secret)));
  return {
    role,
    model,
    provider,
    baseUrl,
    official,
    query: {
      ...Object.fromEntries(url.searchParams),
      ...(options.api_version && { "api-version": options.api_version }),
    },
    headers,
    key,
    missingKey: needsKey && !key ? missingKey : undefined,
    args,
    timeoutMs: Math.ceil(1000 * (settings.timeoutSeconds ?? options.timeout ?? 600)),
    listPrice: official ? listPrice(provider.name, model) : undefined,
    scrub: createScrubber(secrets),
  };
}
