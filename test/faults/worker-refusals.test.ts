import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, cliJson, scratch } from "../support/cli.js";
import { HAS_REDIS, startRedis } from "../support/redis.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();
const one = ["run", "--domain", "retail", "--num-tasks", "1", "--num-trials", "1"];

describe.skipIf(!HAS_REDIS)("with redis-server, a worker", () => {
  test("plays its own copy of a domain, and refuses once data or code differ", async () => {
    const [ours, theirs] = [path("ours/shop"), path("theirs/shop")];
    await Promise.all([cli(["init", ours]), cli(["init", theirs])]);
    const redis = await startRedis();
    const worker = await redis.startWorker(["--domain", theirs]);
    const play = () => cli(["run", "--domain", ours, ...redis.flags, "--save-to", path()]);
    const edit = (name: string, change: (text: string) => string) =>
      writeFileSync(join(ours, name), change(readFileSync(join(ours, name), "utf8")));
    expect((await play()).status).toBe(0);
    edit("tools.ts", (code) => code.replace(/new ToolError\(/, '$&"Sorry. " + '));
    expect(await play()).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/differ .*\(domain \w+ here, \w+ there\)/),
    });
    edit("policy.md", (policy) => `${policy}\nBe brief.`);
    expect(await play()).toMatchObject({ status: 2, stderr: expect.stringMatching(/dataset \w+ here/) });
    expect(worker.child.exitCode).toBeNull();
  });

  test("loads an agent only with its operator's consent, and the coordinator never does", async () => {
    const [agent, mark] = [path("agent.mjs"), path("loaded-by")];
    const leaveMark = `(await import("node:fs")).appendFileSync(${JSON.stringify(mark)}, String(process.pid));`;
    writeFileSync(agent, `${leaveMark}\nexport default () => "Hello.";`);
    const redis = await startRedis();
    const wary = await redis.startWorker();
    const run = path();
    const refused = await cli([...one, "--agent", agent, ...redis.flags, "--save-to", run]);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("--allow") });
    expect(existsSync(mark)).toBe(false);
    wary.child.kill("SIGTERM");
    await wary.finished;
    const willing = await redis.startWorker(["--allow", agent]);
    expect(await cliJson(["resume", run, ...redis.flags])).toMatchObject({ graded: 1 });
    expect(readFileSync(mark, "utf8")).toBe(String(willing.child.pid));
  });

  test("is not killed for ever by one episode", async () => {
    const agent = path("fatal.mjs");
    writeFileSync(agent, 'export default () => process.kill(process.pid, "SIGKILL");');
    const redis = await startRedis();
    const workers = await Promise.all(
      [1, 2, 3, 4].map(() => redis.startWorker(["--allow", agent, "--lease-seconds", "2"])),
    );
    const { run } = await cliJson([...one, "--agent", agent, ...redis.flags, "--save-to", path()]);
    expect(await recordsIn(run)).toMatchObject([
      { status: "lost", stop: { detail: expect.stringContaining("3 workers") } },
    ]);
    expect(workers.some(({ child }) => child.signalCode === null)).toBe(true);
  });
});
