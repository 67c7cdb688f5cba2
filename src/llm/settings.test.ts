import { expect, it } from "vitest";
import { modelSettingsSchema, redactSecrets, withoutSecrets } from "./settings.js";

it("removes secrets at any depth and says where they were", () => {
  const kept = { max_tokens: 9, max_completion_tokens: 9, prompt_cache_key: "run", eos_token: "</s>" };
  const given = {
    model: "m",
    apiKeyEnv: "MY_KEY",
    baseUrl: "https://me:hunter2@host.test/v1?api-version=1&key=k1",
    args: {
      ...kept,
      api_key: "k2",
      api_base: "https://k3@host.test/v1",
      extra_headers: { "X-Anything": "k4" },
      fallbacks: [{ model: "n", accessToken: "k5", aws_secret_access_key: "k6", Authorization: "k7" }],
    },
  };
  const before = structuredClone(given);
  expect(withoutSecrets(given)).toEqual({
    settings: {
      model: "m",
      apiKeyEnv: "MY_KEY",
      baseUrl: "https://host.test/v1?api-version=1",
      args: { ...kept, api_base: "https://host.test/v1", fallbacks: [{ model: "n" }] },
    },
    removed: [
      "baseUrl (user and password)",
      "baseUrl (key)",
      "args.api_key",
      "args.api_base (user and password)",
      "args.extra_headers",
      "args.fallbacks[0].accessToken",
      "args.fallbacks[0].aws_secret_access_key",
      "args.fallbacks[0].Authorization",
    ],
  });
  expect(given).toEqual(before);
});

it("leaves harmless settings exactly as they are", () => {
  const settings = { model: "m", baseUrl: "http://localhost:8000", args: { temperature: 0, stop: ["a://"] } };
  expect(withoutSecrets(settings)).toEqual({ settings, removed: [] });
});

it.each(["apiKey", "APIKey", "x-api-key", "hf_token", "OPENAI_API_KEY", "api_keys", "client_secret"])(
  "drops %s from imported arguments",
  (name) => expect(redactSecrets({ [name]: "k", seed: 1 })).toEqual({ seed: 1 }),
);

it("refuses a key given as a variable's name, without repeating it", () => {
  const { error } = modelSettingsSchema.safeParse({ model: "m", apiKeyEnv: "gsk_abc123" });
  expect(error?.message).toContain("not the key");
  expect(error?.message).not.toContain("abc123");
});
