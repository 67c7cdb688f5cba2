import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { resume } from "../../src/index.js";
import { type ModelHandler, startModelServer, type WireRequest } from "../support/model-server.js";
import { DONE, playedBy, RECALL } from "../support/own-agent.js";
import { parcelDesk } from "../support/parcel-desk.js";

const solve = ({ messages }: WireRequest) => ({ status: 200, body: messages.at(-1)?.role === "tool" ? DONE : RECALL });

async function serving(handler: ModelHandler) {
  const server = await startModelServer(handler);
  onTestFinished(server.close);
  return server;
}

test("a whole chat completion is a reply too: its usage counts and its reasoning comes back", async () => {
  const { baseUrl, requests } = await serving((body) => ({ ...(solve(body).body as object), reasoning: "Hmm." }));
  const [record] = (await playedBy(baseUrl)).records;
  expect(record).toMatchObject({ status: "passed", spent: { agent: { calls: 2 } } });
  expect(requests[1]?.messages.at(-2)).toMatchObject({ role: "assistant", reasoning: "Hmm." });
});

test("a reply may start with a byte order mark", async () => {
  const { baseUrl } = await serving((body) => ({ status: 200, body: `\uFEFF${JSON.stringify(solve(body).body)}\r\n` }));
  expect((await playedBy(baseUrl)).summary.passed).toBe(1);
});

test.each<[string, string, ModelHandler]>([
  ["failed", 'HTTP 500: "boom"', () => ({ status: 500, body: "boom" })],
  ["failed", "not JSON", () => ({ status: 200, body: "<html>" })],
  ["failed", "larger than 1 MiB", () => "x".repeat(2 ** 20)],
  ["failed", "no reply within 2 s", () => new Promise(() => {})],
  ["failed", "closed without a reply", (_, request) => new Promise(() => request.socket.destroy())],
  ["lost", "HTTP 503", () => ({ status: 503, body: "" })],
])("one episode is %s: %s", async (status, reason, fault) => {
  const { baseUrl } = await serving((body, request) => (body.episode === "recall-t0" ? fault : solve)(body, request));
  const agentTimeout = reason.startsWith("no reply") ? 2 : undefined;
  expect((await playedBy(baseUrl, { numTrials: 2, agentTimeout })).records).toMatchObject([
    { status, stop: { detail: expect.stringContaining(reason) } },
    { status: "passed" },
  ]);
});

test.each([
  [401, "TAUSIM_AGENT_TOKEN"],
  [404, "Give the whole URL"],
  [307, "Give the whole URL"],
])("status %i stops the run at once", async (status, fix) => {
  const { baseUrl, requests } = await serving(() => ({ status, body: "" }));
  await expect(playedBy(baseUrl, { numTrials: 5, maxConcurrency: 1 })).rejects.toThrow(fix);
  expect(requests).toHaveLength(1);
});

test("an agent that is not listening stops the run, which can be resumed at another URL", async () => {
  const [gone, moved] = [await serving(solve), await serving(solve)];
  await gone.close();
  const { summary } = await playedBy(gone.baseUrl, { numTrials: 3 });
  expect(summary).toMatchObject({ pending: 3, interrupted: expect.stringContaining("Start it, or correct the URL") });
  const onWarning = vi.fn();
  expect((await resume(summary.run, { domain: parcelDesk, agent: moved.baseUrl }, { onWarning })).passed).toBe(3);
  expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("taken to be the same agent"));
});

test("a server that goes down under several episodes fails none of them", async () => {
  const server = await serving(() => new Promise(() => server.requests.length === 2 && server.close()));
  const { summary } = await playedBy(server.baseUrl, { numTrials: 2 });
  expect(summary).toMatchObject({ pending: 2, interrupted: expect.stringContaining("none is blamed") });
});

test.each([
  ["ada:pass-word-1@", "Basic YWRhOnBhc3Mtd29yZC0x"],
  ["", "Bearer from-env-2"],
])("credentials reach the agent and not the run file: %s", async (login, authorization) => {
  vi.stubEnv("TAUSIM_AGENT_TOKEN", "from-env-2");
  onTestFinished(() => void vi.unstubAllEnvs());
  const seen: unknown[] = [];
  const { baseUrl } = await serving((_, { url, headers }) => {
    seen.push(url, headers.authorization);
    return { status: 500, body: `${url} ${headers.authorization}` };
  });
  const played = await playedBy(`${baseUrl.replace("//", `//${login}`)}?api_key=in-query-3`);
  expect(seen).toEqual(["/v1?api_key=in-query-3", authorization]);
  const everything = JSON.stringify(played) + readFileSync(played.summary.run, "latin1");
  expect(everything.match(/pass-word-1|YWRhOnBhc3M|from-env-2|in-query-3/g)).toBeNull();
});

const chunk = (delta: object, finish_reason?: string) => ({ choices: [{ index: 0, delta, finish_reason }] });
const stream = (...events: object[]) => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""),
});

/** An endpoint that takes Chat Completions requests and nothing else, and only streams. */
const strictEndpoint: ModelHandler = ({ model, messages, tools, stream: streams, ...others }) => {
  if (!model) return { status: 422, body: { detail: [{ loc: ["body", "model"], msg: "Field required" }] } };
  if (!streams || Object.keys(others).length > 0) return { status: 400, body: "Unrecognized request argument" };
  const usage = { choices: [], usage: { prompt_tokens: 500, completion_tokens: 50 } };
  if (messages.at(-1)?.role === "tool") {
    // Each chunk is padded, so that the stream is larger than a reply may be.
    const words = DONE.content.split(/(?= )/).map((content) => ({ ...chunk({ content }), pad: "x".repeat(2 ** 17) }));
    return stream(...words, chunk({}, "stop"), usage);
  }
  const piece = (called: object) => chunk({ tool_calls: [{ index: 0, function: called }] });
  return stream(
    piece({ name: "recall", arguments: '{"id":' }),
    piece({ arguments: '"P1"}' }),
    chunk({}, "stop"),
    usage,
  );
};

test("an endpoint that needs a model stops the run, and with --agent-body its stream is graded and priced", async () => {
  const { baseUrl } = await serving(strictEndpoint);
  await expect(playedBy(baseUrl)).rejects.toThrow("--agent-body");
  const agentBody = {
    model: "support",
    stream: true,
    version: null,
    type: null,
    run: null,
    episode: null,
    reset: null,
  };
  const { summary, records } = await playedBy(baseUrl, { agentBody, agentPrice: { input: 2, output: 8 } });
  expect(summary).toMatchObject({ passed: 1, usage: { agent: { calls: 2, inputTokens: 1000, cost: 0.0028 } } });
  expect(records[0]?.messages[4]?.content).toBe(DONE.content);
});

test.each([
  ["ended before the reply did", stream(chunk({ content: "Parcel" }))],
  ["no memory", stream(chunk({ content: "Parcel" }), { error: { message: "no memory" } })],
])("a stream that breaks fails its episode: %s", async (reason, reply) => {
  const { baseUrl } = await serving(() => reply);
  expect((await playedBy(baseUrl)).records).toMatchObject([
    { status: "failed", stop: { party: "agent", detail: expect.stringContaining(reason) } },
  ]);
});

test("a key in --agent-body is refused and not repeated", async () => {
  const refusal = String(await playedBy("http://127.0.0.1/", { agentBody: { api_key: "in-body-4" } }).catch(String));
  expect(refusal).toContain("TAUSIM_AGENT_TOKEN");
  expect(refusal).not.toContain("in-body-4");
});
