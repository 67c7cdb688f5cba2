import { Hono } from "hono";
import { expect, it, onTestFinished } from "vitest";
import { listen } from "./listen.js";

const app = new Hono().get("/", (c) => c.text("hello"));

it("picks a free port on loopback, and says so when a port is taken", async () => {
  const server = await listen(app, { port: 0 });
  onTestFinished(server.close);
  const { hostname, port } = new URL(server.url);
  expect([hostname, await (await fetch(server.url)).text()]).toEqual(["127.0.0.1", "hello"]);
  await expect(listen(app, { port: Number(port) })).rejects.toThrow(/already in use\n.*--port 0/);
});

it.each([-1, 1.5, 65536, Number.NaN])("refuses port %d", async (port) => {
  await expect(listen(app, { port })).rejects.toThrow("from 0 to 65535");
});
