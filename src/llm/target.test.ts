import { afterEach, describe, expect, it, vi } from "vitest";
import { failureOf, HELLO, modelServing } from "../../test/support/model-client.js";
import { InputError } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import { createModel } from "./client.js";
import type { ModelSettings } from "./settings.js";
import { resolveTarget } from "./target.js";

const OWN = "http://127.0.0.1:9/v1";
const KEY = "sk-test/0123456789abcdef";

afterEach(() => vi.unstubAllEnvs());

describe("names", () => {
  it.each([
    ["gpt-4.1", undefined, "gpt-4.1", "https://api.openai.com/v1"],
    ["claude-sonnet-4-5", undefined, "claude-sonnet-4-5", "https://api.anthropic.com/v1"],
    ["openrouter/qwen/qwen3-32b", undefined, "qwen/qwen3-32b", "https://openrouter.ai/api/v1"],
    ["ollama_chat/qwen3:8b", "http://box.test:11434", "qwen3:8b", "http://box.test:11434/v1"],
    ["HuggingFaceTB/SmolLM2", OWN, "HuggingFaceTB/SmolLM2", OWN],
    ["openai/agent", `${OWN}/chat/completions/`, "agent", OWN],
    ["vllm/openai/gpt-oss-20b", OWN, "openai/gpt-oss-20b", OWN],
  ])("reads %s at %s", (name, url, model, baseUrl) => {
    expect(resolveTarget("agent", { model: name, baseUrl: url }, {})).toMatchObject({ model, baseUrl });
  });

  it("suggests a provider, or a URL", async () => {
    await expect(createModel("user", { model: "antropic/x" })).rejects.toThrow(
      /--user-llm.*"anthropic".*--user-base-url/s,
    );
  });

  it.each<JsonObject>([{ stream: "yes" }, { messages: [] }, { api_base: "localhost" }])("refuses %j", async (args) => {
    await expect(createModel("judge", { model: "m", baseUrl: OWN, args })).rejects.toThrow(/^--judge-llm-args: /);
  });

  it("does not follow OPENAI_BASE_URL, and says so", async () => {
    vi.stubEnv("OPENAI_BASE_URL", OWN).stubEnv("OPENAI_API_KEY", KEY);
    const warn = vi.fn();
    await createModel("agent", { model: "gpt-4.1" }, { warn });
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/OPENAI_BASE_URL.*api\.openai\.com.*--agent-base-url/));
  });
});

describe("keys", () => {
  const env = { MINE: "mine", TAUSIM_USER_API_KEY: "role", OPENAI_API_KEY: "openai", GROQ_API_KEY: "groq" };

  it.each<[string, ModelSettings, string | undefined]>([
    ["user", { model: "groq/m", apiKeyEnv: "MINE", args: { api_key: "args" } }, "mine"],
    ["user", { model: "groq/m", args: { api_key: "args" } }, "args"],
    ["user", { model: "groq/m" }, "role"],
    ["agent", { model: "groq/m" }, "groq"],
    ["agent", { model: "m", baseUrl: OWN }, "openai"],
    ["agent", { model: "vllm/m", baseUrl: OWN }, undefined],
    ["agent", { model: "xai/m" }, undefined],
  ])("for the %s with %j uses %s", (role, settings, key) => {
    expect(resolveTarget(role, settings, env).key?.value).toBe(key);
  });

  it("are needed by a hosted provider and by a variable that was named", async () => {
    vi.stubEnv("XAI_API_KEY", "").stubEnv("UNSET", "");
    await expect(createModel("stop", { model: "xai/grok-3" })).rejects.toThrow(InputError);
    await expect(createModel("stop", { model: "xai/grok-3" })).rejects.toThrow(/XAI_API_KEY.*--stop-api-key-env/);
    await expect(createModel("stop", { model: "m", baseUrl: OWN, apiKeyEnv: "UNSET" })).rejects.toThrow(/Set UNSET/);
  });

  it("are not quoted when they cannot be sent", async () => {
    const create = () => createModel("agent", { model: "m", baseUrl: OWN, args: { api_key: `${KEY}\nmore` } });
    await expect(create()).rejects.toThrow(/line break/);
    expect(await create().catch(String)).not.toContain(KEY);
  });

  it("and OpenAI's own headers are absent for a server that has none", async () => {
    vi.stubEnv("OPENAI_API_KEY", KEY).stubEnv("OPENAI_ORG_ID", "org").stubEnv("OPENAI_CUSTOM_HEADERS", "x-mine: 1");
    const { ask } = await modelServing((_, { headers }) => Object.keys(headers).sort().join(" "), { model: "vllm/m" });
    expect((await ask()).content).toBe("accept connection content-length content-type host user-agent");
  });

  it("are not replaced by a key that the SDK finds in the environment", async () => {
    vi.stubEnv("OPENAI_ADMIN_KEY", "admin").stubEnv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer other");
    const { ask } = await modelServing((_, { headers }) => String(headers.authorization === `Bearer ${KEY}`), {
      args: { api_key: KEY },
    });
    expect((await ask()).content).toBe("true");
  });

  it("go in headers, like LiteLLM's other client options, and never in the body", async () => {
    const seen = vi.fn();
    const { baseUrl, requests } = await modelServing((_, { url, headers }) => {
      seen(url, headers.authorization, headers["x-team"]);
      return "Hi";
    });
    const options = { api_key: KEY, api_base: `${baseUrl}?a=1`, api_version: "v2", extra_headers: { "X-Team": "red" } };
    const args = { ...options, num_retries: 3, timeout: 30, extra_body: { top_k: 5 } };
    await (await createModel("agent", { model: "m", args })).complete(HELLO);
    expect(seen).toHaveBeenCalledWith("/v1/chat/completions?a=1&api-version=v2", `Bearer ${KEY}`, "red");
    expect(requests).toEqual([{ model: "m", top_k: 5, messages: expect.any(Array) }]);
  });

  it("are hidden when a server repeats them in an error or a reply", async () => {
    const args = { api_key: KEY };
    const body = `${"x".repeat(380)} ${KEY} ${encodeURIComponent(KEY)}`;
    const refusing = await modelServing(() => ({ status: 401, body: `Bad key sk-te****cdef ${body}` }), { args });
    const { message } = await failureOf(refusing.ask());
    expect(message).toContain("Bad key [redacted]");
    expect(message).not.toMatch(/sk-te|cdef/);
    const repeating = await modelServing((_, { headers }) => `You sent ${headers.authorization}`, { args });
    expect((await repeating.ask()).content).toBe("You sent Bearer [redacted]");
  });

  it("in a URL are sent and never shown", async () => {
    const { baseUrl } = await modelServing((_, { url, headers }) => {
      const pair = Buffer.from(headers.authorization?.slice(6) ?? "", "base64");
      return { status: 401, body: `${url} ${headers.authorization} ${pair}` };
    });
    const secretUrl = `${baseUrl.replace("//", "//me:p%40ssword1@")}?key=query-secret`;
    const { message } = await failureOf(
      (await createModel("agent", { model: "m", baseUrl: secretUrl })).complete(HELLO),
    );
    expect(message).toContain("/v1/chat/completions?key=[redacted] [redacted] me:[redacted]");
    expect(message).not.toMatch(/ssword1|query-secret/);
  });

  it("that are placeholders do not change what a model says", async () => {
    const { ask } = await modelServing(() => "There are none left.", { args: { api_key: "none" } });
    expect((await ask()).content).toBe("There are none left.");
  });
});
