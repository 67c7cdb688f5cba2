import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const built = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export interface Used {
  /** Wall time, start-up included. */
  seconds: number;
  /** User and system time of every thread. */
  cpuSeconds: number;
  peakMB: number;
  stdout: string;
}

function output(child: ChildProcess, descriptor: number): Readable {
  const stream = child.stdio[descriptor];
  if (stream instanceof Readable) return stream;
  throw new Error(`descriptor ${descriptor} is not a pipe`);
}

/** Runs a script to its end, in a process of its own. */
export async function measure(script: string, args: readonly string[]): Promise<Used> {
  const probe = new URL("usage-probe.js", import.meta.url).href;
  const started = performance.now();
  const child = spawn(process.execPath, ["--import", probe, script, ...args], {
    // Reading extra certificates doubles Node's own start, which would flatter every ratio to it.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const read = (descriptor: number) => text(output(child, descriptor));
  const [stdout, stderr, usage, [status]] = await Promise.all([read(1), read(2), read(3), once(child, "close")]);
  if (status !== 0) throw new Error(`${script} ${args.join(" ")} exited with ${status}:\n${stderr}${stdout}`);
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(usage);
  const seconds = (performance.now() - started) / 1000;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMB: maxRSS / 1024, stdout };
}

export const tausim = (...args: string[]): Promise<Used> => measure(built("../src/cli/bin.js"), args);

/** Runs a server whose first line holds its URL, for the length of `use`. */
export async function withServer<T>(args: readonly string[], use: (baseUrl: string) => Promise<T>): Promise<T> {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  try {
    for await (const line of createInterface(output(child, 1)))
      return await use(/http:[^\s"]+/.exec(line)?.[0] ?? line);
    throw new Error(`${args[0]} did not start`);
  } finally {
    child.kill();
  }
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The median of each figure over several rounds, since single timings on a shared machine wander. */
export async function medians<Name extends string>(
  rounds: number,
  round: () => Promise<Record<Name, number>>,
): Promise<Record<Name, number>> {
  const results = [await round()];
  while (results.length < rounds) results.push(await round());
  const names = Object.keys(results[0] ?? {}) as Name[];
  const entries = names.map((name) => [name, median(results.map((result) => result[name]))]);
  return Object.fromEntries(entries);
}
