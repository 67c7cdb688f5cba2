import { afterEach, describe, expect, it, vi } from "vitest";
import { HELLO, modelServing } from "../../test/support/model-client.js";
import { settingsFrom } from "../settings/resolve.js";
import { createModel } from "./client.js";
import type { ModelSettings } from "./settings.js";
import { settled } from "./settle.js";
import { resolveTarget } from "./target.js";

const OWN = "http://127.0.0.1:9/v1";
const ANTHROPIC = "https://api.anthropic.com/v1";
const KEYS = { OPENAI_API_KEY: "openai", ANTHROPIC_API_KEY: "anthropic", GROQ_API_KEY: "groq" };

function placeOf(settings: ModelSettings, variables: NodeJS.ProcessEnv = {}) {
  const env = { ...KEYS, ...variables };
  const { model, baseUrl, api, key } = resolveTarget("agent", settled("agent", settings, env), env);
  return [model, baseUrl, api, key?.value];
}

afterEach(() => vi.unstubAllEnvs());

it.each<[ModelSettings, NodeJS.ProcessEnv, unknown[]]>([
  [{ model: "claude-x" }, {}, ["claude-x", ANTHROPIC, "messages", "anthropic"]],
  [{ model: "anthropic/x", api: "chat" }, {}, ["x", ANTHROPIC, "chat", "anthropic"]],
  [{ model: "anthropic/x", baseUrl: "https://api.anthropic.com" }, {}, ["x", ANTHROPIC, "messages", "anthropic"]],
  [{ model: "anthropic/x", baseUrl: OWN }, {}, ["x", OWN, "chat", "anthropic"]],
  [{ model: "anthropic/x" }, { ANTHROPIC_API_BASE: OWN }, ["x", OWN, "messages", "anthropic"]],
  [{ model: "gpt-4.1" }, { OPENAI_API_BASE: OWN }, ["gpt-4.1", OWN, "chat", "openai"]],
  [{ model: "openai/a/b" }, { OPENAI_API_BASE: OWN }, ["a/b", OWN, "chat", "openai"]],
  [{ model: "m", baseUrl: OWN }, { OPENAI_API_BASE: "http://other.test" }, ["m", OWN, "chat", "openai"]],
  [{ model: "claude-x" }, { OPENAI_API_BASE: OWN }, ["claude-x", ANTHROPIC, "messages", "anthropic"]],
  [{ model: "hosted_vllm/m" }, { HOSTED_VLLM_API_BASE: OWN }, ["m", OWN, "chat", undefined]],
  [
    { model: "a/b", args: { custom_llm_provider: "groq" } },
    {},
    ["a/b", "https://api.groq.com/openai/v1", "chat", "groq"],
  ],
  [{ model: "groq/b", args: { custom_llm_provider: "openai", api_base: OWN } }, {}, ["groq/b", OWN, "chat", "openai"]],
  [{ model: "x", args: { custom_llm_provider: "anthropic", api_base: OWN } }, {}, ["x", OWN, "messages", "anthropic"]],
])("places %j with %j", (settings, env, place) => expect(placeOf(settings, env)).toEqual(place));

it.each<[ModelSettings, NodeJS.ProcessEnv, RegExp]>([
  [{ model: "m", args: { custom_llm_provider: "bedrock" } }, {}, /custom_llm_provider.*"bedrock".*--agent-base-url/s],
  [{ model: "m" }, { OPENAI_API_BASE: "localhost" }, /OPENAI_API_BASE is not a URL/],
  [{ model: "claude-x" }, { ANTHROPIC_API_BASE: OWN }, /--agent-llm anthropic\/claude-x/],
  [{ model: "azure/mine" }, {}, /AZURE_API_BASE.*--agent-base-url/],
])("refuses %j with %j", (settings, env, message) => expect(() => placeOf(settings, env)).toThrow(message));

