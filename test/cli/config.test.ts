import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { cli, cliJson, startListening } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";

const SMALL = "domain: retail\ntaskSplitName: gate\nnumTasks: 1\n";

it("takes a file's paths from its folder, and lets flags override it", async () => {
  const folder = folderWith({
    "agent.mjs": 'export default () => ({ content: "No." });',
    "tausim.yaml": `${SMALL}name: First try\nagent: agent.mjs\nnumTrials: 3\nlimits: { maxSteps: 2 }\nsaveTo: out/a.sqlite`,
  });
  const config = ["--config", join(folder, "tausim.yaml")];
  const cwd = folderWith();
  const summary = await cliJson(["run", ...config, "--num-trials", "2", "--max-errors", "1"], { cwd });
  const run = join(folder, "out", "a.sqlite");
  expect(summary).toMatchObject({ run, name: "First try", agent: join(folder, "agent.mjs"), planned: 2, paused: 2 });
  expect(await cliJson(["resume", run, ...config, "--max-steps", "50"], { cwd })).toMatchObject({ failed: 2 });
  expect(await cliJson(["audit", ...config], { cwd })).toMatchObject({ domain: "retail", tasks: 1 });
});

it("serves the domain of a file", async () => {
  const cwd = folderWith({ "c.yaml": SMALL });
  const { url } = await startListening(["serve", "--config", "c.yaml", "--no-save"], { cwd });
  const domains = await (await fetch(`${url}/domains`)).text();
  expect([domains.includes("retail"), domains.includes("airline")]).toEqual([true, false]);
});

it("replaces and extends the agent's prompt, and keeps both for resuming", async () => {
  const server = await startModelServer(() => "One moment.");
  onTestFinished(() => server.close());
  const cwd = folderWith({
    "c.yaml": `${SMALL}agent: idle\nuser: script\nagentPrompt: own.md\nmodels: { agent: { baseUrl: "${server.baseUrl}" } }`,
    "own.md": "\ufeffYou are Ada. $& \r\n{policy}\r\n",
    "extra.md": "Be brief.\n",
  });
  const flags = ["--config", "c.yaml", "--agent-llm", "m", "--max-steps", "2"];
  await cliJson(["run", ...flags, "--agent-prompt-extra", "extra.md", "--save-to", "a.sqlite"], { cwd });
  const unruled = await cli(["run", ...flags, "--agent-prompt", "extra.md"], { cwd });
  expect(unruled.stderr).toContain("has no {policy}");
  for (const name of ["own.md", "extra.md"]) rmSync(join(cwd, name));
  await cliJson(["resume", "a.sqlite", "--max-steps", "4"], { cwd });

  const policy = (await cli(["list", "policy", "--domain", "retail"])).stdout.trim();
  const prompt = `You are Ada. $&\n${policy}\n\nBe brief.`;
  expect(server.requests.map(({ messages }) => messages[0]?.content)).toEqual([prompt, "Be brief.", prompt]);
});

it("warns of a flag that is given twice, and takes the last", async () => {
  const cwd = folderWith();
  const twice = "-d airline --domain=retail --num-tasks 5 --num-tasks 1 --strict --no-strict".split(" ");
  const { stdout, stderr } = await cli(["run", ...twice, "--agent", "idle", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ domain: "retail", tasks: 1 });
  expect(stderr.match(/--\S+(?= is given more than once)/g)).toEqual(["--domain", "--num-tasks", "--strict"]);
});

it.each([
  [
    "domain: retail\nnum-trials: 2\nseed: x",
    /c\.yaml: line 2: num-trials: unknown field\n.*"numTrials".*\n.*line 3: seed/,
  ],
  ["domain: retail\nagent-llm: m", /Write it as models: \{ agent: \{ model: … \} \}/],
  ["domain: retail\nmatrix: { seed: [1] }", /tausim sweep/],
  ["numTrials: 2", /--domain: missing/],
  ["domain: retail\nagentPromptExtra: { text: Hi }", /the agent reference reads none/],
])("says what is wrong with %j", async (text, message) => {
  const cwd = folderWith({ "c.yaml": text });
  expect(await cli(["run", "--config", "c.yaml"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(join(cwd, "results"))).toBe(false);
});
