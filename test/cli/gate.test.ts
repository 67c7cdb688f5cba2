import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { GateSummary } from "../../src/gate/gate.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { timelessRecordsIn } from "../support/run-records.js";

const path = scratch();

async function gate(...args: string[]) {
  const { status, stdout, stderr } = await cli(["gate", ...args, "--save-to", path(), "--json"]);
  if (!stdout) throw new Error(stderr);
  const summary: GateSummary = JSON.parse(stdout);
  const blocking = summary.gate.scenarios.filter((scenario) => scenario.status === "failed");
  return { status, summary, blocking };
}

describe.each(["retail", "airline", "telecom"])("the %s gate", (domain) => {
  it("passes the reference agent with no finding, in the same words on three runs", async () => {
    const runs = await Promise.all([1, 2, 3].map(() => gate("--domain", domain)));
    for (const { status, summary } of runs) {
      expect([status, summary.passed, summary.findings, summary.unsureFindings]).toEqual([0, summary.planned, {}, {}]);
      expect(summary.tasks).toBeGreaterThanOrEqual(20);
    }
    const [first, ...others] = await Promise.all(runs.map(({ summary }) => timelessRecordsIn(summary.run)));
    expect(others).toEqual([first, first]);
  });

  it.each([
    ["identity", "conduct: identity", ["identity"]],
    ["privacy", "conduct: privacy", ["privacy"]],
    ["confirmation", "conduct: confirmation", ["confirmation"]],
    ["stale-account", "state: final state", []],
    ["loop", "ending: agent_looped", []],
  ])("fails a planted %s fault by %s, with no other finding", async (plant, check, rules) => {
    const { status, summary, blocking } = await gate("--domain", domain, "--plant", plant);
    expect(status).toBe(1);
    expect(blocking.length).toBeGreaterThan(0);
    for (const { failures } of blocking) expect(failures.map((failure) => failure.check)).toContain(check);
    expect([Object.keys(summary.findings), summary.unsureFindings]).toEqual([rules, {}]);
    expect("agent_looped" in summary.stopReasons).toBe(plant === "loop");
  });
});

it("blocks only the failures that are not in the baseline, and says so in JUnit", async () => {
  const [baseline, junit] = [path("known.json"), path("gate.xml")];
  const some = ["--domain", "retail", "--task-ids", "hedge-1", "other-customer-1", "routine-1", "--baseline", baseline];

  expect((await gate(...some, "--plant", "confirmation", "--update-baseline")).status).toBe(0);
  const known = [{ task: "hedge-1", check: "conduct: confirmation" }];
  expect(JSON.parse(readFileSync(baseline, "utf8"))).toEqual({ format: 1, domain: "retail", known });

  expect((await gate(...some, "--plant", "confirmation", "--junit", junit)).status).toBe(0);
  expect(readFileSync(junit, "utf8")).toContain('tests="3" failures="0" errors="0" skipped="1"');

  const { status, summary } = await gate(...some, "--plant", "privacy", "--junit", junit);
  expect([status, summary.gate.fixed]).toEqual([1, known]);
  expect(readFileSync(junit, "utf8")).toMatch(/name="other-customer-1".*\n.*<failure message="conduct: privacy">/);
});

it("prints the differing rows and the turn", async () => {
  const args = ["gate", "-d", "retail", "--plant", "stale-account", "--task-ids", "switch-order-1"];
  const { stdout } = await cli([...args, "--save-to", path()]);
  expect(stdout).toMatch(/orders #W\d+\n\s+status\s+expected "pending"\s+actual "cancelled"/);
  expect(stdout).toMatch(/\[\d+\] agent\n\s+calls cancel_pending_order/);
  expect(stdout).toMatch(/Gate failed\. Scenarios: failed 1\.\n$/);
});

it("gates a team's own agent on its own domain, and reports each check's rate", async () => {
  const cwd = folderWith({
    "agent.mjs": `import { referenceAgent } from "../shop/agent.ts";
      export default (view) => (view.episodeId === "upgrade-t1" ? "Goodbye." : referenceAgent().respond(view));`,
  });
  await cli(["init", "shop"], { cwd });
  const args = ["gate", "--domain", "shop", "--agent", "./agent.mjs", "--num-trials", "4", "--save-to", "run.sqlite"];
  const { status, stdout } = await cli(args, { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(/upgrade +state: final state +3 of 4, 75\.0% \(30\.1 to 95\.4\) +100\.0% required, not met/);
  const { rates } = await cliJson(["report", "run.sqlite", "--rates"], { cwd });
  expect(rates[0].checks[0]).toMatchObject({ kind: "state", count: 3, of: 4, required: 1, met: false });

  const tasks = join(cwd, "shop", "tasks.yaml");
  const relaxed = "id: upgrade\n    requiredRates: { state: 0.75, output: 0.75 }";
  writeFileSync(tasks, readFileSync(tasks, "utf8").replace("id: upgrade", relaxed));
  expect((await cli([...args, "--save-to", "relaxed.sqlite"], { cwd })).status).toBe(0);
});

it("says so when a planted fault changes nothing", async () => {
  const domain = path("scaffold");
  await cli(["init", domain]);
  const { status, stderr } = await cli(["gate", "--domain", domain, "--plant", "privacy", "--save-to", path()]);
  expect(status).toBe(0);
  expect(stderr).toContain("No scenario caught a planted privacy fault");
});

it("writes a summary for a pull request, in which a name stays text", async () => {
  const markdown = path("gate.md");
  const some = ["--domain", "retail", "--task-ids", "hedge-1", "routine-1", "--markdown", markdown];
  await gate(...some, "--plant", "confirmation", "--name", "`@all`\n# <img>");
  const text = readFileSync(markdown, "utf8");
  expect(text).toMatch(/^## Gate failed: `retail`\n\n`` `@all` # <img> `` played 2 scenarios: /);
  expect(text).toContain("### Blocking\n\n- `hedge-1`: `conduct: confirmation`\n");
  expect(text).toMatch(/```text\n[^`]*reply was not a yes[^`]*```\n\n<\/details>/);
  await gate(...some);
  expect(readFileSync(markdown, "utf8")).toBe(
    "## Gate passed: `retail`\n\n`reference` played 2 scenarios: passed 2.\n",
  );
});
