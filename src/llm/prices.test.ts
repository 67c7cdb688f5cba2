import { expect, it } from "vitest";
import type { Usage } from "../base/usage.js";
import { listPrice } from "./prices.js";
import { resolveTarget } from "./target.js";

const tariffOf = (model: string, baseUrl?: string) => listPrice(resolveTarget("agent", { model, baseUrl }, {}));
const used = (counts: Partial<Usage>): Usage => ({
  calls: 1,
  inputTokens: 1e5,
  outputTokens: 1e4,
  cost: null,
  ...counts,
});

it.each<[string, Partial<Usage>, number]>([
  ["gpt-4.1-2025-04-14", {}, 0.2 + 0.08],
  ["gpt-4.1", { cachedTokens: 2e5 }, 0.05 + 0.08],
  ["anthropic/claude-haiku-4-5", { cachedTokens: 5e4, cacheWriteTokens: 4e4 }, 0.01 + 0.005 + 0.05 + 0.05],
  ["gemini/gemini-2.5-pro", {}, 0.125 + 0.1],
  ["gemini/gemini-2.5-pro", { inputTokens: 1e6 }, 2.5 + 0.15],
  ["xai/grok-4-0709", {}, 0.3 + 0.15],
])("prices %s with %j", async (model, counts, cost) => {
  expect((await tariffOf(model))?.(used(counts))).toBeCloseTo(cost, 9);
});

it("prices an Azure deployment that is named after its model", async () => {
  expect((await tariffOf("azure/gpt-4.1", "https://mine.example"))?.(used({}))).toBeCloseTo(0.28, 9);
});

it.each([
  ["gpt-4.1-tuned-by-us", undefined],
  ["openai/gpt-4.1", "http://127.0.0.1:9/v1"],
  ["ollama/gpt-4.1", undefined],
  ["azure/production", "https://mine.example"],
])("has no price for %s at %s", async (model, baseUrl) => expect(await tariffOf(model, baseUrl)).toBeUndefined());
