import { existsSync, renameSync, writeFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { type RunOptions, resume, run } from "../../src/index.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { type ModelHandler, startModelServer } from "../support/model-server.js";
import { CLOSING, parcelDesk, playing, solving } from "../support/parcel-desk.js";
import { recordsIn, timelessRecordsIn } from "../support/run-records.js";

const path = scratch();

async function serving(handler: ModelHandler) {
  const server = await startModelServer(handler);
  onTestFinished(server.close);
  return server;
}

const recalling: ModelHandler = ({ messages }) =>
  messages.at(-1)?.role === "tool"
    ? CLOSING
    : { tool_calls: [{ id: "call_1", function: { name: "recall", arguments: '{"id":"P1"}' } }] };

describe("a run that was paused and resumed", () => {
  it("follows a domain that has moved, and remembers the new place", async () => {
    const [before, after, file] = [path("before"), path("after"), path()];
    await cli(["init", before]);
    const { planned } = await cliJson(["run", "--domain", before, "--max-steps", "2", "--save-to", file]);
    renameSync(before, after);
    expect(await cli(["resume", file])).toMatchObject({ status: 2, stderr: expect.stringContaining("--domain") });
    expect((await cliJson(["resume", file, "--domain", after, "--max-steps", "3"])).paused).toBe(planned);
    expect((await cliJson(["resume", file, "--max-steps", "100"])).paused).toBe(0);
  });

  it.each(["retail", "telecom"])("equals one that never paused, with the reference agent on %s", async (domain) => {
    const [straight, paused] = [path(), path()];
    const options = { domain, taskSplitName: "gate" };
    await run({ ...options, limits: { maxSteps: 300 }, saveTo: straight });
    const first = await run({ ...options, limits: { maxSteps: 4 }, saveTo: paused });
    expect(first.paused).toBe(first.planned);
    expect((await resume(paused, { limits: { maxSteps: 13 } })).paused).toBeGreaterThan(0);
    expect((await resume(paused, { limits: { maxSteps: 300 } })).paused).toBe(0);
    expect(await timelessRecordsIn(paused)).toEqual(await timelessRecordsIn(straight));
  });

  it("sends a model the same requests, each once", async () => {
    const requestsOf = async (...limits: number[]) => {
      const { baseUrl, requests } = await serving(recalling);
      const [maxSteps, ...later] = limits;
      const models = { agent: { model: "stand-in", baseUrl } };
      const first = await run({ domain: parcelDesk, user: "script", models, limits: { maxSteps }, saveTo: path() });
      for (const maxSteps of later) await resume(first.run, { domain: parcelDesk, limits: { maxSteps } });
      return requests;
    };
    const straight = await requestsOf(50);
    expect(straight).toHaveLength(2);
    expect(await requestsOf(1, 2, 2, 4, 50)).toEqual(straight);
  });
});

it("a budget file given to resume replaces the stored limits that it sets, and no others", async () => {
  const parts = { domain: parcelDesk, agent: playing("agent", solving(3)) };
  const first = await run({ ...parts, limits: { maxSteps: 2, maxCalls: { "*": 1 } }, saveTo: path() });
  const budgets = { classes: [{ name: "default", maxSteps: 50, reason: "Room." }] };
  expect((await resume(first.run, { ...parts, budgets, limits: { maxSteps: 3 } })).pausedBy).toEqual({ maxSteps: 1 });
  expect((await resume(first.run, { ...parts, budgets })).pausedBy).toEqual({ maxCalls: 1 });
});

describe("caps on a model", () => {
  // At this price, a request of the stand-in server costs more than a dollar.
  const price = { input: 100_000, output: 100_000 };
  const playedBy = (agent: { baseUrl: string; price?: typeof price }) =>
    ({
      domain: parcelDesk,
      user: "script",
      models: { agent: { model: "stand-in", ...agent } },
      saveTo: path(),
    }) satisfies RunOptions & { saveTo: string };

  it("the cost cap pauses an episode", async () => {
    const { baseUrl } = await serving(recalling);
    const summary = await run({ ...playedBy({ baseUrl, price }), limits: { maxCost: 1 } });
    expect([summary.pausedBy, summary.usage.agent.calls]).toEqual([{ maxCost: 1 }, 1]);
  });

  it("the run's cost cap pauses what is under way and starts nothing more, until it is raised", async () => {
    const { baseUrl, requests } = await serving(recalling);
    const held = await run({ ...playedBy({ baseUrl, price }), numTrials: 3, maxConcurrency: 1, maxRunCost: 1 });
    expect(held).toMatchObject({ pausedBy: { maxRunCost: 1 }, pending: 2 });
    expect(held.interrupted).toContain("--max-run-cost");
    await resume(held.run, { domain: parcelDesk });
    expect(requests).toHaveLength(1);
    expect(await resume(held.run, { domain: parcelDesk, maxRunCost: 10_000 })).toMatchObject({ passed: 3, paused: 0 });
    expect(requests).toHaveLength(6);
  });

  it.each<Partial<RunOptions>>([
    { limits: { maxCost: 1 } },
    { maxRunCost: 1 },
    { budgets: { classes: [{ name: "default", maxCost: 1, reason: "Thrift." }] } },
  ])("%j is refused when the price is unknown", async (cap) => {
    const { baseUrl, requests } = await serving(recalling);
    const options = playedBy({ baseUrl });
    await expect(run({ ...options, ...cap })).rejects.toThrow(/stand-in is unknown[\s\S]*--agent-price/);
    expect([requests, existsSync(options.saveTo)]).toEqual([[], false]);
  });

  it("the time cap hangs up on a request that is never answered", async () => {
    let hangUp: Promise<unknown> | undefined;
    const { baseUrl } = await serving((body, request) => {
      if (hangUp) return recalling(body, request);
      hangUp = new Promise((resolve) => request.socket.once("close", resolve));
      return new Promise(() => {});
    });
    const summary = await run({ ...playedBy({ baseUrl }), limits: { maxSeconds: 2 } });
    expect(summary.pausedBy).toEqual({ maxSeconds: 1 });
    await expect(hangUp).resolves.toBeDefined();
    expect(await resume(summary.run, { domain: parcelDesk, limits: { maxSeconds: 600 } })).toMatchObject({ passed: 1 });
  });
});

describe("the command line", () => {
  const twoTasks = ["run", "--domain", "retail", "--task-split-name", "gate", "--num-tasks", "2"];

  it("says how far a paused episode got, and closes it for good with a hand-off note", async () => {
    const file = path();
    const { stdout } = await cli([...twoTasks, "--max-steps", "3", "--save-to", file]);
    expect(stdout).toContain("maxSteps after 3 steps");
    const [closed] = await recordsIn(file);
    expect(await cli(["resume", file, "--close", ""])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--close: is empty"),
    });
    const close = ["resume", file, "--close", "Passed to the day shift.", "--episodes", closed?.id ?? ""];
    expect(await cliJson(close)).toMatchObject({ paused: 1, failed: 1 });
    expect(await cliJson(["resume", file, "--max-steps", "200"])).toMatchObject({ paused: 0, failed: 1, passed: 1 });
    expect((await recordsIn(file))[0]).toMatchObject({
      messages: closed?.messages,
      stop: { reason: "backstop", decidedBy: "caller", handOff: "Passed to the day shift." },
    });
  });

  it("warns of a budget file that names none of the tasks' classes", async () => {
    const budgets = path("misspelt.json");
    writeFileSync(budgets, JSON.stringify({ classes: [{ name: "shrot", maxSteps: 3, reason: "Quick." }] }));
    const { stderr } = await cli([...twoTasks, "--budgets", budgets, "--save-to", path()]);
    expect(stderr).toMatch(/budget file changes nothing.*short/);
  });

  it("takes a controller from a module, and reports its reason", async () => {
    const module = path("impatient.ts");
    writeFileSync(module, 'export default () => ({ reason: "impatient", detail: "Too slow.", fails: true });');
    const summary = await cliJson([...twoTasks, "--stop-controller", module, "--save-to", path()]);
    expect(summary).toMatchObject({ stopReasons: { impatient: 2 }, failed: 2 });
  });

  it("lets --stop-llm change labels and no verdict", async () => {
    const { baseUrl } = await serving(() => '{"reasoning": "They left.", "label": "user_gave_up"}');
    const labeller = ["--stop-llm", "stand-in", "--stop-base-url", baseUrl];
    expect(await cliJson([...twoTasks, ...labeller, "--save-to", path()])).toMatchObject({
      stopReasons: { user_gave_up: 2 },
      passed: 2,
      usage: { stop: { calls: 2 } },
    });
  });
});
