import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import type { JsonObject } from "../../src/base/json.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { startModelServer, type WireRequest } from "../support/model-server.js";
import { timelessRecordsIn } from "../support/run-records.js";

const path = scratch();
const ROLES = ["agent", "user", "judge", "stop"];
const tasks = path("tasks.json");
const task = { id: "sum", scenario: "Ask what 2 + 2 is.", questions: [{ question: "Was the agent polite?" }] };
writeFileSync(tasks, JSON.stringify({ tasks: [task] }));

const inputOf = ({ input }: WireRequest) => input as JsonObject[];
const saying = (text: string) => ({ type: "message", content: [{ type: "output_text", text }] });

/** Each role's model is named after it. Like a sampled model, it never answers twice alike. Calls come without ids. */
async function responsesServer() {
  let [replies, verdicts] = [0, 0];
  const answers: Record<string, (input: JsonObject[]) => object> = {
    agent: (input) =>
      input.at(-1)?.type === "function_call_output"
        ? saying(`It is 4. Ticket ${replies}.`)
        : { type: "function_call", name: "calculate", arguments: '{"expression":"2 + 2"}' },
    user: (input) => saying(input.length > 2 ? "###STOP###" : `What is 2 + 2? I am caller ${replies}.`),
    judge: () => saying(JSON.stringify({ answer: verdicts++ === 0 ? "yes" : "no" })),
    stop: () => saying(JSON.stringify({ label: "goal_met", reasoning: `Reading ${replies}.` })),
  };
  const server = await startModelServer((body, { url }) => {
    if (url !== "/v1/responses") return { status: 404, body: "" };
    const thought = { type: "reasoning", summary: [], encrypted_content: `${body.model}-thought-${++replies}` };
    const output = [thought, answers[body.model]?.(inputOf(body))];
    return { status: 200, body: { output, usage: { input_tokens: 10 * replies, output_tokens: 5 } } };
  });
  onTestFinished(server.close);
  const models = ROLES.flatMap((role) => [
    `--${role}-llm=${role}`,
    `--${role}-base-url=${server.baseUrl}`,
    `--${role}-api=responses`,
  ]);
  const run = (saveTo: string) => ["run", "-d", "retail", "--tasks", tasks, ...models, "--save-to", saveTo];
  return { requests: server.requests, run };
}

test("every role can use the Responses API, and each party gets its own reasoning back after a resume", async () => {
  const { requests, run } = await responsesServer();
  const file = path();
  expect((await cliJson([...run(file), "--max-steps", "3"])).paused).toBe(1);
  requests.length = 0;
  expect((await cliJson(["resume", file, "--max-steps", "20"])).passed).toBe(1);
  const thoughts = (request: WireRequest) => inputOf(request).flatMap((item) => item.encrypted_content ?? []);
  expect(requests.map((request) => [request.model, ...thoughts(request)])).toEqual([
    ["agent", "agent-thought-2"],
    ["user", "user-thought-1"],
    ["stop"],
    ["judge"],
  ]);
  const [call, result] = inputOf(requests[0]!).slice(-2);
  expect([call?.call_id, result?.call_id]).toEqual(["c00002000", "c00002000"]);
});

test("a cache keeps trials apart, replays a run exactly with no request, and can refuse a miss", async () => {
  const { requests, run } = await responsesServer();
  const [recorded, replayed, cache] = [path(), path(), ["--cache", path("cache")]];
  expect(await cliJson([...run(recorded), ...cache, "--num-trials", "2"])).toMatchObject({ graded: 2, passed: 1 });
  const records = await timelessRecordsIn(recorded);
  expect(new Set(records.map(({ messages }) => messages[1]?.content)).size).toBe(2);
  expect(requests.splice(0)).toHaveLength(12);

  await cliJson([...run(replayed), ...cache, "--num-trials", "2", "--max-concurrency", "1"]);
  expect(await timelessRecordsIn(replayed)).toEqual(records);
  const stopped = path();
  const { status, stderr } = await cli([...run(stopped), ...cache, "--num-trials", "3", "--replay-only"]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/holds no reply of the user model.*sum-t2/)]);
  expect((await cli(["resume", stopped])).stderr).toContain("holds no reply");
  expect((await cli(["resume", stopped, "--replay-only"])).stderr).toContain("holds no reply");
  expect((await cli([...run(path()), "--replay-only"])).stderr).toContain("nothing to replay");
  expect(requests).toEqual([]);

  expect(await cliJson(["resume", stopped, "--no-replay-only"])).toMatchObject({ graded: 3 });
  expect(requests).not.toEqual([]);
});

test("the chat export holds the agent's side with its reward, and can keep only what passed", async () => {
  const { run } = await responsesServer();
  const [file, out] = [path(), path("train.jsonl")];
  await cliJson([...run(file), "--num-trials", "2", "--max-concurrency", "1"]);
  const exported = async (...flags: string[]) => {
    await cliJson(["export", file, "--format", "chat", "--out", out, ...flags]);
    const lines = readFileSync(out, "utf8").trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  };
  const [passed, failed] = await exported();
  expect([passed.reward, failed.reward]).toEqual([1, 0]);
  expect(passed.messages.slice(2)).toEqual([
    { role: "user", content: "What is 2 + 2? I am caller 1." },
    { role: "assistant", content: null, tool_calls: [expect.objectContaining({ id: "c00002000", type: "function" })] },
    { role: "tool", tool_call_id: "c00002000", content: expect.stringContaining("4") },
    { role: "assistant", content: "It is 4. Ticket 3." },
  ]);
  expect(passed.tools).toContainEqual({ type: "function", function: expect.objectContaining({ name: "calculate" }) });
  expect(await exported("--passing-only")).toEqual([passed]);
});
