import { once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { type CommandUse, parseCommand } from "../../agents/command-line.js";
import { orAfterGrace, startGroup } from "../../agents/process-group.js";
import { scrubberFor } from "../../agents/secrets.js";
import { messageOf } from "../../base/errors.js";
import type { Link } from "./link.js";

const USE: CommandUse = { field: "backend.command", example: 'command: "python3 server.py"', inShell: `"sh -c '…'"` };
const STDERR_KEPT = 8000;
const STDERR_SHOWN = 1500;
const LONGEST_MESSAGE_BYTES = 100 * 2 ** 20;

/** Checks the command, and returns what starts a process of it. */
export function stdioLinks(command: string, folder: string): () => Promise<Link> {
  const line = parseCommand(command, folder, USE);
  const scrub = scrubberFor(command);
  return async () => {
    const { leader, kill } = await startGroup(line);
    const { stdin, stdout, stderr } = leader;
    // The SDK's client transport would start the process itself, outside a group. This one works on any two streams.
    const transport = new StdioServerTransport(stdout, stdin, { maxBufferSize: LONGEST_MESSAGE_BYTES });
    let written = "";
    let fate: string | undefined;
    // A write to a process that has gone is reported as its exit.
    stdin.on("error", () => {});
    stderr.setEncoding("utf8").on("data", (text: string) => {
      written = (written + text).slice(-STDERR_KEPT);
    });
    const drained = once(leader, "close");
    const exited = once(leader, "exit").then(async ([status, signal]) => {
      fate = `the server ${signal ? `was killed by ${signal}` : `exited with status ${status}`}`;
      await orAfterGrace(drained);
      await transport.close();
    });
    return {
      transport,
      explain(error) {
        const last = scrub.error(written).trim().slice(-STDERR_SHOWN);
        return `${fate ?? scrub.error(messageOf(error))}${last && `. Its standard error ended with:\n${last}`}`;
      },
      async end() {
        stdin.end();
        await orAfterGrace(exited);
        kill();
        await exited;
        for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
      },
    };
  };
}
