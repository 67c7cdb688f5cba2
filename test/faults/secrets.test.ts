import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EXPORT_FORMATS } from "../../src/report/export/formats.js";
import { cli } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";
import { HAS_REDIS, REDIS_PASSWORD, startRedis } from "../support/redis.js";

const secret = (place: string) => `s3cr3t-${place}-0000`;
const BASIC = Buffer.from(`me:${secret("userinfo")}`).toString("base64");
const LEAK = new RegExp(`s3cr3t[\\w-]*|${BASIC}|${REDIS_PASSWORD}`, "g");

/** A run whose models get a key in every possible way, from a server that repeats them all in replies and errors. */
async function leakyRun() {
  const received: string[] = [];
  const { baseUrl, close } = await startModelServer(({ model, messages }, { url, rawHeaders }) => {
    const echo = [url, ...rawHeaders].join(" ");
    received.push(echo);
    if (model === "stop") return JSON.stringify({ label: "goal_met", reasoning: echo });
    if (model === "user") return messages.length > 2 ? `${echo} ###STOP###` : echo;
    return received.filter((seen) => seen.includes("x-agent")).length === 1
      ? { status: 400, body: { error: echo } }
      : echo;
  });
  onTestFinished(close);
  const headers = { "x-agent": "yes", "x-api-key": secret("header"), "x-tenant": secret("odd-header") };
  const args = [
    ...["run", "--domain", "retail", "--num-tasks", "2", "--cache", "cache", "--save-to", "run.sqlite"],
    ...["--agent-llm", "agent", "--agent-base-url", `${baseUrl}?key=${secret("query")}`],
    ...["--agent-llm-args", JSON.stringify({ api_key: secret("args"), extra_headers: headers })],
    ...["--user-llm", "user", "--user-base-url", baseUrl],
    ...["--stop-llm", "stop", "--stop-base-url", baseUrl, "--stop-api-key-env", "FROM_FILE"],
  ];
  const cwd = folderWith({ ".env": `FROM_FILE=${secret("dotenv")}` });
  const options = { cwd, env: { TAUSIM_USER_API_KEY: secret("env") } };
  const inUrl = ["--agent-base-url", `${baseUrl.replace("//", `//me:${secret("userinfo")}@`)}?key=${secret("query")}`];
  return { args: [...args, ...inUrl], options, sent: () => new Set(received.join(" ").match(LEAK)) };
}

function textUnder(folder: string): string {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name !== ".env" && statSync(join(folder, name)).isFile())
    .map((name) => readFileSync(join(folder, name), "latin1"))
    .join("\n");
}

test("no key reaches a run file, an export, the cache or the terminal", async () => {
  const { args, options, sent } = await leakyRun();
  const printed = [await cli(args, options), await cli(["report", "run.sqlite", "--episodes", "--json"], options)];
  expect(printed[1]?.stdout).toMatch(/rejected a request.*\[redacted\]/);
  for (const format of Object.keys(EXPORT_FORMATS)) {
    const exported = await cli(["export", "run.sqlite", "--format", format, "--out", `out.${format}`], options);
    expect(exported.status).toBe(0);
    printed.push(exported);
  }
  expect(sent()).toEqual(new Set([BASIC, ...["query", "header", "odd-header", "env", "dotenv"].map(secret)]));
  expect(textUnder(join(options.cwd, "cache"))).toContain("[redacted]");
  expect((textUnder(options.cwd) + JSON.stringify(printed)).match(LEAK)).toBeNull();
});

test.skipIf(!HAS_REDIS)(
  "with redis-server, no key and no Redis password reaches the queue or a worker's log",
  async () => {
    const { args, options, sent } = await leakyRun();
    const redis = await startRedis();
    const worker = await redis.startWorker(["--allow", "cache", "FROM_FILE"], options);
    const withoutPassword = ["--redis", redis.url.replace(/:[^/]*@/, "")];
    const env = { TAUSIM_USER_API_KEY: secret("coordinator"), TAUSIM_REDIS_PASSWORD: REDIS_PASSWORD };
    const printed = [await cli([...args, ...withoutPassword], { ...options, env })];
    printed.push(await cli(["resume", "run.sqlite", ...redis.flags], options));
    expect(printed.map(({ status }) => status)).toEqual([0, 0]);
    expect(printed[0]?.stderr).toContain("Secrets are not sent to workers");
    worker.child.kill("SIGINT");
    printed.push(await worker.finished);
    await redis.stop("SIGTERM");
    expect(sent()).toEqual(new Set(["env", "dotenv"].map(secret)));
    const queued = textUnder(redis.folder);
    expect(queued).toContain("[redacted]");
    expect((queued + textUnder(options.cwd) + JSON.stringify(printed)).match(LEAK)).toBeNull();
  },
);
