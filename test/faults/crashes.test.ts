import { existsSync, mkdirSync, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { cli, cliJson, scratch, startCli } from "../support/cli.js";
import { referenceModel } from "../support/reference-model.js";
import { timelessRecordsIn } from "../support/run-records.js";

const path = scratch();
const model = await referenceModel(path, 5);
const LANES = 4;
const lanes = ["--max-concurrency", `${LANES}`];

test("the undisturbed run has both verdicts", () => {
  expect(new Set(model.expected.map(({ status }) => status))).toEqual(new Set(["passed", "failed"]));
});

test("after kill -9 at 20 random moments, the run equals an undisturbed one and few calls were repeated", async ({
  annotate,
}) => {
  const KILLS = 20;
  const random = seededRandom("kill");
  const run = path();
  let running: ReturnType<typeof startCli>;
  let fuse = 0;
  const { args, requests } = await model.serve(() => {
    const { child } = running;
    if (--fuse === 0) setTimeout(() => child.kill("SIGKILL"), random.int(0, 5));
  }, 5);
  for (let kill = 0; kill < KILLS; kill++) {
    fuse = random.int(1, Math.floor(model.calls / KILLS));
    running = startCli(kill === 0 ? [...args, ...lanes, "--save-to", run] : ["resume", run]);
    expect((await running.finished).status).toBeNull();
  }
  expect((await cli(["resume", run])).status).toBe(0);
  expect(await timelessRecordsIn(run)).toEqual(model.expected);
  const repeated = requests.length - model.calls;
  await annotate(`${repeated} of ${model.calls} calls were repeated`);
  // In each lane, three answers that were not saved yet and one request under way.
  expect(repeated).toBeLessThanOrEqual(KILLS * LANES * 4);
  expect((await cliJson(["report", run])).usage.agent.calls).toBe(model.calls);
}, 600_000);

test.each([2, 4, 9])("a kill at change %i to the folder leaves no run file or a sound one", async (nth) => {
  const folder = path(`creating-${nth}`);
  mkdirSync(folder);
  const run = join(folder, "run.sqlite");
  const args = ["run", "--domain", "retail", "--task-split-name", "gate", "--num-tasks", "3", "--save-to", run];
  const { child, finished } = startCli(args);
  let changes = 0;
  const watcher = watch(folder, () => ++changes === nth && child.kill("SIGKILL"));
  await finished;
  watcher.close();
  expect(child.killed).toBe(true);
  expect(await cliJson(existsSync(run) ? ["resume", run] : args)).toMatchObject({ planned: 3, passed: 3 });
  expect(readdirSync(folder)).toEqual(["run.sqlite"]);
});

test.each(["SIGINT", "SIGTERM"] as const)(
  "%s saves every answer, so only calls under way are repeated",
  async (signal) => {
    const run = path();
    const { args, requests } = await model.serve(() => {
      const place = requests.length - 30;
      if (place < 1 || place > LANES) return undefined;
      if (place === LANES) running.child.kill(signal);
      return new Promise(() => {});
    });
    const running = startCli([...args, ...lanes, "--save-to", run]);
    expect(await running.finished).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`tausim resume ${run}`),
    });
    await cli(["resume", run]);
    expect(await timelessRecordsIn(run)).toEqual(model.expected);
    expect(requests).toHaveLength(model.calls + LANES);
  },
);

test("of two processes that start on one file, one plays it and the other is told why not", async () => {
  const run = path();
  let refusal: Promise<unknown> | undefined;
  const gated = await model.serve(async () => void (await refusal));
  const both = [1, 2].map(() => cli([...gated.args, "--save-to", run]));
  refusal = Promise.race(both).then(async (loser) => [loser, await cli(["resume", run]), await cli(["report", run])]);
  const inUse = { status: 2, stderr: expect.stringContaining("another tausim process is writing") };
  expect(await refusal).toMatchObject([inUse, inUse, { status: 0 }]);
  await Promise.all(both);
  expect(await timelessRecordsIn(run)).toEqual(model.expected);
  expect(gated.requests).toHaveLength(model.calls);
});
