// A domain that only a fork of τ²-bench has, with tools that keep and reach their state in unusual ways.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { withRunFile } from "../../src/store/run-file.js";
import { cli, cliJson, scratch, startCli } from "../support/cli.js";
import { startModelServer } from "../support/model-server.js";
import { libraryCheckout } from "../support/tau2-files.js";
import { calling, PYTHON, reciting } from "../support/tau2-python.js";

const path = scratch();
const launcher = fileURLToPath(new URL("../fixtures/tau2-fork/fork.py", import.meta.url));
writeFileSync(path("python"), `#!/bin/sh\nexec "${PYTHON}" "${launcher}" "$@"\n`, { mode: 0o755 });

const on = (domain: string) => ["--domain", domain, "--tau2-data", libraryCheckout(), "--tau2-python", path("python")];
const WEIGH = [calling("unlock"), calling("weigh", '{"crate": "c1", "kilos": 2.0}')];

async function play(domain: string, task: string, agent: ReturnType<typeof calling>[], more: string[] = []) {
  const [run, { flags }] = [path(), await reciting({ agent })];
  const args = ["run", ...on(domain), "--task-ids", task, ...flags, ...more, "--save-to", run];
  const summary = await cliJson(args, { env: { DEPOT_FALLEN: `${run}.fallen` } });
  const records = await withRunFile(run, "read", (file) => [...file.records()]);
  const results = records.map(({ messages }) => messages.flatMap((one) => (one.role === "tool" ? one.content : [])));
  return { run, summary, records, results };
}

describe.skipIf(!PYTHON)("a fork's domain", () => {
  test.each(["depot", "annex"])("%s starts every episode afresh, in its rows and beside them", async (domain) => {
    const early = [calling("weigh", '{"crate": "c1", "kilos": 9}'), calling("peek", '{"crate": "c1"}')];
    const { summary, results } = await play(
      domain,
      "weigh",
      [...early, ...WEIGH],
      ["--num-trials", "50", "--max-concurrency", "10"],
    );
    expect(summary).toMatchObject({ passed: 50 });
    const crate = '{"kilos": "2", "sent": [], "waiting": ["p1"], "seen": "True"}';
    expect(results).toEqual(Array(50).fill(["Error: the depot is locked.", crate, "Opened.", "Noted 2.0."]));
  });

  test("is built again for each episode if it hides state that cannot be undone", async () => {
    const { results } = await play(
      "lottery",
      "ship",
      [calling("draw")],
      ["--num-trials", "4", "--max-concurrency", "1"],
    );
    expect(results.flat()).toEqual(Array(4).fill(expect.stringMatching(/^\d+$/)));
    expect(new Set(results.flat()).size).toBe(1);
  });

  test("fails an episode whose number is spelt otherwise, and says so", async () => {
    const { records } = await play("depot", "weigh", [
      calling("unlock"),
      calling("weigh", '{"crate": "c1", "kilos": 2}'),
    ]);
    expect(records[0]).toMatchObject({
      status: "failed",
      checks: expect.arrayContaining([
        expect.objectContaining({ patch: [{ op: "replace", path: "/crates/c1/kilos", value: 2 }] }),
      ]),
    });
  });

  test("is graded on its writes alone, forked and regraded", async () => {
    const { run, records } = await play("depot", "ship", [
      calling("peek", '{"crate": "c1"}'),
      calling("ship", '{"crate": "c1"}'),
    ]);
    expect(records[0]).toMatchObject({ status: "passed" });
    expect(records[0]!.messages[5]).toMatchObject({ rows: [{ after: { sent: ["p1"], waiting: [], seen: true } }] });
    expect(await cliJson(["fork", run, "ship", "--at", "3", "--num-trials", "3", "--save-to", path()])).toMatchObject({
      passed: 3,
    });
    expect(await cliJson(["regrade", run, "--save-to", path()])).toMatchObject({ passed: 1, changed: 0 });
  });

  test("loses the episode in which its process dies, and resume finishes it", async () => {
    const { run, summary, records } = await play(
      "depot",
      "weigh",
      [calling("collapse"), ...WEIGH],
      ["--num-trials", "2", "--max-concurrency", "1"],
    );
    expect(summary).toMatchObject({ passed: 1, lost: 1 });
    expect(records.find(({ status }) => status === "lost")?.stop).toMatchObject({ party: "domain" });
    expect(await cliJson(["resume", run], { env: { DEPOT_FALLEN: `${run}.fallen` } })).toMatchObject({ passed: 2 });
  });

  test("is played rightly by the oracle, and leaves no file behind", async () => {
    mkdirSync(path("tmp"));
    const args = ["run", ...on("depot"), "--agent", "oracle", "--save-to", path()];
    expect(await cliJson(args, { env: { TMPDIR: path("tmp") } })).toMatchObject({ passed: 2 });
    expect(readdirSync(path("tmp"))).toEqual([]);
  });

  test("leaves no process behind when the run is killed", async () => {
    mkdirSync(path("killed"));
    const ours = () => execFileSync("ps", ["-Aww", "-o", "args"], { encoding: "utf8" }).includes(path("killed"));
    const server = await startModelServer(() => new Promise(() => {}));
    const models = ["agent", "user"].flatMap((role) => [`--${role}-llm`, role, `--${role}-base-url`, server.baseUrl]);
    const { child } = startCli(["run", ...on("depot"), ...models, "--save-to", path()], {
      env: { TMPDIR: path("killed") },
    });
    await expect.poll(() => server.requests.length, { timeout: 200_000 }).toBeGreaterThan(0);
    expect(ours()).toBe(true);
    child.kill("SIGKILL");
    await expect.poll(ours, { timeout: 20_000 }).toBe(false);
    await server.close();
  });

  test.each([
    [["--domain", "depo"], /no domain "depo"[\s\S]*depot/],
    [["--domain", "depot", "--retrieval-config", "bm25"], /depot has no retrieval/],
    [["--domain", "airline"], /cannot load airline: FileNotFoundError[\s\S]*--tau2-data/],
  ])("refuses %j", async (flags, message) => {
    const { status, stderr } = await cli(["list", ...flags, ...on("").slice(2)]);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(message) });
  });
});
