import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { AgentCard, Message, Task } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  type RequestContext,
  ServerCallContext,
} from "@a2a-js/sdk/server";
import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../src/http/listen.js";
import { cliJson, scratch } from "../support/cli.js";
import { recallAt } from "../support/mcp-calls.js";
import { startModelServer } from "../support/model-server.js";
import { playedBy, RECALL } from "../support/own-agent.js";
import { CLOSING, playing } from "../support/parcel-desk.js";

const path = scratch();

type Answer = Message | Task;

const said = ({ contextId }: RequestContext, ...parts: object[]) => ({
  messageId: randomUUID(),
  role: "ROLE_AGENT",
  contextId,
  parts,
});
const message = (context: RequestContext, ...parts: object[]) => Message.fromJSON(said(context, ...parts));

function task(context: RequestContext, state: string, status: string, artifact?: string): Task {
  return Task.fromJSON({
    id: context.taskId,
    contextId: context.contextId,
    status: { state: `TASK_STATE_${state}`, message: said(context, { text: status }) },
    artifacts: artifact && [{ artifactId: randomUUID(), parts: [{ text: artifact }] }],
  });
}

const recall = ({ userMessage }: RequestContext) => recallAt(userMessage.metadata?.tausim.mcp_url);

/** An agent that the SDK serves. Its card names the interface by `cardUrl`, in the form of `version`. */
async function a2aServer(
  answer: (context: RequestContext) => Answer | Promise<Answer>,
  { version = "1.0", cardUrl = "http://127.0.0.1/rpc", binding = "JSONRPC" } = {},
) {
  const about = { name: "parcels", description: "", version: "1", capabilities: {}, skills: [] };
  const supportedInterfaces = [{ url: cardUrl, protocolBinding: binding, protocolVersion: version }];
  const [store, heard, tokens] = [new InMemoryTaskStore(), [] as RequestContext[], new Set<string | undefined>()];
  const handler = new DefaultRequestHandler(AgentCard.fromJSON({ ...about, supportedInterfaces }), store, {
    async execute(context, bus) {
      heard.push(context);
      const result = await answer(context);
      bus.publish("parts" in result ? AgentEvent.message(result) : AgentEvent.task(result));
      bus.finished();
    },
    cancelTask: async () => {},
  });
  const isOld = version === "0.3";
  const rpc = isOld ? new LegacyJsonRpcTransportHandler(handler) : new JsonRpcTransportHandler(handler);
  const oldCard = { ...about, url: cardUrl, protocolVersion: "0.3.0", defaultInputModes: [], defaultOutputModes: [] };
  const app = new Hono()
    .use(({ req }, next) => tokens.add(req.header("authorization")) && next())
    .get("/.well-known/agent-card.json", ({ json }) => json(isOld ? oldCard : { ...about, supportedInterfaces }))
    .post("/rpc", async ({ req }) => {
      const context = new ServerCallContext({ requestedVersion: req.header("a2a-version") });
      return Response.json(await rpc.handle(await req.text(), context));
    });
  const { url, close } = await listen(app, { port: 0 });
  onTestFinished(close);
  return { agent: `a2a:${url}`, heard, tokens, store, close };
}

test.each(["1.0", "0.3"])(
  "an agent of version %s is graded on its MCP calls, in a context for each episode",
  async (version) => {
    const { agent, heard } = await a2aServer(
      async (context) => {
        if (!context.task) return task(context, "INPUT_REQUIRED", "Shall I recall parcel P1?");
        if (context.userMessage.metadata?.tausim.episode === "recall-t0") await recall(context);
        return task(context, "COMPLETED", "Task completed.", CLOSING);
      },
      { version },
    );
    const { records } = await playedBy(agent, { agentMcp: true, numTrials: 2, maxConcurrency: 1 });
    expect(records.map(({ status }) => status)).toEqual(["passed", "failed"]);
    expect(records[0]?.messages.map(({ content }) => content)).toContain(CLOSING);
    expect(heard[0]?.userMessage.parts).toMatchObject([{ content: { value: "Please recall parcel P1." } }]);
    const contexts = heard.map(({ contextId }) => contextId);
    expect(contexts.map((id) => contexts.indexOf(id))).toEqual([0, 0, 2, 2]);
  },
);

test("without MCP, calls and usage come in a data part, and results go back as text", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100 };
  const { agent, heard } = await a2aServer((context) =>
    message(context, heard.length === 1 ? { data: { ...RECALL, usage } } : { text: CLOSING }),
  );
  const { summary } = await playedBy(agent, { agentPrice: { input: 2, output: 8 } });
  expect(summary).toMatchObject({ passed: 1, usage: { agent: { inputTokens: 1000, cost: 0.0028 } } });
  expect(heard[1]?.userMessage.parts).toMatchObject([{ content: { value: '{"id":"P1","status":"recalled"}' } }]);
});

test("a task that is still working is asked for again until it is done", async () => {
  const server = await a2aServer(async (context) => {
    await recall(context);
    setTimeout(() => server.store.save(task(context, "COMPLETED", CLOSING), context.context), 100);
    return task(context, "WORKING", "One moment.");
  });
  const [record] = (await playedBy(server.agent, { agentMcp: true })).records;
  expect([record?.status, record?.messages[4]?.content]).toEqual(["passed", CLOSING]);
});

test("a rejection is heard by the customer, and a failed task fails its episode", async () => {
  const { agent, heard } = await a2aServer((context) =>
    heard.length === 1 ? task(context, "REJECTED", "I cannot do that.") : task(context, "FAILED", "out of memory"),
  );
  const [record] = (await playedBy(agent, { user: playing("user", ["Recall P1.", "Please."]) })).records;
  expect(record?.messages[2]?.content).toBe("I cannot do that.");
  expect(record).toMatchObject({ status: "failed", stop: { detail: expect.stringContaining("out of memory") } });
});

test("the token goes to the host that was named, whichever host the card names, and is not stored", async () => {
  vi.stubEnv("TAUSIM_AGENT_TOKEN", "from-env-2");
  onTestFinished(() => void vi.unstubAllEnvs());
  const elsewhere = await startModelServer(() => "");
  onTestFinished(elsewhere.close);
  const cardUrl = new URL("/rpc", elsewhere.baseUrl).href;
  const { agent, tokens } = await a2aServer((context) => task(context, "FAILED", "Bearer from-env-2"), { cardUrl });
  const played = await playedBy(agent);
  expect([played.summary.failed, [...tokens], elsewhere.requests]).toEqual([1, ["Bearer from-env-2"], []]);
  expect(JSON.stringify(played) + readFileSync(played.summary.run, "latin1")).not.toContain("from-env-2");
});

test("the command line reaches one too, through the bundled SDK", async () => {
  const { agent } = await a2aServer((context) => message(context, { text: "I'm sorry, I cannot help with that." }));
  const summary = await cliJson(["run", "-d", "retail", "--num-tasks", "1", "--agent", agent, "--save-to", path()]);
  expect([summary.graded, summary.stopReasons]).toEqual([1, { agent_cannot_help: 1 }]);
});

test("a missing card, interface or server stops the run before it starts", async () => {
  const { agent, close } = await a2aServer(() => expect.fail(), { binding: "GRPC" });
  await expect(playedBy(`${agent}/other`)).rejects.toThrow("answered HTTP 404, with no agent card");
  await expect(playedBy(agent)).rejects.toThrow("offers no JSON-RPC interface");
  await expect(playedBy("a2a:localhost:8000")).rejects.toThrow("not a valid URL");
  await close();
  await expect(playedBy(agent)).rejects.toThrow("cannot be reached");
});
