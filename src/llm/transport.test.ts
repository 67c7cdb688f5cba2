import { execFile, spawnSync } from "node:child_process";
import { getEventListeners, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { type AddressInfo, connect as connectSocket, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { promisify } from "node:util";
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { failureOf, HELLO, modelServing } from "../../test/support/model-client.js";
import { modelListener } from "../../test/support/model-server.js";
import { chatApi } from "./chat-api.js";
import { createModel } from "./client.js";
import { connect } from "./connection.js";
import { resolveTarget } from "./target.js";

const never = () => new Promise<never>(() => {});
const askAt = async (baseUrl: string) => (await createModel("agent", { model: "m", baseUrl })).complete(HELLO);

async function listen(server: http.Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function stubProxyVariable(name: string, value: string): void {
  vi.stubEnv(name, value).stubEnv(name.toLowerCase(), value);
}

afterEach(() => vi.unstubAllEnvs());

describe("connections", () => {
  it("are all kept, however many requests run at once on one signal", async () => {
    const width = 300;
    const sockets = new Set();
    const held: (() => void)[] = [];
    const { ask } = await modelServing((_, { socket }) => {
      sockets.add(socket);
      return new Promise((resolve) => {
        if (held.push(() => resolve("Hi")) === width) for (const release of held.splice(0)) release();
      });
    });
    const { signal } = new AbortController();
    for (const _ of [1, 2]) await Promise.all(Array.from({ length: width }, () => ask({ signal })));
    expect(sockets.size).toBe(width);
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
  });

  it("that drop, or are cut in mid-reply, are made again", async () => {
    const faults: http.RequestListener[] = [
      (_, response) => response.destroy(),
      (_, response) => response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy()),
    ];
    const host = await listen(http.createServer((...both) => (faults.shift() ?? modelListener(() => "Hi"))(...both)));
    expect((await askAt(`http://${host}/v1`)).content).toBe("Hi");
    expect(faults).toEqual([]);
  });

  it("that are refused count against the endpoint", async () => {
    const server = http.createServer();
    const target = resolveTarget("agent", { model: "m", baseUrl: `http://${await listen(server)}/v1` });
    await once(server.close(), "close");
    await expect((await connect(target, chatApi))(Buffer.from("{}"), undefined)).rejects.toMatchObject({
      kind: "down",
    });
  });

  it("are probed while they wait", async () => {
    const probing = vi.spyOn(Socket.prototype, "setKeepAlive");
    onTestFinished(() => probing.mockRestore());
    const { ask } = await modelServing(() => JSON.stringify(probing.mock.calls));
    expect((await ask()).content).toContain("[true,15000]");
  });

  it("carry no reply of more than 16 MB", async () => {
    const { ask, requests } = await modelServing(() => ({ status: 200, body: " ".repeat(17 * 2 ** 20) }));
    expect(await failureOf(ask())).toMatchObject({
      failure: "outage",
      message: expect.stringContaining("sent too much"),
    });
    expect(requests).toHaveLength(1);
  });

  it("have a deadline", async () => {
    const { ask } = await modelServing(never, { timeoutSeconds: 0.02 });
    expect(await failureOf(ask())).toMatchObject({
      failure: "outage",
      message: expect.stringContaining("within 0.02 s"),
    });
  });

  it("close when the signal aborts, and none opens afterwards", async () => {
    const stop = new AbortController();
    const closed = vi.fn();
    const { ask, requests } = await modelServing((_, { socket }) => {
      socket.on("close", closed);
      stop.abort(new Error("Stopped"));
      return never();
    });
    await expect(ask({ signal: stop.signal })).rejects.toThrow("Stopped");
    await expect(ask({ signal: stop.signal })).rejects.toThrow("Stopped");
    await vi.waitFor(() => expect(closed).toHaveBeenCalled(), 10_000);
    expect(requests).toHaveLength(1);
  });

  it("to an http server by https name the URL", async () => {
    const { baseUrl } = await modelServing(() => "Hi");
    const error = await failureOf(askAt(baseUrl.replace("http", "https")));
    expect(error).toMatchObject({ failure: "setup", message: expect.stringContaining("scheme") });
  });
});

describe("a proxy", () => {
  it("from HTTP_PROXY is used, except for NO_PROXY", async () => {
    const { baseUrl } = await modelServing(() => "direct");
    const proxy = modelListener((_, { url, headers }) => `${url} ${headers["proxy-authorization"]}`);
    stubProxyVariable("HTTP_PROXY", `http://a:b@${await listen(http.createServer(proxy))}`);
    stubProxyVariable("NO_PROXY", "");
    expect((await askAt(baseUrl)).content).toBe(`${baseUrl}/chat/completions Basic ${btoa("a:b")}`);
    stubProxyVariable("NO_PROXY", "127.0.0.1");
    expect((await askAt(baseUrl)).content).toBe("direct");
  });

  it("with a bad address is named without its password", async () => {
    const { ask } = await modelServing(() => "direct");
    stubProxyVariable("HTTP_PROXY", "http://a:hunter2@[");
    stubProxyVariable("NO_PROXY", "");
    const { failure, message } = await failureOf(ask());
    expect([failure, message]).toEqual(["setup", expect.stringContaining("HTTP_PROXY")]);
    expect(message).not.toContain("hunter2");
  });
});

describe.skipIf(spawnSync("openssl", ["version"]).error)("TLS", () => {
  const dir = mkdtempSync(join(tmpdir(), "tausim-tls-"));
  const [key, cert] = [join(dir, "key.pem"), join(dir, "cert.pem")];
  afterAll(() => rmSync(dir, { recursive: true }));

  async function selfSignedUrl(): Promise<string> {
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext";
    spawnSync("openssl", [...request.split(" "), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]);
    const identity = { key: readFileSync(key), cert: readFileSync(cert) };
    return `https://${await listen(
      https.createServer(
        identity,
        modelListener(() => "Hi"),
      ),
    )}/v1`;
  }

  it("refuses an unknown certificate and says how to trust it", async () => {
    const error = await failureOf(askAt(await selfSignedUrl()));
    expect(error).toMatchObject({ failure: "setup", message: expect.stringContaining("NODE_EXTRA_CA_CERTS") });
  });

  it("trusts NODE_EXTRA_CA_CERTS, directly and through one tunnel of HTTPS_PROXY", async () => {
    const baseUrl = await selfSignedUrl();
    const tunnels: unknown[] = [];
    const proxy = http.createServer().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(socket, connectSocket(Number(new URL(baseUrl).port), "127.0.0.1"), socket, () => {});
    });
    // Node reads the variable only as it starts, hence the second process.
    const script = `
      const { createJiti } = await import("jiti");
      const { createModel } = await createJiti(process.cwd()).import(${JSON.stringify(join(import.meta.dirname, "client.ts"))});
      for (const proxy of ["", "http://${await listen(proxy)}"]) {
        process.env.HTTPS_PROXY = proxy;
        const model = await createModel("agent", { model: "m", baseUrl: "${baseUrl}" });
        for (const _ of [1, 2]) console.log((await model.complete(${JSON.stringify(HELLO)})).content);
      }`;
    const options = { env: { NODE_EXTRA_CA_CERTS: cert } };
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], options);
    expect(stdout).toBe("Hi\n".repeat(4));
    expect(tunnels).toEqual([new URL(baseUrl).host]);
  });
});
