import type { Usage } from "../base/usage.js";
import type { ModelSettings } from "./settings.js";
import type { Target } from "./target.js";

export type Price = NonNullable<ModelSettings["price"]>;

/** What one call cost, in US dollars. */
export type Tariff = (usage: Usage) => number | null;

/** The cache's tokens are a part of the prompt's, whatever a server claims. */
function cacheTokens({ inputTokens, cachedTokens = 0, cacheWriteTokens = 0 }: Usage) {
  const read = Math.min(cachedTokens, inputTokens);
  return { read, written: Math.min(cacheWriteTokens, inputTokens - read) };
}

export function costAt({ input, output, cachedInput = input, cacheWrite = input }: Price, usage: Usage): number {
  const { read, written } = cacheTokens(usage);
  const prompt = (usage.inputTokens - read - written) * input + read * cachedInput + written * cacheWrite;
  return (prompt + usage.outputTokens * output) / 1e6;
}

/** The provider's published price, which holds only at its own address. The table is large, so it loads only then. */
export async function listPrice({ provider, official, model }: Target): Promise<Tariff | undefined> {
  const isHosted = provider?.baseUrl === undefined || (official && provider.keyVariables.length > 0);
  if (!provider || !isHosted || provider.reportsCost) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const options = { providerId: provider.name };
  // An entry without a price for tokens would read as free.
  if (calcPrice({}, model, options)?.model_price.input_mtok === undefined) return undefined;
  return (usage) => {
    const { read, written } = cacheTokens(usage);
    const tokens = { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens };
    const counts = { ...tokens, cache_read_tokens: read, cache_write_tokens: written };
    return calcPrice(counts, model, options)?.total_price ?? null;
  };
}
