import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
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

it("lets a body limit apply to requests of unknown length", async () => {
  const app = new Hono()
    .use(bodyLimit({ maxSize: 5 }))
    .all("/", async (context) => context.text(await context.req.text()));
  const { url, close } = await listen(app, { port: 0 });
  const stream = (text: string) => fetch(url, { method: "POST", body: new Blob([text]).stream(), duplex: "half" });
  const [small, empty] = [await stream("small"), await fetch(url, { method: "DELETE" })];
  const seen = [await small.text(), empty.status, (await stream("too large")).status];
  await close();
  expect(seen).toEqual(["small", 200, 413]);
});
