import { existsSync, readFileSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { cli, cliJson, scratch, startCli } from "../support/cli.js";
import { startModelServer } from "../support/model-server.js";

const path = scratch();
const retail = ["run", "--domain", "retail", "--task-split-name", "gate", "--num-tasks", "3"];

async function modelServer(handler: Parameters<typeof startModelServer>[0]) {
  const server = await startModelServer(handler);
  onTestFinished(() => server.close());
  return { ...server, flags: ["--agent-llm", "stand-in", "--agent-base-url", server.baseUrl, "--user", "script"] };
}

test("with no model named, the reference agent is run, reported and shown", async () => {
  const run = path();
  const summary = await cliJson([...retail, "--num-trials", "2", "--save-to", run]);
  expect(summary).toMatchObject({ run, planned: 6, graded: 6, passed: 6, lost: 0, passHatK: { 1: 1, 2: 1 } });
  const { episodes, ...reported } = await cliJson(["report", run, "--episodes"]);
  expect(reported).toEqual(summary);
  expect((await cli(["show", run, episodes[0].id])).stdout).toContain("Verdict: passed");
  expect([`${run}-wal`, `${run}.tausim-lock`].filter(existsSync)).toEqual([]);
});

test("a failure is shown as rows and fields, and the exit status stays 0", async () => {
  const run = path();
  const { status, stdout } = await cli([...retail, "--agent", "idle", "--save-to", run]);
  expect(status).toBe(0);
  const shown = await cli(/Read one: tausim (.*)/.exec(stdout)![1]!.split(" "));
  expect(shown.stdout).toMatch(/✗ state.*\n.*\n +\w+ \S+.*\n +\w+ +(expected )?\S+/);
});

test("an unknown price is reported as unknown, and no key is stored", async () => {
  const run = path();
  const { flags } = await modelServer(() => "Hello there.");
  const args = ["--agent-llm-args", '{"temperature":0,"api_key":"sk-in-args"}'];
  const { stdout } = await cli([...retail, ...flags, ...args, "--save-to", run], {
    env: { OPENAI_API_KEY: "sk-in-env" },
  });
  expect(stdout).toMatch(/agent +\d+ +\d+ +\d+ +unknown/);
  expect(readFileSync(run, "latin1")).toContain("temperature");
  expect(readFileSync(run, "latin1")).not.toMatch(/sk-in-/);
});

test("a bad key stops the run at once and names the role", async () => {
  const { flags, requests } = await modelServer(() => ({ status: 401, body: { error: { message: "Bad key." } } }));
  const { status, stderr } = await cli([...retail, ...flags, "--max-concurrency", "1", "--save-to", path()]);
  expect([status, requests.length]).toEqual([2, 1]);
  expect(stderr).toContain("agent");
});

test("resume takes a corrected model name, until that model has played", async () => {
  const run = path();
  let known = false;
  const { flags } = await modelServer(() => (known ? "Hello there." : { status: 404, body: { error: "No model." } }));
  const stopped = await cli([...retail, ...flags, "--max-steps", "2", "--save-to", run]);
  expect(stopped).toMatchObject({ status: 2, stderr: expect.stringContaining(`tausim resume ${run}`) });
  known = true;
  expect(await cliJson(["resume", run, "--agent-llm", "corrected"])).toMatchObject({ agent: "corrected", paused: 3 });
  const refused = await cli(["resume", run, "--agent-llm", "another"]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot mix two") });
});

test("Ctrl-C leaves a file that resume finishes", async () => {
  const run = path();
  let hanging = true;
  const { flags } = await modelServer(() => {
    if (!hanging) return "Hello there.";
    running.child.kill("SIGINT");
    return new Promise(() => {});
  });
  const running = startCli([...retail, ...flags, "--max-concurrency", "1", "--save-to", run, "--json"]);
  const { status, stdout, stderr } = await running.finished;
  expect([status, JSON.parse(stdout).pending]).toEqual([1, 3]);
  expect(stderr).toContain(`tausim resume ${run}`);
  hanging = false;
  expect(await cliJson(["resume", run])).toMatchObject({ graded: 3, pending: 0 });
});

test("a person can take a seat", async () => {
  const run = path();
  await cli([...retail, "--num-tasks", "1", "--user", "human", "--save-to", run], {
    input: "Just looking.\n/give-up\n",
  });
  expect((await cliJson(["report", run])).stopReasons).toEqual({ user_gave_up: 1 });
});

describe("bad input exits with 2, and names the cause and the fix", () => {
  test.each([
    [["run", "--domain", "retial"], 'Did you mean "retail"?'],
    [[...retail, "--num-trials", "0"], "--num-trials"],
    [[...retail, "--num-trails", "2"], 'Did you mean "--num-trials"?'],
    [[...retail, "--task-ids", "nope"], 'unknown task "nope"'],
    [[...retail, "--task-split-name", "gat"], 'Did you mean "gate"?'],
    [[...retail, "--agent-llm", "m", "--agent-base-url", "http://127.0.0.1:9"], /--user-llm.*--user script/],
    [[...retail, "--agent-llm", "m", "--agent-llm-args", "{"], "--agent-llm-args"],
    [["report", "missing.sqlite"], "no such run file"],
    [["report", "package.json"], "is not a run file"],
  ])("%j", async (args, message) => {
    const { status, stdout, stderr } = await cli(args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test("an existing file is never overwritten", async () => {
    const run = path();
    writeFileSync(run, "precious");
    expect(await cli([...retail, "--save-to", run])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("already exists"),
    });
    expect(readFileSync(run, "utf8")).toBe("precious");
  });

  test("a file of a newer format is refused with advice", async () => {
    const run = path();
    await cli([...retail, "--save-to", run]);
    new Database(run).exec("PRAGMA user_version = 99").close();
    expect(await cli(["report", run])).toMatchObject({ status: 2, stderr: expect.stringContaining("Upgrade tausim") });
  });
});
