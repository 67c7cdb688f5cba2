import type { Usage } from "../base/usage.js";
import type { ModelSettings } from "./settings.js";

export type Price = NonNullable<ModelSettings["price"]>;

/** List prices as published in 2025, in US dollars for a million tokens. The `price` setting overrides them. */
const LIST_PRICES = new Map<string, Price>([
  ["openai/gpt-4o", { input: 2.5, cachedInput: 1.25, output: 10 }],
  ["openai/gpt-4o-mini", { input: 0.15, cachedInput: 0.075, output: 0.6 }],
  ["openai/gpt-4.1", { input: 2, cachedInput: 0.5, output: 8 }],
  ["openai/gpt-4.1-mini", { input: 0.4, cachedInput: 0.1, output: 1.6 }],
  ["openai/gpt-4.1-nano", { input: 0.1, cachedInput: 0.025, output: 0.4 }],
  ["openai/gpt-5", { input: 1.25, cachedInput: 0.125, output: 10 }],
  ["openai/gpt-5-mini", { input: 0.25, cachedInput: 0.025, output: 2 }],
  ["openai/gpt-5-nano", { input: 0.05, cachedInput: 0.005, output: 0.4 }],
  ["openai/o3", { input: 2, cachedInput: 0.5, output: 8 }],
  ["openai/o4-mini", { input: 1.1, cachedInput: 0.275, output: 4.4 }],
  ["anthropic/claude-haiku-4-5", { input: 1, cachedInput: 0.1, output: 5 }],
  ["anthropic/claude-sonnet-4-5", { input: 3, cachedInput: 0.3, output: 15 }],
  ["anthropic/claude-opus-4-5", { input: 5, cachedInput: 0.5, output: 25 }],
  ["gemini/gemini-2.5-flash", { input: 0.3, cachedInput: 0.03, output: 2.5 }],
  ["gemini/gemini-2.5-pro", { input: 1.25, cachedInput: 0.125, output: 10 }],
]);

// Snapshots from before 2025 did not always cost what their family does.
const SNAPSHOT_DATE = /-202[5-9]-?\d\d-?\d\d$/;

export function listPrice(provider: string, model: string): Price | undefined {
  return LIST_PRICES.get(`${provider}/${model.replace(SNAPSHOT_DATE, "")}`);
}

export function costAt(price: Price, { inputTokens, outputTokens, cachedTokens = 0 }: Usage): number {
  const cached = Math.min(cachedTokens, inputTokens);
  const input = (inputTokens - cached) * price.input + cached * (price.cachedInput ?? price.input);
  return (input + outputTokens * price.output) / 1e6;
}
