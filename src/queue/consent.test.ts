import { resolve } from "node:path";
import { describe, expect, it } from "vitest";
import type { RunOptions } from "../settings/options.js";
import { settingsFrom } from "../settings/resolve.js";
import { consentTo } from "./consent.js";

const asking = (options: Partial<RunOptions>) => settingsFrom({ domain: "retail", ...options });
const model = (settings: object) => ({ models: { judge: { model: "m", ...settings } } });

describe("a worker", () => {
  it.each<[Partial<RunOptions>, string]>([
    [{ agent: "cmd:python3 agent.py" }, "cmd:python3 agent.py"],
    [{ agent: "agent.ts" }, "agent.ts"],
    [{ agent: "http://agent.test/turn" }, "http://agent.test/turn"],
    [{ stopController: "stop.ts" }, "stop.ts"],
    [{ cache: { dir: "replies" } }, "replies"],
    [model({ baseUrl: "https://gpu.test/v1" }), "https://gpu.test"],
    [model({ model: "openai/m", args: { api_base: "https://gpu.test/v1" } }), "https://gpu.test/v1/"],
    [model({ apiKeyEnv: "OTHER_SECRET" }), "OTHER_SECRET"],
  ])("obeys %j only when it is allowed", async (options, allowed) => {
    const settings = await asking(options);
    expect(() => consentTo(settings, { allow: ["something else"] })).toThrow("--allow");
    expect(consentTo(settings, { allow: [allowed] }).settings).toEqual(settings);
  });

  it.each([
    "https://gpu.test.other.test/v1",
    "https://gpu.test:444/v1",
    "http://gpu.test/v1",
    "https://gpu.test@other.test",
  ])("does not take %s for https://gpu.test", async (baseUrl) => {
    const settings = await asking(model({ baseUrl }));
    expect(() => consentTo(settings, { allow: ["https://gpu.test"] })).toThrow("--allow");
  });

  it.each([model({ model: "anthropic/m" }), model({ baseUrl: "http://localhost:8000/v1" }), { agent: "oracle" }])(
    "needs no consent for %j",
    async (options) => {
      const settings = await asking(options);
      expect(consentTo(settings, { allow: [] }).settings).toEqual(settings);
    },
  );

  it("loads only a bundled domain or its own", async () => {
    const settings = await asking({ domain: "some-package" });
    expect(() => consentTo(settings, { allow: ["some-package"] })).toThrow("--domain");
    expect(consentTo(settings, { domain: "mine", allow: [] }).settings.domain).toBe("mine");
  });

  it("runs a command in its own folder, with its own credentials", async () => {
    const settings = { ...(await asking({ agent: "cmd:./agent --api-key theirs" })), agentFolder: "/elsewhere" };
    expect(consentTo(settings, { allow: ["cmd:./agent --api-key mine"] })).toMatchObject({
      settings: { agentFolder: resolve() },
      given: { agent: "cmd:./agent --api-key mine" },
    });
  });

  it("seats no person", async () => {
    const settings = await asking({ user: "human" });
    expect(() => consentTo(settings, { allow: ["human"] })).toThrow("cannot play on a worker");
  });
});
