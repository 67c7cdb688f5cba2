import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { type McpOptions, mcpBackend, run } from "tausim";
import { expect, onTestFinished, test } from "vitest";
import { outcomeText } from "../../src/env/world.js";
import { loadDataset } from "../../src/load/dataset.js";
import { asking, common } from "../fixtures/two-worlds/common.js";
import { scratch } from "../support/cli.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();
const TOKEN = "t0ken-that-must-stay-hidden";
const headers = { Authorization: `Bearer ${TOKEN}` };
const saying = (...texts: string[]): CallToolResult => ({ content: texts.map((text) => ({ type: "text", text })) });

/** A server of the SDK's own making, which lists one tool to a page. `add` keeps its items by session, unless `shared`. */
async function serve(more: Record<string, () => CallToolResult | Promise<CallToolResult>> = {}, shared = false) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const everyones: unknown[] = [];
  async function newSession() {
    const items = shared ? everyones : [];
    const tools: Record<string, (what: unknown) => CallToolResult | Promise<CallToolResult>> = {
      wipe: () => saying(`${items.splice(0).length} removed`),
      dump: () => ({ content: [], structuredContent: { items } }),
      add: (what) => saying(`${items.push(what)} in all`),
      ...more,
    };
    const inputSchema = { type: "object", properties: { what: { type: "string", format: "date-time" } } } as const;
    const listed = Object.keys(tools).map((name) => ({
      name,
      inputSchema,
      annotations: { readOnlyHint: name in more },
    }));
    const server = new Server({ name: "list", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const at = Number(params?.cursor ?? 0);
      return { tools: listed.slice(at, at + 1), nextCursor: at + 1 < listed.length ? String(at + 1) : undefined };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => tools[params.name]!(params.arguments?.what));
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await server.connect(transport);
    return transport;
  }
  const http = createServer(async (request, response) => {
    const { authorization, "mcp-session-id": id } = request.headers;
    if (authorization !== headers.Authorization) response.writeHead(401).end(`${authorization} is wrong`);
    else if (request.url !== "/mcp") response.writeHead(404).end(`Nothing here for ${authorization}`);
    else await (sessions.get(String(id)) ?? (await newSession())).handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const stop = () => void http.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  const domain = (options: Partial<McpOptions> = {}) => ({
    ...common,
    name: "list",
    tasks: ["tea", "jam"].map((item) => asking(item, [`add ${item}`, "add salt"])),
    backend: mcpBackend({ url, headers, reset: "wipe", snapshot: "dump", ...options }),
  });
  return { url, domain, sessions, stop };
}

const playing = (options: Parameters<typeof run>[0]) => run({ saveTo: path(), ...options }, { onWarning() {} });

test("tools come from every page without the two that are hidden, and results in every form", async () => {
  const forms: Record<string, [CallToolResult | McpError, string]> = {
    text: [saying("One.", "Two."), "One.\nTwo."],
    json: [saying('{\n  "a": 1\n}'), '{"a":1}'],
    structured: [{ ...saying("See the data."), structuredContent: { a: 1 } }, '{"a":1}'],
    wrapped: [{ ...saying("1", "2"), structuredContent: { result: [1, 2] } }, "[1,2]"],
    unwrapped: [{ ...saying('{"result": "won"}'), structuredContent: { result: "won" } }, '{"result":"won"}'],
    empty: [saying(), "Done."],
    image: [{ content: [{ type: "image", data: "AAAA", mimeType: "image/png" }] }, "[image]"],
    refused: [{ ...saying("Sold out."), isError: true }, "Error: Sold out."],
    invalid: [new McpError(ErrorCode.InvalidParams, "Too long."), "Error: Too long."],
    leaking: [saying(`You are ${TOKEN}.`), "You are [redacted]."],
  };
  const tools = Object.entries(forms).map(([name, [result]]) => [
    name,
    async () => (result instanceof Error ? Promise.reject(result) : result),
  ]);
  const { world, domain } = await loadDataset({ domain: (await serve(Object.fromEntries(tools))).domain() });
  const reads = Object.keys(forms).map((name) => `${name} read`);
  expect(domain.tools.map(({ name, effect }) => `${name} ${effect}`)).toEqual(["add write", ...reads]);
  for (const [name, [, text]] of Object.entries(forms)) {
    expect(outcomeText(await world.call(world.seed, "agent", { name, arguments: {} })), name).toBe(text);
  }
  await world.sessions?.close();
});

test.each([
  ["shares its data, by default", true, undefined],
  ["keeps its sessions apart, and says so", false, true],
])("a server that %s grades soundly, and is left with no session", async (_, shared, isolated) => {
  const { domain, sessions } = await serve({}, shared);
  const summary = await playing({ domain: domain({ isolated }), numTrials: 4, maxConcurrency: 8 });
  expect(summary).toMatchObject({ planned: 8, passed: 8 });
  expect(sessions.size).toBe(0);
  expect(readFileSync(summary.run).includes(TOKEN)).toBe(false);
});

test("a server that goes down in the middle of an answer loses its episodes without waiting out the time", async () => {
  const { domain, stop } = await serve({ fall: () => new Promise(() => setTimeout(stop, 100)) });
  const tasks = [asking("during", ["fall down"]), asking("after", ["add tea"])];
  const { run: file } = await playing({ domain: domain(), tasks });
  const lost = { status: "lost", stop: { detail: expect.stringContaining("cannot be reached") } };
  expect(await recordsIn(file)).toMatchObject([lost, lost]);
});

test("a wrong token, path or URL is refused with its cause, and no secret", async () => {
  const { url, domain } = await serve();
  const refusal = (options: Partial<McpOptions>) =>
    loadDataset({ domain: domain(options) }).then(String, ({ message }: Error) => message);
  const messages = [
    await refusal({ headers: { Authorization: `Bearer old-${TOKEN}` } }),
    await refusal({ url: `${url}/wrong?key=${TOKEN}` }),
    await refusal({ url: url.replace("//", `//me:${TOKEN}@`) }),
    await refusal({ headers: { Authorization: `Bearer ${TOKEN}\nX` } }),
    await refusal({ url: "localhost:8000" }),
  ];
  const expected = [/HTTP 401.*`headers`/, /HTTP 404.*Nothing here/, /password/, /line break/, /not an http/];
  expect(messages).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(messages.join()).not.toContain(TOKEN);
});
