import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type McpOptions, mcpBackend, type Participant, type RunOptions, resume, run } from "tausim";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { audit } from "../../src/audit/audit.js";
import { loadDataset } from "../../src/load/dataset.js";
import { asking, clerk, common } from "../fixtures/two-worlds/common.js";
import { scratch, startCli } from "../support/cli.js";
import { stillRunning } from "../support/own-agent.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();
const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/two-worlds/${name}`, import.meta.url));
const command = `node ${JSON.stringify(fixture("server.mjs"))}`;
const KEY = "k3y-that-must-stay-hidden";
const quietly = { onWarning() {} };

let files: { PIDS: string; TROUBLE: string };
beforeEach(() => {
  files = { PIDS: path(), TROUBLE: path() };
  for (const [name, value] of Object.entries({ ...files, SHOP_API_KEY: KEY })) vi.stubEnv(name, value);
});
afterEach(() => void vi.unstubAllEnvs());

/** Each server notes itself and its child. */
const started = () => readFileSync(files.PIDS, "utf8").trim().split("\n").map(Number);
const expectAllGone = () => vi.waitFor(() => expect(stillRunning(started())).toEqual([]), 10_000);

const RULES = { generatedIds: ["/orders/*"], uncompared: ["/orders/*/placedAt"] };
const domainOn = (options: Partial<McpOptions> = {}, rules: object = RULES) => ({
  ...common,
  ...rules,
  name: "orders",
  backend: mcpBackend({ command, ...options }),
});

/** Runs into a trouble that begins with the agent's first turn. */
async function runInto(trouble: string, options: RunOptions) {
  const agent: Participant = {
    respond(view) {
      writeFileSync(files.TROUBLE, trouble);
      return clerk.respond(view);
    },
  };
  const summary = await run({ agent, saveTo: path(), ...options }, quietly);
  return { summary, record: (await recordsIn(summary.run))[0]! };
}

test.each([
  ["crash", /exited with status 3.*The disk is on fire\. The key is \[redacted\]/s],
  ["bug", /tool cancel: MCP error -32603/],
])("a %s in the server loses the episode, which resumes", async (trouble, detail) => {
  const domain = domainOn();
  const { summary, record } = await runInto(trouble, { domain });
  expect(record).toMatchObject({ status: "lost", stop: { party: "domain", detail: expect.stringMatching(detail) } });
  expect(readFileSync(summary.run).includes(KEY)).toBe(false);
  await expectAllGone();
  rmSync(files.TROUBLE);
  expect(await resume(summary.run, { domain, agent: clerk }, quietly)).toMatchObject({ passed: 1, lost: 0 });
  await expectAllGone();
});

test("a server that hangs loses the episode, and is not used again", async () => {
  const tasks = [asking("hangs", ["cancel A"]), asking("next", ["place lamp"])];
  const { summary, record } = await runInto("hang", { domain: domainOn({ timeoutSeconds: 4 }), tasks });
  expect(record.stop).toMatchObject({ outcome: "lost", detail: expect.stringContaining("no answer within 4 s") });
  expect(summary).toMatchObject({ lost: 1, passed: 1 });
  await expectAllGone();
});

test("an audit lists the tools with one process, and plays every mutant with another", async () => {
  const dataset = await loadDataset({ domain: domainOn() });
  const { mutants } = await audit(dataset);
  await dataset.world.sessions?.close();
  expect(mutants.tried).toBeGreaterThan(4);
  expect(started()).toHaveLength(4);
  await expectAllGone();
});

test("a server that died while idle is replaced", async () => {
  const [backend, place] = [mcpBackend({ command }), { folder: "." }];
  await (await backend.open(place)).close?.();
  process.kill(started()[0]!, "SIGKILL");
  expect(await (await backend.open(place)).call("count", { what: "open" })).toBe("2");
  await backend.close?.(place);
  await expectAllGone();
});

test.each(["SIGINT", "SIGKILL"] as const)("after %s no server is left, though it hangs", async (signal) => {
  writeFileSync(files.TROUBLE, "hang");
  const { child, finished } = startCli(["run", "--domain", fixture("mcp.ts"), "--save-to", path()]);
  await vi.waitFor(() => expect(existsSync(`${files.TROUBLE}.hanging`)).toBe(true), 60_000);
  expect(stillRunning(started())).not.toEqual([]);
  child.kill(signal);
  const { status, stderr } = await finished;
  expect([status, stderr.includes("The run was interrupted")]).toEqual(signal === "SIGINT" ? [1, true] : [null, false]);
  await expectAllGone();
});

test("a run warns of real calls, of idle conduct checks, of taking turns and of undeclared ids", async () => {
  const warnings: string[] = [];
  await run({ domain: domainOn({}, {}), saveTo: path() }, { onWarning: (text) => warnings.push(text) });
  const expected = [/production/, /nothing to go on/, /take turns/, /differ at \/orders\/\*, \/orders\/\*\/placedAt/];
  expect(warnings).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test.each<[object, RegExp]>([
  [{ snapshot: "dump" }, /no tool named "dump" \(it lists login, .*snapshot\)\n.*as `snapshot`/],
  [{ command: "no-such-program" }, /backend\.command: cannot start no-such-program.*\n.*command: "python3/],
  [{ command: "node gone.mjs" }, /there is no file gone\.mjs/],
  [{ command: `node -e 'require("left-pad")'` }, /exited with status 1.*Cannot find module 'left-pad'/s],
  [{ command: "sleep 300", timeoutSeconds: 0.5 }, /cannot list its tools: no answer within 0.5 s/],
  [{ url: "http://localhost/" }, /either a command or a url/],
  [{ args: ["server.py"] }, /backend\.args: unknown field/],
])("loading refuses %j", async (options, message) => {
  await expect(loadDataset({ domain: domainOn(options) })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});
