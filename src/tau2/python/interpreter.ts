import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ProcessGroup, startGroup } from "../../agents/process-group.js";
import { InputError, messageOf } from "../../base/errors.js";
import { Fork, linesOf, valueIn } from "./fork.js";

/** Which τ²-bench, and what `Installation` in the script takes. */
export interface Installation {
  python: string;
  script: string;
  /** The folder that holds `tau2/`. */
  data: string;
  settings: { domain: string; variant: string | null; variant_arguments: object | null; plays: boolean };
}

const INSTALL = "Give --tau2-python the python of an environment in which τ²-bench 1.0 or a fork of it is installed.";

/** The Python process that has τ²-bench loaded. It starts when it is first needed, and again after it has ended. */
export class Interpreter {
  private running: Promise<{ path: string; stop(): void }> | undefined;
  /** The last to be given back is the first to be taken, since it is the likeliest to have a task's environment. */
  private idle: Fork[] = [];

  constructor(private readonly installation: Installation) {}

  async take(): Promise<Fork> {
    this.idle = this.idle.filter(({ isFree }) => isFree);
    this.running ??= this.start();
    return this.idle.pop() ?? Fork.at((await this.running).path);
  }

  giveBack(fork: Fork): void {
    if (fork.isFree) this.idle.push(fork);
    else fork.end();
  }

  /** A request that concerns no episode. */
  async ask<T>(method: string, args?: object): Promise<T> {
    const fork = await this.take();
    return fork.ask<T>(method, args).finally(() => this.giveBack(fork));
  }

  async close(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    (await running?.catch(() => undefined))?.stop();
  }

  private async spawn(folder: string, path: string): Promise<ProcessGroup> {
    const { python, script, data, settings } = this.installation;
    if (process.platform === "win32") {
      throw new InputError({ problem: "--tau2-python forks processes, which Windows cannot", fix: "Use WSL." });
    }
    // LiteLLM would download a price list that nothing here reads.
    const env = { ...process.env, TAU2_DATA_DIR: data, TMPDIR: folder, LITELLM_LOCAL_MODEL_COST_MAP: "True" };
    const args = [script, path, JSON.stringify(settings)];
    return startGroup({ program: python, args, cwd: process.cwd(), env }).catch((error: unknown) => {
      throw new InputError({ file: python, problem: `cannot be started: ${messageOf(error)}`, fix: INSTALL });
    });
  }

  private async start() {
    const folder = mkdtempSync(join(tmpdir(), "tausim-"));
    const path = join(folder, "socket");
    let group: ProcessGroup | undefined;
    const stop = () => {
      process.off("exit", stop);
      for (const fork of this.idle.splice(0)) fork.end();
      group?.kill();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    };
    process.once("exit", stop);
    try {
      group = await this.spawn(folder, path);
      const { leader } = group;
      let complaint = "";
      leader.stderr.setEncoding("utf8").on("data", (text: string) => {
        complaint = (complaint + text).slice(-2000);
      });
      const closed = once(leader, "close");
      const line = await linesOf(leader.stdout).next();
      if (line.done || !line.value.startsWith("{")) {
        group.kill();
        await closed;
        const problem = `cannot load τ²-bench: ${complaint.trim().split("\n").at(-1) || "it is not Python"}`;
        throw new InputError({ file: this.installation.python, problem, fix: INSTALL });
      }
      valueIn(line.value);
      const { running } = this;
      leader.once("exit", () => {
        if (this.running === running) this.running = undefined;
        stop();
      });
      group.unref();
      return { path, stop };
    } catch (error) {
      this.running = undefined;
      stop();
      throw error;
    }
  }
}
