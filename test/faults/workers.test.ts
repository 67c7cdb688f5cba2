import { setTimeout } from "node:timers/promises";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test } from "vitest";
import { cli, cliJson, scratch, startCli } from "../support/cli.js";
import { HAS_REDIS, hears, REDIS_PASSWORD, startRedis } from "../support/redis.js";
import { referenceModel } from "../support/reference-model.js";
import { timelessRecordsIn } from "../support/run-records.js";

const path = scratch();
const model = await referenceModel(path, 2);
const withKey = (key: string) => ({ env: { TAUSIM_AGENT_API_KEY: key } });
const few = ["run", "--domain", "retail", "--num-tasks", "2"];

describe.skipIf(!HAS_REDIS)("with redis-server, a run on workers equals a local one", () => {
  test("when one of two workers is killed midway", async () => {
    const redis = await startRedis();
    const flags = ["--max-concurrency", "3", "--lease-seconds", "2"];
    const [doomed] = await Promise.all(["doomed", "other"].map((key) => redis.startWorker(flags, withKey(key))));
    const keys: unknown[] = [];
    const { args, requests } = await model.serve((_, { headers }) => {
      keys.push(headers.authorization);
      if (keys.filter((key) => key === "Bearer doomed").length === 12) doomed?.child.kill("SIGKILL");
    }, 10);
    const run = path();
    expect((await cli([...args, ...redis.flags, "--save-to", run], withKey("coordinator"))).status).toBe(0);
    expect((await doomed?.finished)?.status).toBeNull();
    expect(await timelessRecordsIn(run)).toEqual(model.expected);
    expect(new Set(keys)).toEqual(new Set(["Bearer doomed", "Bearer other"]));
    // For each of its three episodes, the request under way and at most one step that had not reached Redis.
    expect(requests.length - model.calls).toBeLessThanOrEqual(6);
  });

  test("when a worker freezes past its lease, and wakes to drop what was taken from it", async () => {
    const redis = await startRedis();
    const flags = ["--max-concurrency", "1", "--lease-seconds", "2"];
    const [frozen] = await Promise.all([redis.startWorker(flags, withKey("frozen")), redis.startWorker(flags)]);
    let stuck: { messages: string; hungUp: Promise<unknown> } | undefined;
    const { args } = await model.serve(async ({ messages }, { headers, socket }) => {
      if (!stuck && headers.authorization === "Bearer frozen") {
        stuck = { messages: JSON.stringify(messages), hungUp: new Promise((done) => socket.once("close", done)) };
        frozen.child.kill("SIGSTOP");
        return new Promise(() => {});
      }
      if (stuck?.messages !== JSON.stringify(messages)) return undefined;
      // The run waits here, so it is not the coordinator's leaving that makes the worker hang up.
      frozen.child.kill("SIGCONT");
      await stuck.hungUp;
      return undefined;
    });
    const warned = hears(frozen.child.stderr, "--lease-seconds");
    const run = path();
    await cli([...args, "--num-trials", "1", ...redis.flags, "--save-to", run]);
    await warned;
    expect(await timelessRecordsIn(run)).toEqual(model.expected.filter(({ trial }) => trial === 0));
  });

  test("when the coordinator is killed and resumed", async () => {
    const redis = await startRedis();
    await Promise.all([redis.startWorker(), redis.startWorker()]);
    const { args, requests } = await model.serve(
      () => void (requests.length === 50 && first.child.kill("SIGKILL")),
      20,
    );
    const run = path();
    const first = startCli([...args, ...redis.flags, "--save-to", run]);
    expect((await first.finished).status).toBeNull();
    expect((await cli(["resume", run, ...redis.flags])).status).toBe(0);
    expect(await timelessRecordsIn(run)).toEqual(model.expected);
  });

  test("when the first worker comes late, and is stopped and replaced", async () => {
    const redis = await startRedis();
    let first: Awaited<ReturnType<typeof redis.startWorker>> | undefined;
    const { args, requests } = await model.serve(
      () => void (requests.length === 90 && first?.child.kill("SIGTERM")),
      10,
    );
    const run = path();
    const running = startCli([...args, ...redis.flags, "--save-to", run]);
    await hears(running.child.stderr, "No worker is connected");
    first = await redis.startWorker();
    const { status, stdout } = await first.finished;
    expect([status, JSON.parse(stdout).played > 0]).toEqual([0, true]);
    await redis.startWorker();
    expect((await running.finished).status).toBe(0);
    expect(await timelessRecordsIn(run)).toEqual(model.expected);
  });

  test("when Redis restarts and forgets everything", async () => {
    const redis = await startRedis();
    await redis.startWorker();
    let restarted: Promise<unknown> | undefined;
    const { args, requests } = await model.serve(() => {
      if (requests.length === 50) restarted = redis.stop().then(() => startRedis(redis.port));
    }, 10);
    const run = path();
    expect((await cli([...args, ...redis.flags, "--save-to", run])).status).toBe(0);
    await expect(restarted).resolves.toBeDefined();
    expect(await timelessRecordsIn(run)).toEqual(model.expected);
  });

  test("for trees of tasks, paused and then extended", async () => {
    const redis = await startRedis();
    await redis.startWorker();
    const gate = ["run", "--domain", "telecom", "--task-split-name", "gate"];
    const [local, spread] = [path(), path()];
    await cli([...gate, "--max-steps", "200", "--save-to", local]);
    expect((await cliJson([...gate, "--max-steps", "5", ...redis.flags, "--save-to", spread])).paused).toBeGreaterThan(
      0,
    );
    await cli(["resume", spread, "--max-steps", "200", ...redis.flags]);
    expect(await timelessRecordsIn(spread)).toEqual(await timelessRecordsIn(local));
  });
});

