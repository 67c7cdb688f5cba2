import { Hono } from "hono";
import { expect, it } from "vitest";
import { localOnly } from "./guard.js";

const app = new Hono().use(localOnly).all("/", (c) => c.text("in"));

it.each<[number, string, Record<string, string>]>([
  [200, "GET", { host: "127.0.0.1:4000" }],
  [200, "GET", { host: "LOCALHOST" }],
  [200, "GET", { host: "[::1]:4000" }],
  [200, "PUT", { host: "localhost:4000", origin: "http://localhost:4000", "sec-fetch-site": "same-origin" }],
  [200, "GET", { host: "localhost:4000", "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" }],
  [403, "GET", { host: "example.test:4000" }],
  [403, "GET", { host: "localhost.example.test" }],
  [403, "GET", { host: "127.0.0.1.example.test:4000" }],
  [403, "PUT", { host: "localhost:4000", origin: "http://example.test" }],
  [403, "PUT", { host: "localhost:4000", origin: "http://localhost:4001" }],
  [403, "PUT", { host: "localhost:4000", origin: "null" }],
  [403, "POST", { host: "localhost:4000", "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" }],
  [403, "GET", { host: "localhost:4000", "sec-fetch-site": "same-site", "sec-fetch-dest": "script" }],
])("answers %i to %s with %j", async (status, method, headers) => {
  expect((await app.request("/", { method, headers })).status).toBe(status);
});
