import { describe, expect, test } from "vitest";
import { InputError, type Participant, type Reply, resume } from "../../src/index.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { fileWith } from "../support/folders.js";
import { DONE, playedBy, RECALL } from "../support/own-agent.js";
import { parcelDesk, playing, solving } from "../support/parcel-desk.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();
const SOLVE = `({ messages }) => messages.at(-1).role === "tool" ? ${JSON.stringify(DONE)} : ${JSON.stringify(RECALL)}`;

test.each([
  ["agent.ts", `export default ${SOLVE};`],
  ["agent.mjs", `export default { respond: ${SOLVE} };`],
  ["agent.js", `export const respond = ${SOLVE};`],
  ["agent.cjs", `module.exports = { respond: ${SOLVE} };`],
])("%s is loaded: %s", async (name, code) => {
  expect((await playedBy(fileWith(name, code))).summary.passed).toBe(1);
});

test("what a module logs stays out of the JSON result, and its error comes with its place", async () => {
  const agent = fileWith(
    "agent.ts",
    'export default () => {\n  console.log("thinking");\n  throw new Error("boom");\n};',
  );
  const flags = ["--num-tasks", "1", "--agent", agent, "--save-to", path(), "--json"];
  const { status, stdout, stderr } = await cli(["run", "-d", "retail", ...flags]);
  expect([status, JSON.parse(stdout).failed]).toEqual([0, 1]);
  expect(stderr).toContain("thinking");
  expect(stderr).toContain(`boom (at ${agent}:3)`);
});

test.each<[string, () => unknown]>([
  ["no reply within 0.05 s", () => new Promise(() => {})],
  ["respond() must return text", () => undefined],
  ["neither text nor tool calls", () => ({ text: "hi" })],
  ["the reply's usage", () => ({ content: "hi", usage: { calls: "one" } })],
  ["larger than 1 MiB", () => "x".repeat(2 ** 20)],
])("an object fails only its episode: %s", async (reason, fault) => {
  const sound = playing("agent", solving());
  const agent: Participant = {
    respond: (view) => (view.episodeId === "recall-t0" ? (fault() as Reply) : sound.respond(view)),
  };
  const { records } = await playedBy(agent, { numTrials: 2, agentTimeout: 0.05 });
  expect(records).toMatchObject([
    { status: "failed", stop: { party: "agent", detail: expect.stringContaining(reason) } },
    { status: "passed" },
  ]);
});

test("an agent cannot rewrite the transcript through its view", async () => {
  const sound = playing("agent", solving());
  const { records } = await playedBy({
    respond(view) {
      for (const message of view.messages) message.content = "forged";
      return sound.respond(view);
    },
  });
  expect(records[0]?.status).toBe("passed");
  expect(JSON.stringify(records)).not.toContain("forged");
});

test("an agent that throws InputError stops the run", async () => {
  const respond = () => Promise.reject(new InputError({ problem: "MY_KEY is not set" }));
  await expect(playedBy({ respond })).rejects.toThrow("MY_KEY is not set");
});

test.each([
  [false, [4, 6]],
  [true, [2, 4, 6]],
])("with keepsMemory %s, a resumed agent is shown %j messages", async (keepsMemory, expected) => {
  const sound = playing("agent", solving(1));
  const shown: number[] = [];
  const agent: Participant = {
    keepsMemory,
    respond(view) {
      shown.push(view.messages.length);
      return sound.respond(view);
    },
  };
  const { summary } = await playedBy(agent, { limits: { maxSteps: 3 } });
  expect([summary.paused, shown.splice(0)]).toEqual([1, [2]]);
  await resume(summary.run, { domain: parcelDesk, agent, limits: { maxSteps: 20 } });
  expect(shown).toEqual(expected);
  expect(await recordsIn(summary.run)).toMatchObject([{ status: "passed", messages: { length: 8 } }]);
});

describe("bad input names the fix", () => {
  test.each([
    ["python3 agent.py", {}, /unknown agent.*cmd:python3 agent.py/s],
    ["missing.ts", {}, "there is no file"],
    ["http://", {}, "not a valid URL"],
    ["idle", { agentMcp: true }, "are for your own agent"],
    ["cmd:true", { agentTimeout: 0 }, "agentTimeout"],
  ])("%s %j", (agent, options, message) => expect(playedBy(agent, options)).rejects.toThrow(message));

  test("a module without an agent", () =>
    expect(playedBy(fileWith("a.ts", "export const x = 1;"))).rejects.toThrow("Export a respond(view) function"));

  test("another kind of agent on resuming", async () => {
    const { summary } = await playedBy("idle");
    await expect(resume(summary.run, { domain: parcelDesk, agent: "cmd:true" })).rejects.toThrow("cannot mix two");
  });
});

test("--agent-price prices reported tokens, so that a cost cap holds, also on resuming", async () => {
  const reply = '({ content: "Tell me more " + messages.length, usage: { inputTokens: 400000, outputTokens: 25000 } })';
  const agent = fileWith("agent.mjs", `export default ({ messages }) => ${reply};`);
  const flags = ["-d", "retail", "--num-tasks", "1", "--agent", agent, "--max-cost", "1", "--save-to", path()];
  const summary = await cliJson(["run", ...flags, "--agent-price", "2,8"]);
  expect(summary).toMatchObject({ pausedBy: { maxCost: 1 }, usage: { agent: { calls: 1, cost: 1 } } });
  const resumed = await cliJson(["resume", summary.run, "--max-cost", "2"]);
  expect(resumed).toMatchObject({ pausedBy: { maxCost: 1 }, usage: { agent: { calls: 2, cost: 2 } } });
});

test("an agent that never awaits is checkpointed as it goes, and Ctrl-C stops it within an episode", async () => {
  const run = path();
  // It looks at the run file from its own turn, since no other code could run while it kept the process busy.
  const agent = fileWith(
    "agent.mjs",
    `import { readFileSync } from "node:fs";
    let hasSignalled = false;
    export default ({ messages }) => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
      if (!hasSignalled && readFileSync(${JSON.stringify(`${run}-wal`)}).includes("#W2x")) {
        hasSignalled = process.kill(process.pid, "SIGINT");
      }
      return { toolCalls: [{ name: "get_order_details", arguments: { order_id: "#W" + messages.length + "x" } }] };
    };`,
  );
  const limits = ["--max-steps", "100", "--max-errors", "100"];
  const summary = await cliJson([
    "run",
    "-d",
    "retail",
    "--num-tasks",
    "1",
    "--agent",
    agent,
    ...limits,
    "--save-to",
    run,
  ]);
  expect(summary).toMatchObject({ pending: 1, interrupted: "The run was interrupted." });
});