describe.skipIf(!HAS_REDIS)("with redis-server, the keys of a run", () => {
  /** Reads the seconds that each key has left, all at one moment. A job's or a session's id stands as ID. */
  function keysIn(url: string) {
    const client = new Redis(url).on("error", () => {});
    onTestFinished(() => client.disconnect());
    const each = async (lua: string) =>
      (await client.eval(
        `local all = {} for i, key in ipairs(redis.call("KEYS", "*")) do all[i] = { key, ${lua} } end return all`,
        0,
      )) as [string, number][];
    const lives = async () =>
      (await each('redis.call("TTL", key)')).map(([key, left]) => ({ key: key.replace(/[\da-f-]{36}/, "ID"), left }));
    return { client, each, lives };
  }

  test("all expire from the moment that they are made, so a kill of every process leaves none for ever", async () => {
    const redis = await startRedis();
    const { lives } = keysIn(redis.url);
    const worker = await redis.startWorker(["--max-concurrency", "2"]);
    const { args, requests } = await model.serve(() => {
      if (requests.length === 60) for (const { child } of [worker, coordinator]) child.kill("SIGKILL");
    }, 10);
    const coordinator = startCli([...args, ...redis.flags, "--save-to", path()]);
    const seen = [];
    while (coordinator.child.signalCode === null && coordinator.child.exitCode === null)
      seen.push(...(await setTimeout(5).then(lives)));
    const left = await lives();
    const queued = ["events", "wait", "active", "ID"].map((name) => `bull:tausim:${name}`);
    expect(left.map(({ key }) => key)).toEqual(expect.arrayContaining(queued));
    expect([...seen, ...left].filter(({ left }) => left < 0 || left > 60)).toEqual([]);
  });

  test("are renewed while it waits, and it finishes even if its jobs expired", async () => {
    const redis = await startRedis();
    const { client, each, lives } = keysIn(redis.url);
    const [run, local] = [path(), path()];
    const running = startCli([...few, ...redis.flags, "--save-to", run]);
    await hears(running.child.stderr, "No worker is connected");
    const before = await each('redis.call("EXPIRE", key, 20)');
    const renewed = async () => (await lives()).filter(({ left }) => left > 20).length;
    await expect.poll(renewed, { timeout: 15_000 }).toBe(before.length);

    // As after a coordinator that slept: the queue still names jobs that are gone.
    expect(await client.del(before.map(([key]) => key).filter((key) => /^bull:tausim:.{36}$/.test(key)))).toBe(2);
    await redis.startWorker();
    expect((await running.finished).status).toBe(0);
    await cli([...few, "--save-to", local]);
    expect(await timelessRecordsIn(run)).toEqual(await timelessRecordsIn(local));
    expect((await lives()).filter(({ left }) => left < 0)).toEqual([]);
  });
});

