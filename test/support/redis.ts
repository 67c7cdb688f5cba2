import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { onTestFinished } from "vitest";
import { startCli } from "./cli.js";
import { folderWith } from "./folders.js";

/** Tests of the queue skip without it. */
export const HAS_REDIS = spawnSync("redis-server", ["--version"]).status === 0;

export const REDIS_PASSWORD = "redis-pw-7f3a91";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Resolves once the stream has said this, and rejects if it ends first. */
export function hears(stream: NodeJS.ReadableStream, words: string): Promise<void> {
  let said = "";
  return new Promise((resolve, reject) => {
    stream.on("data", (chunk) => {
      said += chunk;
      if (said.includes(words)) resolve();
    });
    stream.on("end", () => reject(new Error(`Expected "${words}" in:\n${said}`)));
  });
}

/** A Redis server for the current test alone. It logs every write in `folder`, and reads none of it back. */
export async function startRedis(knownPort?: number) {
  const port = knownPort ?? (await freePort());
  const folder = folderWith();
  const settings = { port, bind: "127.0.0.1", requirepass: REDIS_PASSWORD, dir: folder, save: "", appendonly: "yes" };
  const child = spawn(
    "redis-server",
    Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]),
  );
  const closed = once(child, "close");
  const stop = async (signal: NodeJS.Signals = "SIGKILL") => {
    child.kill(signal);
    await closed;
  };
  onTestFinished(() => stop());
  await hears(child.stdout, "Ready to accept connections");
  const url = `redis://:${REDIS_PASSWORD}@127.0.0.1:${port}`;
  const flags = ["--redis", url];

  async function startWorker(args: string[] = [], options?: Parameters<typeof startCli>[1]) {
    const worker = startCli(["worker", ...flags, "--json", ...args], options);
    onTestFinished(() => void worker.child.kill("SIGKILL"));
    await hears(worker.child.stderr, "is taking episodes");
    return worker;
  }
  return { port, url, flags, folder, stop, startWorker };
}
