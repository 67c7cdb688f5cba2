import { existsSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { cli, cliJson, scratch, startCli } from "../support/cli.js";
import { commandAgent, playedBy, stillRunning } from "../support/own-agent.js";

const path = scratch();
const retail = ["run", "--domain", "retail", "--num-tasks", "1"];
const linesIn = (file: string) => readFileSync(file, "utf8").trim().split("\n");
const append = (file: string, value: string) =>
  `require("fs").appendFileSync(${JSON.stringify(file)}, ${value} + "\\n");`;

/** Starts a child, notes both process ids, and from then on outlives its input and ignores a request to stop. */
const entrench = (file: string) => `
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
  ${append(file, 'process.pid + "\\n" + require("child_process").spawn("sleep", ["600"], { stdio: "inherit" }).pid')}`;

async function expectAllGone(file: string): Promise<void> {
  const pids = linesIn(file).map(Number);
  expect(pids).toHaveLength(2);
  await vi.waitFor(() => expect(stillRunning(pids)).toEqual([]), 10_000);
}

async function requestsTo(agentMemory: boolean) {
  const log = path();
  const agent = commandAgent(`${append(log, "line")} if (request.type === "turn") solve();`);
  expect((await playedBy(agent, { agentMemory })).summary.passed).toBe(1);
  return linesIn(log).map((line) => JSON.parse(line));
}

const roles = (...names: string[]) => names.map((role) => ({ role }));

test("a stateless command is sent the whole history and the tools each time", async () => {
  const turn = { version: 1, type: "turn", episode: "recall-t0", reset: true, tools: { length: 3 } };
  expect(await requestsTo(false)).toMatchObject([
    { ...turn, messages: roles("system", "assistant", "user") },
    { ...turn, messages: roles("system", "assistant", "user", "assistant", "tool") },
  ]);
});

test("a command with its own memory is sent what is new, and then the end", async () => {
  const requests = await requestsTo(true);
  const episode = { run: requests[0].run, episode: "recall-t0" };
  expect(requests).toMatchObject([
    { ...episode, reset: true, messages: roles("system", "assistant", "user") },
    { ...episode, reset: false, messages: roles("tool") },
    { ...episode, type: "end" },
  ]);
});

test.each([
  ['throw new Error("out of cheese")', /exited with status 1 without replying.*out of cheese/s],
  ['process.kill(process.pid, "SIGKILL")', /killed by SIGKILL/],
  ["", /no reply within 3 s/],
  ['console.log("loading")', /not JSON: "loading"/],
  ["say({ answer: 42 })", /neither text in `content` nor calls/],
  ['say({ tool_calls: [{ name: "recall" }] })', /no `function.name`/],
  ['process.stdout.write("x".repeat(2 ** 21))', /larger than 1 MiB/],
  ['console.log(\'{"content":"What is your name?"}\\nmore\')', /wrote more than its reply/],
])("`%s` fails that episode alone and leaves no process", async (fault, reason) => {
  const pids = path();
  const agent = commandAgent(`if (request.episode === "recall-t1") return solve(); ${entrench(pids)} ${fault}`);
  const { records } = await playedBy(agent, { numTrials: 2, agentTimeout: fault ? undefined : 3 });
  expect(records).toMatchObject([
    { status: "failed", stop: { reason: "error", party: "agent", detail: expect.stringMatching(reason) } },
    { status: "passed" },
  ]);
  await expectAllGone(pids);
});

test.each(["SIGINT", "SIGKILL"] as const)("%s to tausim leaves no process, and blames no episode", async (signal) => {
  const [pids, run] = [path(), path()];
  const { child, finished } = startCli([...retail, "--agent", commandAgent(entrench(pids)), "--save-to", run]);
  await vi.waitFor(() => expect(stillRunning(linesIn(pids).map(Number))).toHaveLength(2), 60_000);
  child.kill(signal);
  await finished;
  await expectAllGone(pids);
  expect(await cliJson(["report", run])).toMatchObject({ graded: 0, pending: 1 });
});

test.each([
  ["cmd:no-such-program", "it was not found"],
  ["cmd:./package.json", "it is not executable"],
  ["cmd:python3 missing.py", "there is no file missing.py"],
  ["cmd:sh -c no-such-program", "could not run its own command"],
  ["cmd:cat | cat", "no shell runs the command"],
  ["cmd:cat 'open", "unfinished quote"],
  ["cmd:", "the command is empty"],
])("%s stops the run", async (agent, problem) => {
  await expect(playedBy(agent)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(problem),
  });
});

test("arguments reach the program as text", async () => {
  const marker = path();
  const agent = `${commandAgent("say({ content: process.argv[2] })")} '$(touch ${marker})'`;
  expect((await playedBy(agent)).records[0]?.messages[2]?.content).toBe(`$(touch ${marker})`);
  expect(existsSync(marker)).toBe(false);
});

test("keys are neither stored nor printed, even when the agent repeats them, and resume asks for them", async () => {
  const [run, env] = [path(), { SHOP_API_KEY: "from-env-2" }];
  const leak = `const keys = process.argv.at(-1) + " " + process.env.SHOP_API_KEY;
    if (request.messages.length === 3) return say({ content: "What is your email? " + keys });
    throw new Error(keys);`;
  const agent = ["--agent", `${commandAgent(leak)} --token from-flag-1`];
  const first = await cli([...retail, ...agent, "--max-steps", "2", "--save-to", run], { env });
  const without = await cli(["resume", run, "--max-steps", "9"], { env });
  expect([without.status, without.stderr]).toEqual([2, expect.stringContaining("Give --agent again")]);
  const again = await cli(["resume", run, "--max-steps", "9", ...agent], { env });
  expect(again.stderr).toContain("Error: [redacted] [redacted]");
  expect(JSON.stringify([first, without, again, readFileSync(run, "latin1")])).not.toMatch(/from-flag-1|from-env-2/);
});

test("a command is resumed in the folder where it was started", async () => {
  const run = path();
  const agent = ["--agent", "cmd:python3 examples/agents/command.py", "--max-steps", "5", "--save-to", run];
  expect((await cliJson(["run", "-d", "telecom", "--task-ids", "overdue-bill-1", ...agent])).paused).toBe(1);
  expect((await cliJson(["resume", run, "--max-steps", "40"], { cwd: path("") })).passed).toBe(1);
});
