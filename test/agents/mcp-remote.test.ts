import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../src/http/listen.js";
import type { View } from "../../src/index.js";
import { recallAt } from "../support/mcp-calls.js";
import { startModelServer } from "../support/model-server.js";
import { DONE, playedBy } from "../support/own-agent.js";

const remote = { agentMcp: true, agentMcpListen: "127.0.0.1:0" };

async function freePort(): Promise<string> {
  const { url, close } = await listen({ fetch: () => new Response() }, { port: 0 });
  await close();
  return new URL(url).port;
}

test("episodes share a port, and each answers only to its own token while it lasts", async () => {
  const views: View[] = [];
  const statuses: number[] = [];
  let allBegun = () => {};
  const begun = new Promise<void>((resolve) => (allBegun = resolve));
  async function respond(view: View) {
    if (views.push(view) === 2) allBegun();
    await begun;
    const other = views.find((one) => one !== view);
    for (const token of [undefined, other?.mcpToken]) statuses.push((await recallAt(view.mcpUrl, token)).status);
    if (view.episodeId === "recall-t0") await recallAt(view.mcpUrl, view.mcpToken);
    return DONE;
  }
  const { records } = await playedBy({ respond }, { ...remote, numTrials: 2 });
  expect(records.map(({ status }) => status)).toEqual(["passed", "failed"]);
  expect(statuses).toEqual([401, 401, 401, 401]);
  expect(new Set(views.map(({ mcpUrl }) => new URL(mcpUrl!).port)).size).toBe(1);
  const late = () =>
    recallAt(views[0]?.mcpUrl, views[0]?.mcpToken).then(
      ({ ok }) => (ok ? "served" : "refused"),
      () => "closed",
    );
  expect(await late()).not.toBe("served");
  await expect.poll(late, { timeout: 30_000 }).toBe("closed");
});

test("an agent at a URL is sent the tunnel's address, and a token that it repeats is not stored", async () => {
  const port = await freePort();
  const tunnel = await listen(
    {
      fetch: async (request) =>
        fetch(`http://127.0.0.1:${port}${new URL(request.url).pathname.replace("/bench", "")}`, {
          method: "POST",
          // A server for loopback alone refuses this.
          headers: { ...Object.fromEntries(request.headers), origin: "https://bench.example" },
          body: await request.text(),
        }),
    },
    { port: 0 },
  );
  onTestFinished(tunnel.close);
  const { baseUrl, requests, close } = await startModelServer(async ({ mcp_url, mcp_token }) => {
    await recallAt(mcp_url, mcp_token);
    return `I used ${mcp_token}. ${DONE.content}`;
  });
  onTestFinished(close);
  const played = await playedBy(baseUrl, {
    ...remote,
    agentMcpListen: `127.0.0.1:${port}`,
    agentMcpUrl: `${tunnel.url}/bench/`,
  });
  expect(played.summary.passed).toBe(1);
  expect(requests[0]?.mcp_url).toMatch(new RegExp(`^${tunnel.url}/bench/[\\w-]+/mcp$`));
  expect(played.records[0]?.messages[4]?.content).toContain("I used [redacted].");
  expect(readFileSync(played.summary.run, "latin1")).not.toContain(requests[0]?.mcp_token);
});

test.each([
  [{ agentMcpListen: "8765" }, "expected HOST:PORT"],
  [{ agentMcpListen: "0.0.0.0:8765" }, "--agent-mcp-url http://10.0.0.5:8765"],
  [{ agentMcpListen: undefined, agentMcpUrl: "https://bench.example" }, "Add --agent-mcp-listen"],
  [{ agentMcpUrl: "https://ada:pw@bench.example" }, "no password"],
  [{ agentMcp: false }, "Add --agent-mcp"],
])("%j names the fix", (options, fix) =>
  expect(playedBy({ respond: () => DONE }, { ...remote, ...options })).rejects.toThrow(fix),
);

test("a port that is taken stops the run", async () => {
  const { url, close } = await listen({ fetch: () => new Response() }, { port: 0 });
  onTestFinished(close);
  const taken = { ...remote, agentMcpListen: new URL(url).host };
  await expect(playedBy({ respond: () => DONE }, taken)).rejects.toThrow(/agentMcpListen: \d+ is already in use/);
});
