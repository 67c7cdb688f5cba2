import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { cli, cliJson, type Finished, scratch, withDiskOf } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { referenceModel } from "../support/reference-model.js";
import { timelessRecordsIn } from "../support/run-records.js";

const path = scratch();
const model = await referenceModel(path, 2);
const tooMany = { status: 429, headers: { "retry-after-ms": "10" } };

/** The run stopped with one message, and `resume` makes it equal an undisturbed one. */
async function expectResumable(run: string, { status, stderr }: Finished, cause: string, flags: string[] = []) {
  expect({ status, said: stderr.split(cause).length - 1 }, stderr).toEqual({ status: 1, said: 1 });
  expect(stderr).toContain(`Carry on with: tausim resume ${run}`);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(await cliJson(["resume", run, ...flags])).toMatchObject({ lost: 0, pending: 0 });
  expect(await timelessRecordsIn(run)).toEqual(model.expected);
}

test("when a fifth of the requests fail, nothing is lost and no verdict changes", async () => {
  const random = seededRandom("flaky");
  const { args, requests } = await model.serve((_, { socket }) =>
    random.next() < 0.2
      ? random.pick([
          () => tooMany,
          () => ({ status: 500 }),
          () => void socket.destroy(),
          () => ({ status: 200, body: "{" }),
        ])()
      : undefined,
  );
  const run = path();
  await cli([...args, "--save-to", run]);
  expect(requests.length).toBeGreaterThan(model.calls * 1.1);
  expect(await timelessRecordsIn(run)).toEqual(model.expected);
});

test("under sustained 429s fewer requests are sent at once, and more again afterwards", async () => {
  const crowds: number[] = [];
  let atServer = 0;
  let answered = 0;
  let recoveredAt = 0;
  const { args } = await model.serve(async () => {
    crowds.push(++atServer);
    if (answered < 30) recoveredAt = crowds.length;
    const refused = answered < 30 && atServer > 2;
    await new Promise((resolve) => setTimeout(resolve, 30));
    atServer--;
    if (!refused) answered++;
    return refused ? tooMany : undefined;
  });
  const run = path();
  await cli([...args, "--max-concurrency", "24", "--save-to", run]);
  expect(Math.max(...crowds.slice(recoveredAt - 10, recoveredAt))).toBeLessThanOrEqual(4);
  expect(Math.max(...crowds.slice(recoveredAt))).toBeGreaterThan(4);
  expect(await timelessRecordsIn(run)).toEqual(model.expected);
});

test("each endpoint keeps to its own request rate", async () => {
  const arrivals: number[] = [];
  const limited = await model.serve(() => void arrivals.push(performance.now()));
  const labeller = await model.serve(() => '{"label": "goal_met"}');
  const stop = ["--stop-llm", "stand-in", "--stop-base-url", labeller.baseUrl, "--stop-rpm", "0.001"];
  // Its one request would wait for hours if the two endpoints shared a rate.
  const one = ["--num-tasks", "1", "--num-trials", "1", "--agent-rpm", "200"];
  const started = performance.now();
  expect((await cli([...limited.args, ...one, ...stop, "--save-to", path()])).status).toBe(0);
  expect([arrivals.length > 3, labeller.requests.length]).toEqual([true, 1]);
  expect(arrivals.filter((time, earlier) => time - started < earlier * 300)).toEqual([]);
});

test("exhausted quota stops the run resumably", async () => {
  let credit = 40;
  const noQuota = { status: 429, body: { error: { code: "insufficient_quota", message: "You ran out." } } };
  const { args } = await model.serve(() => (credit-- > 0 ? undefined : noQuota));
  const run = path();
  const stopped = await cli([...args, "--save-to", run]);
  credit = Number.POSITIVE_INFINITY;
  await expectResumable(run, stopped, "has no quota left");
});

test("a rejection that no episode gets past stops the run resumably", async () => {
  let broken = true;
  const odd = { status: 400, body: { error: { message: "Something is odd." } } };
  const { args } = await model.serve(({ messages }) => (broken && messages.at(-1)?.role === "tool" ? odd : undefined));
  const run = path();
  const { status, stderr } = await cli([...args, "--max-concurrency", "1", "--save-to", run]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/3 episodes in a row.*Something is odd.*tausim resume/s)]);
  // Episodes that were rejected before never keep the rest from being tried.
  expect((await cli(["resume", run])).status).toBe(2);
  expect(await cliJson(["report", run])).toMatchObject({ lost: 6, pending: 18 });
  broken = false;
  expect(await cliJson(["resume", run])).toMatchObject({ lost: 0, pending: 0 });
  expect(await timelessRecordsIn(run)).toEqual(model.expected);
});

test("an endpoint that dies stops the run, which resumes at another address", async () => {
  const dying = await model.serve(() => void (dying.requests.length === 40 && dying.close()));
  const run = path();
  const stopped = await cli([...dying.args, "--save-to", run]);
  await expectResumable(run, stopped, "is not answering", ["--agent-base-url", (await model.serve()).baseUrl]);
});

test("a full disk stops the run resumably", async () => {
  const run = path();
  const stopped = await withDiskOf(400, [...(await model.serve()).args, "--save-to", run]);
  await expectResumable(run, stopped, "The disk may be full");
});

test("a disk too full for the run file is left clean, and nothing is spent", async () => {
  const folder = folderWith();
  const { args, requests } = await model.serve();
  const { status, stderr } = await withDiskOf(8, [...args, "--save-to", join(folder, "run.sqlite")]);
  expect(stderr).toContain("The disk may be full");
  expect([status, requests, readdirSync(folder)]).toEqual([1, [], []]);
});
