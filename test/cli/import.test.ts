import { readFileSync, writeFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { AGREES, ASKS, CANCELLING, CANCELS, READS, reports, VERIFIES } from "../support/chat-logs.js";
import { cli, cliJson, type Finished, scratch, startListening } from "../support/cli.js";
import { runWith } from "../support/made-up-run.js";

const path = scratch();
const [log, run] = [path("log.jsonl"), path("logs/run.sqlite")];
const system = { role: "system", content: "Help the shop's customers." };
let imported: Finished;

beforeAll(async () => {
  const logs = [
    { id: "sound", messages: [system, ASKS, VERIFIES, READS, AGREES, CANCELS, reports(80)].flat() },
    { id: "hasty", messages: [system, ASKS, VERIFIES, READS, CANCELS, reports(80)].flat() },
  ];
  writeFileSync(log, `${logs.map((each) => JSON.stringify(each)).join("\n")}\n{"messages": [`);
  imported = await cli(["import", log, "--domain", "retail", "--save-to", run, "--json"]);
});

test("logs have findings and endings, no verdict, and are not an incomplete run", async () => {
  expect([imported.status, imported.stderr]).toEqual([0, expect.stringContaining("line 3: not valid JSON")]);
  const { skippedLines, ...summary } = JSON.parse(imported.stdout);
  expect(skippedLines).toEqual([3]);
  expect(summary).toMatchObject({ logs: true, graded: 0, passed: 0, failed: 0, pending: 0, ungraded: 2 });
  expect([summary.passHatK, summary.failures, summary.bounds]).toEqual([{}, {}, undefined]);
  expect([summary.findings, summary.stopReasons]).toEqual([{ confirmation: 1 }, { goal_met: 2 }]);
  expect(await cliJson(["report", run])).toEqual(summary);
  const { status, stdout } = await cli(["report", run]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/hasty +broke confirmation/)]);
  expect(stdout).not.toMatch(/incomplete|pass|judge/i);
});

test("show, export and the viewer open them", async () => {
  expect((await cli(["show", run, "hasty"])).stdout).toMatch(/line 2 of its log.*! confirmation.*No verdict/s);
  const exported: Record<string, string> = {};
  for (const format of ["csv", "junit", "html", "jsonl", "chat", "trl", "tau2"]) {
    expect((await cli(["export", run, "--format", format, "--out", path(format)])).status).toBe(0);
    exported[format] = readFileSync(path(format), "utf8");
  }
  expect(exported.csv).toContain("hasty,hasty,0,ungraded,,broke confirmation,goal_met");
  expect(exported.junit).toMatch(/failures="0" errors="0" skipped="2"/);
  expect(JSON.parse(exported.chat?.split("\n")[0] ?? "")).toMatchObject({ reward: null, messages: { 0: system } });
  const { url } = await startListening(["view", path("logs")]);
  const episode = await (await fetch(`${url}/api/episode?run=run.sqlite&episode=hasty`)).json();
  expect(episode).toMatchObject({ record: { findings: [{ rule: "confirmation", message: 5 }] } });
});

test.each([["regrade"], ["resume"], ["audit"], ["review"], ["budgets"], ["table"], ["fork", "hasty", "--at", "1"]])(
  "%s refuses them",
  async (command, ...rest) => {
    const { status, stderr } = await cli([command, run, ...rest]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/imported|cannot be run here/)]);
  },
);

test.each(["review", "budgets", "table"])("%s leaves them out from among other runs, and says so", async (command) => {
  const played = runWith("P P F");
  const { status, stdout, stderr } = await cli([command, run, played, "--json"]);
  expect([status, stderr]).toEqual([0, expect.stringContaining(`${run} is left out. It holds imported logs`)]);
  expect(JSON.parse(stdout)).toEqual(await cliJson([command, played]));
});

test("promote drafts a task, which passes once it has the set-up that was asked for", async () => {
  const out = path("tasks.yaml");
  const { stdout } = await cli(["promote", run, "hasty", "--out", out]);
  expect(stdout).toMatch(/personal data.*set-up so that find_user_id_by_email.*get_order_details.*wrong at message 5/s);
  const [task] = parse(readFileSync(out, "utf8"));
  expect(task).toMatchObject({
    script: { lines: [{ say: ASKS.content }] },
    actions: [{ tool: "cancel_pending_order", arguments: CANCELLING }],
    metadata: {
      foundBy: { failed: ["confirmation"] },
      todo: expect.arrayContaining([expect.stringContaining("personal data")]),
    },
  });
  const gate = () => cliJson(["gate", "-d", "retail", "--tasks", out, "--save-to", path()]);
  const address = { address1: "1 Elm St", address2: "", city: "Ely", country: "USA", state: "NV", zip: "89301" };
  const setup = [
    {
      table: "users",
      put: { id: "ada_byron_1", firstName: "Ada", lastName: "Byron", email: "ada@example.com", ...address },
    },
    { table: "orders", put: { id: CANCELLING.order_id, userId: "ada_byron_1", status: "pending", ...address } },
  ];
  writeFileSync(out, stringify([{ ...task, setup }]));
  expect(await gate()).toMatchObject({ graded: 1, passed: 1 });
});
