// Plays each conversation in τ²-bench and in tausim, and compares every request and the verdict.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { cli, cliJson, scratch, TAU2 } from "../support/cli.js";
import type { WireRequest } from "../support/model-server.js";
import { materialPath } from "../support/tau2-material.js";
import { calling, type Lines, PYTHON, reciting } from "../support/tau2-python.js";

const path = scratch();
const DATA = ["--tau2-data", materialPath("data"), "--tau2-python", PYTHON ?? ""];
const JUDGE = "gpt-4.1-2025-04-14";
let folders = 0;

/** Stand-ins for the programs of a sandbox, which run a command as it is. */
mkdirSync(path("bin"));
for (const name of ["srt", "rg", "bwrap", "socat"]) {
  writeFileSync(path(`bin/${name}`), '#!/bin/sh\nexec sh -c "$3"\n', { mode: 0o755 });
}

const envFor = (baseUrl: string) => ({
  OPENAI_API_KEY: "none",
  OPENAI_API_BASE: baseUrl,
  OPENAI_BASE_URL: baseUrl,
  PATH: `${path("bin")}:${process.env.PATH}`,
});

/** τ²-bench saves its results beside its data, so it gets a folder of its own. */
async function tau2(args: string[], baseUrl?: string) {
  const data = path(`data-${++folders}`);
  mkdirSync(data);
  symlinkSync(materialPath("data", "tau2"), `${data}/tau2`);
  const endpoint = { ...envFor(baseUrl ?? (await reciting({ agent: [] })).baseUrl), TMPDIR: data };
  const env = { ...process.env, ...endpoint, TAU2_DATA_DIR: data, LITELLM_LOCAL_MODEL_COST_MAP: "True" };
  const { stdout } = await promisify(execFile)(PYTHON ?? "", args, { env, cwd: data, maxBuffer: 1e8 });
  return { stdout, data };
}

const rewardsIn = (file: string): number[] =>
  JSON.parse(readFileSync(file, "utf8")).simulations.map(
    (each: { reward_info: { reward: number } }) => each.reward_info.reward,
  );

/** A search ends with how long it took. */
const comparable = (requests: WireRequest[]) =>
  JSON.parse(JSON.stringify(requests).replace(/\[Timing: [^\]]*\]/g, "[Timing]"));

async function compare(flags: string[], lines: Lines) {
  const [theirs, ours] = [await reciting(lines), await reciting(lines)];
  const common = ["run", ...flags, "--max-concurrency", "1"];
  const models = ["--agent-llm", "openai/agent", "--user-llm", "openai/user"];
  const run = path();
  const [{ data }, summary] = await Promise.all([
    tau2(["-m", "tau2.cli", ...common, ...models, "--save-to", "run"], theirs.baseUrl),
    cliJson([...common, ...DATA, ...ours.flags, ...ours.flagsOf("judge", JUDGE), "--save-to", run], {
      env: envFor(ours.baseUrl),
      cwd: path(""),
    }),
  ]);
  expect(comparable(ours.requests)).toEqual(comparable(theirs.requests));
  const results = `${data}/simulations/run/results.json`;
  const rewards = rewardsIn(results);
  expect(summary).toMatchObject({ graded: rewards.length, passed: rewards.filter(Boolean).length });
  return { run, results, rewards, requests: ours.requests };
}

const material = (...parts: string[]) => JSON.parse(readFileSync(materialPath("data/tau2/domains", ...parts), "utf8"));
type Gold = { name: string; arguments: object; requestor?: string };
const solutionOf = (task: { evaluation_criteria: { actions: Gold[] } }) =>
  task.evaluation_criteria.actions.map((step) => calling(step.name, JSON.stringify(step.arguments)));
const taskOf = (domain: string, id: string) =>
  material(domain, "tasks.json").find((task: { id: string }) => task.id === id);

const REGRADE = `
import sys
from tau2.data_model.simulation import Results
from tau2.scripts.evaluate_trajectories import compute_simulation_rewards
print([each.reward_info.reward for each in compute_simulation_rewards(Results.load(sys.argv[1])).simulations])`;

const SOLO = `
import json, sys
from tau2.data_model.tasks import Task
from tau2.runner.build import build_agent, build_environment
environment = build_environment("telecom", solo_mode=True)
agent = build_agent("llm_agent_solo", environment, llm="", task=Task.model_validate_json(sys.argv[1]), solo_mode=True)
print(json.dumps([agent.system_prompt, [tool.openai_schema for tool in agent.tools]]))`;