describe("stored settings", () => {
  const judgeAfter = async (stored: ModelSettings, judge?: Partial<ModelSettings>) =>
    (await settingsFrom({ models: { judge } }, { domain: "retail", models: { judge: stored } })).models.judge;

  it("of a new run say which API and address it began with", async () => {
    vi.stubEnv("OPENAI_API_BASE", OWN);
    const { models } = await settingsFrom({
      domain: "retail",
      models: { agent: { model: "claude-x" }, user: { model: "m" } },
    });
    expect(models).toEqual({ agent: { model: "claude-x", api: "messages" }, user: { model: "m", baseUrl: OWN } });
  });

  it("of a run in τ²-bench's own environment keep to chat", async () => {
    const { models } = await settingsFrom({
      domain: "retail",
      tau2Python: "python3",
      models: { agent: { model: "claude-x" } },
    });
    expect(models.agent).toEqual({ model: "claude-x", api: "chat" });
  });

  it.each([{ model: "azure/x" }, { model: "x", args: { custom_llm_provider: "bedrock" } }])(
    "of the first release go on at their gateway with %j",
    async (stored) => {
      const baseUrl = "http://gateway.invalid/v1";
      const once = await judgeAfter({ ...stored, baseUrl }, undefined);
      for (const settings of [once, await judgeAfter(once!, undefined)])
        expect(resolveTarget("judge", settings!, {})).toMatchObject({ model: stored.model, baseUrl });
    },
  );

  it("of a new run on Azure stay there when it is resumed", async () => {
    const begun = settled("judge", { model: "azure/x", baseUrl: "http://azure.invalid" }, {});
    const { baseUrl } = resolveTarget("judge", (await judgeAfter(begun, undefined))!, {});
    expect(baseUrl).toBe("http://azure.invalid/openai/v1");
  });

  it("of the first release go on by chat, even when the model is named again", async () => {
    for (const judge of [undefined, { model: "claude-x" }]) {
      expect(resolveTarget("judge", (await judgeAfter({ model: "claude-x" }, judge))!, {}).api).toBe("chat");
    }
  });

  it("pass nothing that was settled on to another model", async () => {
    expect(await judgeAfter({ model: "claude-x", api: "messages" }, { model: "gpt-4.1" })).toEqual({
      model: "gpt-4.1",
    });
    vi.stubEnv("OPENAI_API_BASE", OWN);
    expect(await judgeAfter({ model: "m", baseUrl: OWN }, { model: "groq/m" })).toEqual({ model: "groq/m" });
  });
});

describe("Azure", () => {
  it.each<[string, string, Partial<ModelSettings>, string]>([
    ["/", "2024-10-21", {}, "/openai/deployments/mine/chat/completions?api-version=2024-10-21"],
    [
      "",
      "1",
      { args: { api_version: "2025-01-01" } },
      "/openai/deployments/mine/chat/completions?api-version=2025-01-01",
    ],
    [
      "/openai/deployments/d/chat/completions?api-version=2",
      "1",
      {},
      "/openai/deployments/d/chat/completions?api-version=2",
    ],
    ["", "2025-04-01-preview", { api: "responses" }, "/openai/responses?api-version=2025-04-01-preview"],
    ["", "", {}, "/openai/v1/chat/completions"],
    ["/openai/v1/", "2024-10-21", {}, "/openai/v1/chat/completions"],
  ])("at %j, version %j and %j is sent its own key at %s", async (path, version, settings, url) => {
    const seen = vi.fn();
    const { baseUrl, requests } = await modelServing((_, { url, headers }) => {
      seen(url, headers["api-key"], headers.authorization);
      return { status: 200, body: { choices: [{ message: { content: "Hi" } }], output: [{ type: "function_call" }] } };
    });
    vi.stubEnv("AZURE_API_BASE", new URL(baseUrl).origin + path).stubEnv("AZURE_API_VERSION", version);
    vi.stubEnv("AZURE_API_KEY", "azure-key").stubEnv("OPENAI_API_KEY", "openai-key");
    await (await createModel("agent", settled("agent", { model: "azure/mine", ...settings }))).complete(HELLO);
    expect([seen.mock.calls, requests[0]?.model]).toEqual([[[url, "azure-key", undefined]], "mine"]);
  });

  it("does not fall back on OpenAI's key", () => {
    const { key, missingKey } = resolveTarget("agent", { model: "azure/mine", baseUrl: OWN }, KEYS);
    expect([key, missingKey?.fix]).toEqual([undefined, expect.stringContaining("AZURE_API_KEY")]);
  });
});
