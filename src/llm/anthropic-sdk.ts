import { BaseAnthropic } from "@anthropic-ai/sdk";
import type { Sdk } from "./sdk.js";

export const anthropicSdk: Sdk = {
  headers: ({ key }) => ({
    // The SDK's own version has no `temperature`, and this is the one that other servers of the API imitate.
    "anthropic-version": "2023-06-01",
    // Those servers differ in which of the two they read.
    "x-api-key": key?.value ?? null,
    authorization: key ? `Bearer ${key.value}` : null,
  }),
  client: (options) => new BaseAnthropic({ ...options, openTelemetry: false }),
};
