import { unescape as percentDecode } from "node:querystring";
import { z } from "zod";
import { InputError, type Problem } from "../base/errors.js";
import { isJsonObject, type Json, type JsonObject } from "../base/json.js";
import { addressOf, servedBy } from "./address.js";
import { ANTHROPIC, makerOf, OPENAI, type Provider } from "./providers.js";
import { createScrubber, type Scrubber } from "./scrub.js";
import { type ApiName, isSecretName, type ModelSettings, modelSettingsSchema, redactSecrets } from "./settings.js";

/** Where one role's requests go, worked out from its settings and the environment. */
export interface Target {
  role: string;
  /** The name that the server knows. */
  model: string;
  provider: Provider | undefined;
  api: ApiName;
  stream: boolean;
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
  stream: z.boolean().optional(),
  num_retries: z.json().optional(),
  max_retries: z.json().optional(),
  drop_params: z.json().optional(),
  custom_llm_provider: z.string().nullish(),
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

function urlOf(role: string, given: string | undefined, provider: Provider | undefined): URL {
  const url = given ?? provider?.baseUrl;
  if (url) return new URL(url);
  throw new InputError({
    problem: `The ${role} model needs the address of your Azure resource.`,
    fix: `Set AZURE_API_BASE in the environment or in .env, or give --${role}-base-url, like https://NAME.openai.azure.com.`,
  });
}

/** A server with no provider is sent the key that its API's SDK would send, and Anthropic's only for its models. */
function usualKeyVariables(provider: Provider | undefined, model: string, api: ApiName): readonly string[] {
  if (provider || api !== "messages") return (provider ?? OPENAI).keyVariables;
  return makerOf(model) === ANTHROPIC ? ANTHROPIC.keyVariables : [];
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
  const { api = "chat", baseUrl: given = options.api_base ?? options.base_url } = settings;
  const { provider, model } = servedBy(role, settings.model, given !== undefined, options.custom_llm_provider);
  const url = urlOf(role, given, provider);
  const isAzure = provider?.name === "azure";
  const usualVersion = isAzure && !url.searchParams.has("api-version") ? env.AZURE_API_VERSION?.trim() : undefined;
  const { baseUrl, query } = addressOf(url, { provider, model, api }, options.api_version ?? usualVersion);
  const official = baseUrl === provider?.baseUrl;
  const authorization = basicAuthorization(url);
  const headers = { ...(authorization && { authorization }), ...options.headers, ...options.extra_headers };

  const inVariable = (name: string) => keyFrom(role, name, env[name]);
  const usual = usualKeyVariables(provider, model, api);
  const variables = settings.apiKeyEnv ? [settings.apiKeyEnv] : [`TAUSIM_${role.toUpperCase()}_API_KEY`, ...usual];
  const inArguments = settings.apiKeyEnv ? undefined : keyFrom(role, `--${role}-llm-args`, options.api_key);
  const key = inArguments ?? variables.reduce<Key | undefined>((found, name) => found ?? inVariable(name), undefined);
  const needsKey =
    settings.apiKeyEnv || ((official || isAzure) && usual.length > 0 && !Object.keys(headers).some(isSecretName));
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
    api,
    stream: settings.stream ?? options.stream ?? false,
    baseUrl,
    official,
    query,
    headers,
    key,
    missingKey: needsKey && !key ? missingKey : undefined,
    args,
    timeoutMs: Math.ceil(1000 * (settings.timeoutSeconds ?? options.timeout ?? 600)),
    scrub: createScrubber(secrets),
  };
}
