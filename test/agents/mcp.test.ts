import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { type Participant, type RunOptions, resume, type View } from "../../src/index.js";
import { commandAgent, DONE, playedBy } from "../support/own-agent.js";
import { parcelDesk, playing, solving } from "../support/parcel-desk.js";

const on = (name: string, id: string) => ({ name, arguments: { id } });

/** An agent whose whole turn is `turn`. */
function overMcp(turn: (client: Client, view: View) => Promise<unknown>): Participant {
  return {
    async respond(view) {
      const client = new Client({ name: "test", version: "1" });
      onTestFinished(() => client.close());
      await client.connect(new StreamableHTTPClientTransport(new URL(view.mcpUrl!)));
      await turn(client, view);
      return DONE;
    },
  };
}

const playedOverMcp = (turn: Parameters<typeof overMcp>[0], options?: Partial<RunOptions>) =>
  playedBy(overMcp(turn), { agentMcp: true, ...options });

test("calls over MCP leave the same record as calls in replies", async () => {
  const results: unknown[] = [];
  const { records } = await playedOverMcp(async (client) => {
    results.push(await client.callTool(on("track", "P0")), await client.callTool(on("recall", "P1")));
  });
  const { messages, checks, spent } = (await playedBy(playing("agent", solving(1)))).records[0]!;
  expect(records).toMatchObject([{ status: "passed", messages, checks, spent: { steps: spent.steps } }]);
  expect(results).toEqual(
    [3, 5].map((at) => ({ content: [{ type: "text", text: messages[at]?.content }], isError: false })),
  );
});

test("parallel calls each get their own result, in endpoints that close with their episodes", async () => {
  const urls = new Set<string>();
  const answers: unknown[] = [];
  const turn: Parameters<typeof overMcp>[0] = async (client, { mcpUrl }) => {
    urls.add(mcpUrl!);
    answers.push(await Promise.all(["P2", "nope", "P3"].map((id) => client.callTool(on("track", id)))));
  };
  await playedOverMcp(turn, { numTrials: 2 });
  const saying = (text: string, isError: boolean) => ({ content: [{ text: expect.stringContaining(text) }], isError });
  const expected = [saying("P2", false), saying("No parcel nope", true), saying("P3", false)];
  expect(answers).toMatchObject([expected, expected]);
  expect([...urls]).toEqual(Array(2).fill(expect.stringMatching(/^http:\/\/127\.0\.0\.1:/)));
  for (const url of urls) await expect(fetch(url)).rejects.toThrow();
});

test("the customer's tools are neither listed nor run", async () => {
  let listed: string[] = [];
  const turn: Parameters<typeof overMcp>[0] = async (client) => {
    listed = (await client.listTools()).tools.map(({ name }) => name);
    await client.callTool({ name: "make_payment" });
  };
  const { records } = await playedOverMcp(turn, { domain: "telecom", taskIds: ["overdue-bill-1"] });
  expect(listed).toContain("send_payment_request");
  expect(listed).not.toContain("make_payment");
  expect(records[0]?.messages[3]).toMatchObject({ name: "make_payment", caller: "agent", error: true });
});

test("a call between turns is refused and changes nothing", async () => {
  let kept: Client | undefined;
  let late: unknown;
  const user: Participant = {
    async respond() {
      if (!kept) return "Please recall parcel P1.";
      late = await kept.callTool(on("recall", "P1"));
      return "###STOP###";
    },
  };
  const keep = async (client: Client) => {
    kept = client;
  };
  expect((await playedOverMcp(keep, { user })).records).toMatchObject([{ status: "failed", messages: { length: 4 } }]);
  expect(late).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("not your turn") }] });
});

test("a budget pauses an agent that never stops calling, and a stateless one carries on from there", async () => {
  const endless = async (client: Client) => {
    for (let at = 0; ; at++) await client.callTool(on("track", `P${at}`));
  };
  const { summary, records } = await playedOverMcp(endless, { limits: { maxSteps: 7 } });
  expect(records).toMatchObject([{ status: "paused", stop: { budget: "maxSteps" }, spent: { steps: 7 } }]);
  const shown: number[] = [];
  const agent = overMcp((client, { messages }) => {
    shown.push(messages.length);
    return client.callTool(on("recall", "P1"));
  });
  expect((await resume(summary.run, { domain: parcelDesk, agent, limits: { maxSteps: 20 } })).passed).toBe(1);
  expect(shown).toEqual([8]);
});

test("a command finds the endpoint in its request", async () => {
  const call = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: on("recall", "P1") });
  const agent = commandAgent(`
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    fetch(request.mcp_url, { method: "POST", headers, body: '${call}' }).then(() => say(${JSON.stringify(DONE)}));`);
  expect((await playedBy(agent, { agentMcp: true })).summary.passed).toBe(1);
});
