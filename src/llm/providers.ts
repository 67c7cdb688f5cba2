export interface Provider {
  name: string;
  /** Absent when each customer has an address of their own. */
  baseUrl?: string;
  /** Where its key is usually kept. A server of one's own needs none. */
  keyVariables: readonly string[];
  /** The header for its key, if that is not a bearer token. */
  keyHeader?: string;
  /** The one name for the output limit that it accepts with every model. */
  limitArgument?: "max_tokens" | "max_completion_tokens";
  /** What its Chat Completions accept and then do not apply. */
  ignores?: readonly string[];
  reportsCost?: boolean;
}

export const OPENAI: Provider = {
  name: "openai",
  baseUrl: "https://api.openai.com/v1",
  keyVariables: ["OPENAI_API_KEY"],
  limitArgument: "max_completion_tokens",
};

export const ANTHROPIC = {
  name: "anthropic",
  baseUrl: "https://api.anthropic.com/v1",
  keyVariables: ["ANTHROPIC_API_KEY"],
  ignores: ["strict", "seed", "response_format", "reasoning_effort"],
} satisfies Provider;

const PROVIDERS: readonly Provider[] = [
  OPENAI,
  ANTHROPIC,
  { name: "azure", keyVariables: ["AZURE_API_KEY", "AZURE_OPENAI_API_KEY"], keyHeader: "api-key" },
  {
    name: "gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  },
  {
    name: "openrouter",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariables: ["OPENROUTER_API_KEY"],
    reportsCost: true,
  },
  { name: "deepseek", baseUrl: "https://api.deepseek.com/v1", keyVariables: ["DEEPSEEK_API_KEY"] },
  { name: "xai", baseUrl: "https://api.x.ai/v1", keyVariables: ["XAI_API_KEY"] },
  { name: "groq", baseUrl: "https://api.groq.com/openai/v1", keyVariables: ["GROQ_API_KEY"] },
  { name: "mistral", baseUrl: "https://api.mistral.ai/v1", keyVariables: ["MISTRAL_API_KEY"] },
  {
    name: "together",
    baseUrl: "https://api.together.xyz/v1",
    keyVariables: ["TOGETHER_API_KEY", "TOGETHERAI_API_KEY"],
  },
  { name: "fireworks", baseUrl: "https://api.fireworks.ai/inference/v1", keyVariables: ["FIREWORKS_API_KEY"] },
  {
    name: "ollama",
    baseUrl: "http://127.0.0.1:11434/v1",
    keyVariables: [],
    limitArgument: "max_tokens",
    ignores: ["tool_choice"],
  },
  { name: "vllm", baseUrl: "http://127.0.0.1:8000/v1", keyVariables: [] },
  { name: "llamacpp", baseUrl: "http://127.0.0.1:8080/v1", keyVariables: [] },
  { name: "lm_studio", baseUrl: "http://127.0.0.1:1234/v1", keyVariables: [] },
];

export const PROVIDER_NAMES = PROVIDERS.map(({ name }) => name);

/** LiteLLM's spellings, so that τ²-bench command lines carry over. */
const ALIASES = new Map([
  ["ollama_chat", "ollama"],
  ["hosted_vllm", "vllm"],
  ["together_ai", "together"],
  ["fireworks_ai", "fireworks"],
]);

const FAMILIES = new Map([
  ["claude", "anthropic"],
  ["gemini", "gemini"],
  ["grok", "xai"],
  ["deepseek", "deepseek"],
]);

export function providerNamed(prefix: string): Provider | undefined {
  const wanted = ALIASES.get(prefix) ?? prefix;
  return PROVIDERS.find(({ name }) => name === wanted);
}

/** Where LiteLLM looks for a provider's address. */
export function addressVariables({ name }: Provider): string[] {
  const aliases = [...ALIASES].flatMap(([alias, meant]) => (meant === name ? [alias] : []));
  return [name, ...aliases].map((spelling) => `${spelling.toUpperCase()}_API_BASE`);
}

/** Who serves a model that is named with neither a prefix nor a URL. */
export function makerOf(model: string): Provider {
  return providerNamed(FAMILIES.get(model.split("-")[0] ?? "") ?? "") ?? OPENAI;
}
