import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../../test/support/folders.js";
import { anchored, configSchema, readOptionFile, unseated } from "./config.js";
import { settingsFrom } from "./resolve.js";

async function optionsIn(text: string) {
  const file = join(folderWith({ "c.yaml": text, "shop/domain.ts": "", "retail/domain.ts": "" }), "c.yaml");
  return { options: anchored(await readOptionFile(file, configSchema), file), folder: dirname(file) };
}

it("takes every kind of path from the file's folder", async () => {
  const paths = "domain: shop, tasks: t.yaml, budgets: b.json, tau2Data: ../d, stopController: s.ts, cache: { dir: c }";
  const { options, folder } = await optionsIn(`{ ${paths} }`);
  const at = (path: string) => join(folder, path);
  expect(options).toEqual({
    domain: at("shop"),
    tasks: at("t.yaml"),
    budgets: at("b.json"),
    tau2Data: at("../d"),
    stopController: at("s.ts"),
    cache: { dir: at("c") },
  });
});

it("leaves names alone, fills in no default, and reads numbered tasks as ids", async () => {
  const { options } = await optionsIn(
    "{ $schema: x, domain: retail, agent: idle, tau2Python: python3, taskIds: [0, 7] }",
  );
  expect(options).toEqual({ domain: "retail", agent: "idle", tau2Python: "python3", taskIds: ["0", "7"] });
});

it("runs a command agent in the file's folder, unless another takes its place", async () => {
  const { options, folder } = await optionsIn("{ domain: retail, agent: 'cmd:python3 agent.py' }");
  expect((await settingsFrom(options)).agentFolder).toBe(folder);
  const other = { agent: "cmd:other" };
  expect((await settingsFrom({ ...unseated(options, other), ...other })).agentFolder).toBe(process.cwd());
});

it("drops what belonged to a participant of another kind, and nothing else", () => {
  const base = { agentPrompt: "p.md", models: { agent: { model: "a" }, judge: { model: "j" } }, user: "script" };
  expect(unseated(base, { agent: "reference" })).toEqual({ models: { judge: { model: "j" } }, user: "script" });
  expect(unseated(base, { agent: "./own.ts" })).toMatchObject({ agentPrompt: "p.md" });
  expect(unseated(base, { models: { user: { model: "u" } } })).toEqual({ ...base, user: undefined });
  expect(unseated(base, { agent: "solo", models: { user: { baseUrl: "http://localhost" } } })).toEqual(base);
});
