import { InputError } from "../base/errors.js";
import { servedBy } from "./address.js";
import { textIn } from "./lenient.js";
import { ANTHROPIC, addressVariables, OPENAI } from "./providers.js";
import { type ModelSettings, modelSettingsSchema } from "./settings.js";

const urlOf = ({ baseUrl, args }: ModelSettings): string => baseUrl ?? textIn(args?.api_base ?? args?.base_url);

/** The address in LiteLLM's variable for the model's provider. Its key is meant for that server alone. */
function addressIn(env: NodeJS.ProcessEnv, role: string, { model, args }: ModelSettings): string | undefined {
  const custom = textIn(args?.custom_llm_provider);
  const { provider } = servedBy(role, model, false, custom);
  const variable = provider && addressVariables(provider).find((name) => env[name]?.trim());
  if (!variable) return undefined;
  const url = modelSettingsSchema.shape.baseUrl.safeParse(env[variable]?.trim()).data;
  if (!url) {
    const fix = `Write it like https://example.com/v1, or give --${role}-base-url.`;
    throw new InputError({ problem: `${variable} is not a URL`, fix });
  }
  // At a URL, a name with no provider would be sent OpenAI's key.
  if (provider === OPENAI || custom || model.includes("/")) return url;
  throw new InputError({
    problem: `${variable} is set, and the ${role} model ${model} names no provider`,
    fix: `To use that address, write --${role}-llm ${provider.name}/${model}. Otherwise unset it.`,
  });
}

const isAzure = ({ model }: ModelSettings) => model.startsWith("azure/");
const isRouted = (settings: ModelSettings) => isAzure(settings) || Boolean(settings.args?.custom_llm_provider);

function isAnthropic(role: string, settings: ModelSettings): boolean {
  const [url, custom] = [urlOf(settings), textIn(settings.args?.custom_llm_provider)];
  if (url && !custom) return URL.canParse(url) && new URL(url).origin === new URL(ANTHROPIC.baseUrl).origin;
  return servedBy(role, settings.model, Boolean(url), custom).provider === ANTHROPIC;
}

/**
 * For a model that is newly named: its address and API where they follow from the environment or from a default that
 * has changed. They are stored, so a run goes on where and as it began, and settings without an API always mean chat.
 */
export function settled(role: string, settings: ModelSettings, env: NodeJS.ProcessEnv = process.env): ModelSettings {
  if (settings.inCode) return settings;
  const baseUrl = urlOf(settings) ? undefined : addressIn(env, role, settings);
  const api = settings.api ?? (isAnthropic(role, settings) ? "messages" : isRouted(settings) ? "chat" : undefined);
  return { ...settings, ...(baseUrl && { baseUrl }), ...(api && { api }) };
}

/** Stored settings that are routed and have no API are the first release's, which read neither sign. They go on so. */
export function asBegun(settings: ModelSettings): ModelSettings {
  if (settings.api || !isRouted(settings)) return settings;
  const { custom_llm_provider: _, ...args } = settings.args ?? {};
  return { ...settings, args: isAzure(settings) ? { ...args, custom_llm_provider: "openai" } : args };
}

/** Stored settings without what was settled for their model, which another model must not inherit. */
export function unsettled(role: string, settings: ModelSettings, env: NodeJS.ProcessEnv = process.env): ModelSettings {
  const isFromVariable = Object.entries(env).some(
    ([name, value]) => name.endsWith("_API_BASE") && settings.baseUrl && value?.trim() === settings.baseUrl,
  );
  const rest = isFromVariable ? { ...settings, baseUrl: undefined } : settings;
  return rest.api === "messages" && isAnthropic(role, rest) ? { ...rest, api: undefined } : rest;
}
