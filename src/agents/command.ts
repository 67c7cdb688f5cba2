import { EventEmitter, once } from "node:events";
import { codeOf, Interruption, messageOf } from "../base/errors.js";
import type { Scrubber } from "../llm/scrub.js";
import { type CommandLine, cannotStart } from "./command-line.js";
import { orAfterGrace, type ProcessGroup, startGroup } from "./process-group.js";
import { MAX_REPLY_BYTES, OVERSIZED } from "./supervise.js";
import { asciiJson, type Channel, excerpt } from "./wire.js";

const STDERR_KEPT = 8000;
/** How a shell, `env` and other launchers exit when they cannot run what they were given. */
const NOT_RUNNABLE: readonly unknown[] = [126, 127];

/** The process that plays one episode: a line in, a line out. */
class AgentProcess {
  stderr = "";
  status: number | null = null;
  private unread = "";
  private fault: string | undefined;
  private readonly events = new EventEmitter();
  private readonly exited: Promise<unknown>;

  constructor(
    private readonly group: ProcessGroup,
    private readonly scrub: Scrubber,
  ) {
    const { leader } = group;
    // A write to a process that has gone is reported as its exit.
    leader.stdin.on("error", () => {});
    leader.stdout.setEncoding("utf8").on("data", (text: string) => this.receive(text));
    leader.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    const drained = once(leader, "close");
    this.exited = once(leader, "exit").then(async ([status, signal]) => {
      this.status = status;
      await orAfterGrace(drained);
      this.receive("\n");
      this.fail(`the process ${signal ? `was killed by ${signal}` : `exited with status ${status}`} without replying`);
    });
  }

  async ask(request: string, isFirst: boolean): Promise<string> {
    // Taking it for the next reply would put every later answer one turn out.
    if (!isFirst && this.unread) throw new Error(`it wrote more than its reply: ${excerpt(this.unread, this.scrub)}`);
    this.group.leader.stdin.write(`${request}\n`);
    while (!this.unread.includes("\n")) {
      if (this.fault) throw new Error(this.fault);
      await once(this.events, "change");
    }
    const end = this.unread.indexOf("\n");
    const line = this.unread.slice(0, end);
    this.unread = this.unread.slice(end).trimStart();
    return line;
  }

  async close(request: string | undefined): Promise<void> {
    const { stdin, stdout, stderr } = this.group.leader;
    stdin.end(request === undefined ? "" : `${request}\n`);
    await orAfterGrace(this.exited);
    this.group.kill();
    await this.exited;
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  }

  private receive(text: string): void {
    if (this.fault) return;
    this.unread = (this.unread + text).trimStart();
    if (Buffer.byteLength(this.unread) > MAX_REPLY_BYTES) {
      this.unread = "";
      this.fail(OVERSIZED);
      this.group.kill();
    }
    this.events.emit("change");
  }

  private fail(reason: string): void {
    this.fault ??= reason;
    this.events.emit("change");
  }
}

function whyNotStarted(error: unknown, { program }: CommandLine): Error {
  const code = codeOf(error) ?? messageOf(error);
  return /^(EAGAIN|EMFILE|ENFILE|ENOMEM)$/.test(code)
    ? new Interruption(`The system has no room for another agent process (${code}). Lower --max-concurrency.`)
    : cannotStart(program, code === "ENOENT" ? "it, or the interpreter on its first line, was not found" : code);
}

/** Runs the command once for each episode, so that no episode can spoil another. */
export function commandChannel(command: CommandLine, scrub: Scrubber): Channel {
  const processes = new Map<string, AgentProcess>();
  let hasAnswered = false;
  return {
    async ask(episodeId, request) {
      const running = processes.get(episodeId);
      if (running) return running.ask(asciiJson(request), false);
      const group = await startGroup(command).catch((error: unknown) => Promise.reject(whyNotStarted(error, command)));
      const started = new AgentProcess(group, scrub);
      processes.set(episodeId, started);
      const reply = await started.ask(asciiJson(request), true).catch((error: unknown) => {
        if (hasAnswered || !NOT_RUNNABLE.includes(started.status)) throw error;
        throw cannotStart(command.program, `it could not run its own command: ${excerpt(started.stderr, scrub)}`);
      });
      hasAnswered = true;
      return reply;
    },
    async close(episodeId, request) {
      const running = processes.get(episodeId);
      processes.delete(episodeId);
      await running?.close(request && asciiJson(request));
    },
    lastOutput: (episodeId) => processes.get(episodeId)?.stderr ?? "",
  };
}
