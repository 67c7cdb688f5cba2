import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { jsonLines, releasedFiles, SCENARIOS } from "./released.js";
import { auditShape, episodeShape, gateShape, summaryShape } from "./shapes.js";

const { json, path, tausim } = releasedFiles();

test("the domain that `init` wrote runs", async () => {
  const summary = await json("run -d broadband --task-split-name base --num-trials 2 --save-to new.sqlite");
  expect(summaryShape.parse(summary)).toMatchObject({
    run: "new.sqlite",
    domain: "broadband",
    protocol: "tausim",
    mode: "dialogue",
    agent: "reference",
    user: "script",
    tasks: 4,
    planned: 8,
    passed: 8,
    passHatK: { 1: 1, 2: 1 },
    stopReasons: { goal_met: 8 },
  });
});

test("it passes its audit", async () => {
  const audit = auditShape.parse(await json("audit --domain broadband"));
  expect(audit).toMatchObject({
    tasks: 4,
    passedBy: { idle: [], spam: [], transfer: [] },
    brokenReferences: [],
    mutants: { survived: 0 },
  });
  expect(audit.mutants.tried).toBeGreaterThan(0);
});

test("it passes its gate", async () => {
  expect(gateShape.parse(await json("gate --domain broadband"))).toMatchObject({ passed: 3, gate: { passed: true } });
});

test("the dataset that `generate` wrote runs", async () => {
  expect(await json("run --domain generated")).toMatchObject({ domain: "telecom", planned: 2, passed: 2 });
});

test("a gate that fails exits with 1, and its episodes carry the evidence", async () => {
  const summary = await json(`gate ${SCENARIOS} --agent inputs/careless-agent.mjs --save-to careless.sqlite`, 1);
  expect(gateShape.parse(summary)).toMatchObject({
    failed: 2,
    failedChecks: { state: 1, assertion: 1, output: 1 },
    findings: { confirmation: 1 },
    gate: { passed: false, scenarios: [{ status: "failed" }, { status: "failed" }] },
  });

  const episodes = jsonLines((await tausim("export careless.sqlite --format jsonl --out -")).stdout);
  expect(episodes.map((episode) => episodeShape.parse(episode).id).sort()).toEqual(["cut-short-t0", "upgrade-t0"]);
  const { findings, messages } = episodeShape.parse(episodes.find(({ taskId }) => taskId === "upgrade"));
  const { message } = findings.find(({ rule }) => rule === "confirmation")!;
  expect(messages[message]).toMatchObject({ role: "agent", toolCalls: [{ name: "change_plan" }] });
  const { checks } = episodes.find(({ taskId }) => taskId === "cut-short");
  const state = checks.find(({ kind }: { kind: string }) => kind === "state");
  expect(state).toMatchObject({ passed: false, counts: true });
  expect(state.patch).toContainEqual({ op: "replace", path: "/lines/L-426/paused", value: true });
  expect(state.rows.find(({ table }: { table: string }) => table === "lines")).toMatchObject({
    key: "L-426",
    expected: { paused: false },
    actual: { paused: true },
  });
});

test("the baseline still covers those failures", async () => {
  const summary = await json(`gate ${SCENARIOS} --agent inputs/careless-agent.mjs --baseline baseline.json`);
  const { gate } = gateShape.parse(summary);
  expect(gate).toMatchObject({ passed: true, fixed: [] });
  const known = gate.scenarios.flatMap(({ task, failures }) => failures.map(({ check }) => ({ task, check })));
  expect(known).toEqual(expect.arrayContaining(JSON.parse(readFileSync(path("baseline.json"), "utf8")).known));
});

test("the budget file caps an episode, which is no reason to exit with 1", async () => {
  // It allows three calls of a tool, and this agent never stops looking a customer up.
  const summary = await json(
    `run ${SCENARIOS} --task-ids upgrade --agent inputs/restless-agent.mjs --budgets budgets.json`,
  );
  expect(summary).toMatchObject({ paused: 1, pausedBy: { maxCalls: 1 }, stopReasons: { backstop: 1 } });
});

test("the reply cache replays, with no model to ask", async () => {
  let connections = 0;
  const notAModel = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  await once(notAModel.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void notAModel.close());
  const url = `http://127.0.0.1:${(notAModel.address() as AddressInfo).port}/v1`;

  const summary = await json(
    `run ${SCENARIOS} --task-ids word-for-word --user script --agent-llm stand-in --agent-base-url ${url} ` +
      '--agent-llm-args {"temperature":0.5} --cache cache --replay-only',
  );
  expect(summary).toMatchObject({ planned: 1, passed: 1, usage: { agent: { calls: 6, inputTokens: 600 } } });
  expect(connections).toBe(0);
});