describe.skipIf(!HAS_REDIS)("with redis-server, a run on workers stops", () => {
  test("at the run's cost cap", async () => {
    const redis = await startRedis();
    await redis.startWorker();
    const { args } = await model.serve(undefined, 400);
    const cap = ["--agent-price", "100000,100000", "--max-run-cost", "1"];
    const summary = await cliJson([...args, ...cap, ...redis.flags, "--save-to", path()]);
    expect(summary.interrupted).toContain("--max-run-cost");
    expect(summary.pausedBy.maxRunCost).toBeGreaterThan(0);
  });

  test("when a worker's quota is gone, and can be finished without Redis", async () => {
    const redis = await startRedis();
    await redis.startWorker([], withKey("spent"));
    const { args, requests } = await model.serve((_, { headers }) =>
      headers.authorization === "Bearer spent" && requests.length > 40 ? { status: 402 } : undefined,
    );
    const run = path();
    const { status, stderr } = await cli([...args, ...redis.flags, "--save-to", run]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/The worker \S+ cannot play this run: .* has no quota left[\s\S]*resume \S+ --redis URL/);
    await cli(["resume", run]);
    expect(await timelessRecordsIn(run)).toEqual(model.expected);
  });

  test.each([
    ["is down", 1, "cannot be reached"],
    ["refuses the password", 2, "refused the connection"],
  ])("before it begins when Redis %s", async (_, status, message) => {
    const redis = await startRedis();
    if (status === 1) await redis.stop();
    const flags = ["--redis", redis.url.replace("@", "-wrong@")];
    for (const command of [[...few, "--save-to", path()], ["worker"]]) {
      const ended = await cli([...command, ...flags]);
      expect(ended).toMatchObject({ status, stderr: expect.stringContaining(`127.0.0.1:${redis.port} ${message}`) });
      expect(ended.stderr).not.toContain(REDIS_PASSWORD);
    }
  });
});

test("a URL that is not Redis's is refused without being repeated", async () => {
  const { status, stderr } = await cli(["worker", "--redis", `redis:/:${REDIS_PASSWORD}@host`]);
  expect([status, stderr.includes("--redis: is not a Redis URL"), stderr.includes(REDIS_PASSWORD)]).toEqual([
    2,
    true,
    false,
  ]);
});

test("a URL whose flag was forgotten is not repeated either", async () => {
  const { stderr } = await cli([...few, `redis://:${REDIS_PASSWORD}@host`]);
  expect(stderr).toContain("unknown argument: redis://…\n");
});

test("without --redis, neither BullMQ nor ioredis is loaded", async () => {
  const hook = `export const resolve = (name, context, next) => {
    if (/^(bullmq|ioredis)/.test(name)) throw new Error("loaded " + name);
    return next(name, context);
  }`;
  const asUrl = (code: string) => `data:text/javascript,${encodeURIComponent(code)}`;
  const register = `import { register } from "node:module"; register(${JSON.stringify(asUrl(hook))});`;
  const options = { env: { NODE_OPTIONS: `--import=${asUrl(register)}` } };
  const run = path();
  for (const args of [
    [...few, "--save-to", run],
    ["resume", run],
    ["worker", "--help"],
  ])
    expect((await cli(args, options)).status).toBe(0);
  expect((await cli(["resume", run, "--redis", "no URL"], options)).stderr).toMatch(/loaded (bullmq|ioredis)/);
});
