import OpenAI from "openai";
import type { Sdk } from "./sdk.js";

export const openAiSdk: Sdk = {
  headers({ key, provider }): Record<string, string | null> {
    if (key && provider?.keyHeader) return { authorization: null, [provider.keyHeader]: key.value };
    return { authorization: key ? `Bearer ${key.value}` : null };
  },
  accountHeaders: ({ official, provider }) =>
    official && provider?.name === "openai" ? ["openai-organization", "openai-project"] : [],
  client: (options) => new OpenAI(options),
};
