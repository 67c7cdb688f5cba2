import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { InputError } from "../../base/errors.js";
import { DomainBug } from "../../env/world.js";

type Reply<T> = { value: T } | { problem: string; fix: string } | { failure: string };

/** What a line of the script's holds. Its faults are thrown. */
export function valueIn<T>(line: string): T {
  const reply: Reply<T> = JSON.parse(line);
  if ("problem" in reply) throw new InputError(reply);
  if ("failure" in reply) throw new DomainBug("τ²-bench", reply.failure);
  return reply.value;
}

export const linesOf = (input: Readable): AsyncIterator<string> =>
  createInterface({ input })
    .on("error", () => {})
    [Symbol.asyncIterator]();

/** A forked Python process. It takes one request at a time, and keeps this process alive only while it has one. */
export class Fork {
  private readonly lines: AsyncIterator<string>;
  private pid: number | undefined;
  private isBusy = false;

  private constructor(private readonly socket: Socket) {
    // A request that is waiting learns of an error through its lines.
    this.lines = linesOf(socket.on("error", () => {}));
  }

  static async at(path: string): Promise<Fork> {
    const fork = new Fork(connect(path));
    fork.pid = await fork.reply<number>();
    return fork;
  }

  get isFree(): boolean {
    return !this.isBusy && this.socket.readable;
  }

  /** `method` is one of `Session` in the script. With `seconds`, a longer wait is a fault. */
  async ask<T>(method: string, args: object = {}, seconds?: number): Promise<T> {
    const timer = seconds && setTimeout(() => this.end(`no answer within ${seconds} s`), seconds * 1000);
    this.socket.ref().write(`${JSON.stringify([method, args])}\n`);
    return this.reply<T>().finally(() => clearTimeout(timer));
  }

  end(why = "it was closed"): void {
    // One that is idle ends by itself when its socket closes.
    if (this.isBusy && this.pid && this.socket.readable) {
      try {
        process.kill(this.pid, "SIGKILL");
      } catch {
        // It has ended already.
      }
    }
    this.socket.destroy(new Error(why));
  }

  private async reply<T>(): Promise<T> {
    this.isBusy = true;
    const line = await this.lines.next().catch((error: unknown) => {
      throw new DomainBug("τ²-bench's process", error);
    });
    if (line.done) throw new DomainBug("τ²-bench's process", "it ended without an answer");
    this.isBusy = false;
    this.socket.unref();
    return valueIn(line.value);
  }
}
