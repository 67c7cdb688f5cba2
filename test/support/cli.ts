import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, onTestFinished } from "vitest";

export const BIN = fileURLToPath(new URL("../../dist/src/cli/bin.js", import.meta.url));

/** τ²-bench's data, recordings and specs. Tests that need them skip without it. */
export const TAU2 = process.env.TAUSIM_TEST_TAU2;

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

interface Options {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

/** Starts the built CLI. */
export function startCli(
  args: string[],
  { cwd, env, input }: Options = {},
): { child: ChildProcessWithoutNullStreams; finished: Promise<Finished> } {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      output[stream] += chunk;
    });
  }
  child.stdin.end(input);
  return { child, finished: new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output }))) };
}

/** Starts `serve` or `view` on a free port or the given one, until it is stopped or the current test ends. */
export async function startListening(args: string[], options?: Options & { port?: string }) {
  const { child, finished } = startCli([...args, "--port", options?.port ?? "0"], options);
  const stop = (signal: NodeJS.Signals = "SIGTERM"): Promise<Finished> => {
    child.kill(signal);
    return finished;
  };
  onTestFinished(async () => void (await stop()));
  const [printed] = await Promise.race([once(child.stdout, "data"), finished.then(({ stderr }) => [stderr])]);
  const url = /^.*(http:\/\/127\.0\.0\.1:\d+)/.exec(printed)?.[1];
  if (!url) throw new Error(`The first line holds no URL:\n${printed}`);
  return { url, stop };
}

export const cli = (args: string[], options?: Options): Promise<Finished> => startCli(args, options).finished;

/** Runs the command line where no file may grow past a size. */
export async function withDiskOf(kilobytes: number, args: string[]): Promise<Finished> {
  const child = spawn("bash", ["-c", `ulimit -f ${kilobytes}; exec "$@"`, "-", process.execPath, BIN, ...args]);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** The JSON that a command prints, whether it exits with 0 or 1. */
export async function cliJson(args: string[], options?: Options) {
  const { status, stdout, stderr } = await cli([...args, "--json"], options);
  if (!stdout) throw new Error(`tausim ${args.join(" ")} exited with ${status}:\n${stderr}`);
  return JSON.parse(stdout);
}

/** Call at the top of a test file. Gives paths in a folder that is removed afterwards; with no name, a fresh run path. */
export function scratch(): (name?: string) => string {
  const folder = mkdtempSync(join(tmpdir(), "tausim-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  let made = 0;
  return (name = `run-${++made}.sqlite`) => join(folder, name);
}
