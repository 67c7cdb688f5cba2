import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { sum } from "../../src/base/collections.js";
import { readRun } from "../../src/read-run.js";
import type { Summary } from "../../src/summary/summary.js";
import { cli, cliJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";

const SWEEP = `
user: script
taskSplitName: gate
numTasks: 3
numTrials: 2
maxConcurrency: 2
matrix:
  domain: [airline, retail, telecom]
  agent: [reference, ./refuser.mjs]
`;

const REFUSER = `
const seen = new Set();
export default ({ episodeId, instructions }) => {
  if (seen.add(instructions + episodeId).size === Number(process.env.DIE_AT)) process.kill(process.pid, "SIGKILL");
  return { content: "I am sorry, I cannot help with that." };
};`;

const runsIn = (out: string) =>
  readdirSync(out)
    .filter((name) => name.endsWith(".sqlite"))
    .map((name) => join(out, name));

it("survives a kill, finishes in the same files, and tables the figures of each run's report", async () => {
  const folder = folderWith({ "sweep.yaml": SWEEP, "refuser.mjs": REFUSER });
  const out = join(folder, "out");
  const args = ["sweep", join(folder, "sweep.yaml"), "--out", out];

  const killed = await cli(args, { env: { DIE_AT: "10" } });
  expect(killed).toMatchObject({ status: null, stderr: expect.stringMatching(/^6 runs, 36 episodes, 36 to play/) });
  const files = runsIn(out);
  const inodes = files.map((file) => statSync(file).ino);
  const before = await Promise.all(files.map(readRun));
  expect(before.filter(({ summary }) => summary.graded > 0 && summary.pending > 0)).toHaveLength(1);

  const { runs }: { runs: Summary[] } = await cliJson(args);
  expect(runs.map(({ domain, name, graded, passed }) => [domain, name, graded, passed > 0])).toEqual(
    ["airline", "retail", "telecom"].flatMap((domain) => [
      [domain, "reference", 6, true],
      [domain, "./refuser.mjs", 6, false],
    ]),
  );
  expect(readdirSync(out).map((name) => statSync(join(out, name)).ino)).toEqual(inodes);
  for (const { summary, episodes } of before)
    expect((await readRun(summary.run)).episodes).toEqual(expect.arrayContaining(episodes));

  const table = await cliJson(["table", out, ...files]);
  for (const [at, file] of files.entries()) {
    const { run, passHatK, passAtK, intervals, failures, graded } = await cliJson(["report", file]);
    expect(table.rows[at]).toMatchObject({ run, passHatK, passAtK, intervals, failures, graded });
  }
  expect(table.rows).toHaveLength(6);
  expect(table.warnings).toEqual([]);
  expect(table.overall).toHaveLength(2);
}, 120_000);

/** Fixed conversations, which take one request of the agent's each. It costs a dollar. */
async function modelSweep(options: object) {
  const times: number[] = [];
  const server = await startModelServer(({ model }) => {
    times.push(performance.now());
    const message = { role: "assistant", content: model === "judge" ? '{"answer": "yes"}' : "An apple." };
    return { status: 200, body: { choices: [{ message }], usage: { prompt_tokens: 1000, completion_tokens: 0 } } };
  });
  onTestFinished(() => server.close());
  const problem = {
    CONVERSATION: [{ role: "user", content: "A snack?" }],
    TARGET_QUESTION: "Fruit?",
    PASS_CRITERIA: "YES",
  };
  const { baseUrl } = server;
  const cwd = folderWith({ "snacks.jsonl": `${JSON.stringify(problem)}\n`.repeat(3), "terse.md": "Be terse." });
  const write = (changes: object) => {
    const models = {
      agent: { baseUrl, price: { input: 1000, output: 0 }, args: { api_key: "hunter2-hunter2" } },
      judge: { model: "judge", baseUrl, price: { input: 0, output: 0 } },
    };
    const matrix = { "models.agent.model": ["small", "large"] };
    const sweep = { domain: "snacks.jsonl", maxConcurrency: 1, models, matrix, ...options, ...changes };
    writeFileSync(join(cwd, "sweep.json"), JSON.stringify(sweep));
  };
  write({});
  const sweep = (...flags: string[]) => cli(["sweep", "sweep.json", "--out", "out", ...flags], { cwd });
  const asked = () => server.requests.filter(({ model }) => model !== "judge");
  return { cwd, write, sweep, asked, times };
}

it("holds all runs together to the cost cap, across restarts too, and stores no key", async () => {
  const { cwd, sweep, asked } = await modelSweep({ maxRunCost: 4 });
  const capped = await sweep();
  expect(capped).toMatchObject({ status: 1, stderr: expect.stringContaining("cap of 4 US dollars") });
  expect(asked().map(({ model }) => model)).toEqual(["small", "small", "small", "large"]);
  expect((await sweep()).stderr).toContain("is $4.00, of which $4.00 is spent");
  expect(asked()).toHaveLength(4);

  const { status, stdout, stderr } = await sweep("--max-run-cost", "10", "--json");
  const { runs }: { runs: Summary[] } = JSON.parse(stdout);
  expect([status, sum(runs.map(({ usage }) => usage.agent.cost ?? 0)), asked().length]).toEqual([0, 6, 6]);
  const stored = runs.map(({ run }) => readFileSync(join(cwd, run), "latin1"));
  expect([stdout, stderr, ...stored].join()).not.toContain("hunter2");
}, 60_000);

it("holds every run to the lowest rate that any of them sets for an endpoint", async () => {
  const agents = [{ model: "small" }, { model: "large", requestsPerMinute: 600 }];
  const { sweep, times } = await modelSweep({ matrix: { "models.agent": agents } });
  expect((await sweep()).status).toBe(0);
  // A busy machine can delay the first request, and so shorten the span by one gap.
  expect((times[5] ?? 0) - (times[0] ?? 0)).toBeGreaterThan(350);
}, 60_000);

it("plays only the runs of a new value, and refuses to mix a changed run into its old file", async () => {
  const { cwd, write, sweep, asked } = await modelSweep({ agentPrompt: "terse.md" });
  await sweep();
  write({ matrix: { "models.agent.model": ["tiny", "small", "large"] } });
  expect((await sweep()).stderr).toContain("3 runs, 9 episodes, 3 to play");
  expect(asked().slice(6)).toMatchObject(Array(3).fill({ model: "tiny", messages: [{ content: "Be terse." }, {}] }));

  writeFileSync(join(cwd, "terse.md"), "Be brief.");
  expect(await sweep()).toMatchObject({ status: 2, stderr: expect.stringContaining("begun with another agentPrompt") });
  expect(asked()).toHaveLength(9);
}, 60_000);

it("checks every run before it plays or writes any", async () => {
  const { cwd, write, sweep, asked } = await modelSweep({});
  const { plan } = JSON.parse((await sweep("--dry-run", "--json")).stdout);
  expect(plan).toMatchObject(["small", "large"].map((name) => ({ name, planned: 3, done: 0 })));
  write({ matrix: { "models.agent.model": ["small"], domain: ["snacks.jsonl", "retial"] } });
  expect(await sweep()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Did you mean "retail".*\n.*small on retial/),
  });
  expect([asked(), existsSync(join(cwd, "out"))]).toEqual([[], false]);
}, 60_000);