describe.skipIf(!PYTHON || !TAU2)("beside τ²-bench", () => {
  test("a whole float fails a task that its integer passes, also in each one's results", async () => {
    const solution = solutionOf(taskOf("airline", "12"));
    const flags = ["--domain", "airline", "--task-ids", "12"];
    expect((await compare(flags, { agent: solution })).rewards).toEqual([1]);
    const agent = JSON.parse(JSON.stringify(solution).replace(/(total_baggages\\":\d)/, "$1.0"));
    const { run, results, rewards } = await compare(flags, { agent });
    expect(rewards).toEqual([0]);
    expect((await cli(["show", run, "12"])).stdout).toMatch(/total_baggages +expected 2 +actual "2.0"/);
    expect(await cliJson(["regrade", results, ...DATA, "--save-to", path()])).toMatchObject({ passed: 0, changed: 0 });
    await cli(["export", run, "--format", "tau2", "--out", path("float.json")]);
    expect((await tau2(["-c", REGRADE, path("float.json")])).stdout.trim()).toBe("[0.0]");
  });

  test.each([
    ["passes with an answer missing", [true], 1],
    ["fails on a no", [true, false], 0],
  ])("a judged task %s, in two trials of replies that need no repair there", async (_, answers, reward) => {
    const task = taskOf("retail", "19");
    const results = answers.map((met) => ({ expectedOutcome: "Reworded", reasoning: "So.", metExpectation: met }));
    const agent = [
      calling("calculate", '{"expression":"1+1", "2":1e-7, "1":[1e22, 12345678901234567890, "é\\u0007😀"]}', {
        content: "",
      }),
      calling("no_such_tool", "{}", { content: "\n\n", reasoning_content: "Hm." }),
      calling("get_user_details", '{"user_id":5}', { content: "<think>Hm.</think> Looking. <think>No.</think>" }),
      ...solutionOf(task),
    ];
    const lines = { agent, user: ["### Hello \n"], judge: JSON.stringify({ results }) };
    const flags = ["--domain", "retail", "--task-ids", "19", "--num-trials", "2", "--seed", "7"];
    const { rewards, requests } = await compare([...flags, "--user-llm-args", '{"top_p":0.5,"seed":1}'], lines);
    expect(rewards).toEqual([reward, reward]);
    expect(requests.filter(({ model }) => model === JUDGE)).toHaveLength(2);
  });

  test.each([
    ["bm25", ["--retrieval-config-kwargs", '{"top_k":2}']],
    ["golden_retrieval", []],
  ])("a banking task with %s, where a refusal has no error flag", async (variant, more) => {
    const [verify, unlock, order] = solutionOf(material("banking_knowledge", "tasks", "task_036.json"));
    const agent = [verify!, order!, unlock!, calling("KB_search", '{"query":"replacement card"}'), order!];
    const flags = ["--domain", "banking_knowledge", "--task-ids", "task_036", "--retrieval-config", variant, ...more];
    const { run, rewards } = await compare(flags, { agent });
    expect(rewards).toEqual([1]);
    expect((await cli(["show", run, "task_036"])).stdout).toMatch(/calls call_\w+ → order_replacement\w+ \{"credit/);
  });

  test("banking's default variant, with its documents embedded once", async () => {
    const query = '{"query":"replacement card","k":2}';
    const searches = [
      calling("KB_search_dense", query),
      calling("KB_search_bm25", query),
      calling("shell", '{"command":"head -3 INDEX.md"}'),
    ];
    const [verify, ...rest] = solutionOf(material("banking_knowledge", "tasks", "task_036.json"));
    const flags = ["--domain", "banking_knowledge", "--task-ids", "task_036", "--num-trials", "2"];
    const { run, rewards, requests } = await compare(flags, { agent: [verify!, ...searches, ...rest] });
    expect(rewards).toEqual([1, 1]);
    expect(requests.filter(({ input }) => Array.isArray(input) && input.length > 1)).toHaveLength(1);
    await cli(["export", run, "--format", "tau2", "--out", path("alltools.json")]);
    const { info, simulations } = JSON.parse(readFileSync(path("alltools.json"), "utf8"));
    expect(info).toMatchObject({ retrieval_config: "alltools", agent_info: { llm_args: { temperature: 0 } } });
    expect(simulations).toMatchObject([{ seed: 626729 }, { seed: 373753 }]);
    expect((await tau2(["-c", REGRADE, path("alltools.json")])).stdout).toMatch(/\[1.0, 1.0]\s*$/);
  });

  test("solo mode, on a task from a file, gets τ²-bench's prompt and its tool for ending", async () => {
    const task = { ...material("telecom", "tasks.json")[0], id: "mine", ticket: "Costs $& more." };
    writeFileSync(path("mine.json"), JSON.stringify([task]));
    const { requests, flagsOf } = await reciting({ agent: [...solutionOf(task), calling("done")] });
    const flags = [
      "--domain",
      "telecom",
      ...DATA,
      "--tasks",
      path("mine.json"),
      "--agent",
      "solo",
      ...flagsOf("agent"),
    ];
    expect(await cliJson(["run", ...flags, "--save-to", path()])).toMatchObject({ passed: 1 });
    const { stdout } = await tau2(["-c", SOLO, JSON.stringify(task)]);
    const [first] = requests;
    expect([first?.messages[0]?.content, first?.tools, first?.tool_choice]).toEqual([
      ...JSON.parse(stdout),
      "required",
    ]);
  });

  test("plan mode", async () => {
    const flags = ["--domain", "airline", "--task-ids", "12", "--agent", "llm_agent_gt"];
    expect((await compare(flags, { agent: [] })).rewards).toEqual([0]);
  });

  test.each(["telecom", "banking_knowledge"])(
    "an export of all of %s passes the checks of a submission",
    async (domain) => {
      const [run, file] = [path(), path(`${domain}.json`)];
      const variant = domain === "telecom" ? [] : ["--retrieval-config", "no_knowledge"];
      await cli(["run", "--domain", domain, ...DATA, ...variant, "--agent", "idle", "--save-to", run]);
      await cli(["export", run, "--format", "tau2", "--out", file]);
      const { stdout } = await tau2(["-m", "tau2.cli", "submit", "verify-trajs", file]);
      expect(stdout).toContain("All files passed");
    },
  );
});
