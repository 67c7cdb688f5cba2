import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { TIMEOUT_SECONDS } from "../../env/in-time.js";
import { parseWith } from "../../input/parse.js";

export type McpOptions = (
  | {
      /** Starts a server that speaks over stdio. It runs in the domain's folder, with no shell. */
      command: string;
    }
  | {
      /** A running server that speaks Streamable HTTP. */
      url: string;
      /** Sent with every request, and never stored or printed. */
      headers?: Record<string, string>;
    }
) & {
  /** The name of the tool that goes back to the starting data. The default is `reset`. */
  reset?: string;
  /** The name of the tool that returns the whole state. The default is `snapshot`. */
  snapshot?: string;
  /** True if each process, or each MCP session at a `url`, has data of its own. Otherwise episodes take turns. */
  isolated?: boolean;
  /** How long any one answer may take, the server's start included. The default is 60. */
  timeoutSeconds?: number;
};

const text = z.string().min(1);

const schema = z.strictObject({
  command: z.string().optional(),
  url: text.optional(),
  headers: z.record(z.string(), z.string()).optional(),
  reset: text.default("reset"),
  snapshot: text.default("snapshot"),
  isolated: z.boolean().optional(),
  timeoutSeconds: z.number().default(TIMEOUT_SECONDS),
});

/** A domain's file is run without a type check. */
export function parseOptions(given: McpOptions): z.output<typeof schema> {
  const options = parseWith(schema, given, { field: "backend" });
  if ((options.command === undefined) === (options.url === undefined)) {
    throw new InputError({
      field: "backend",
      problem: "mcpBackend takes either a command or a url",
      fix: 'Write mcpBackend({ command: "python3 server.py" }), or mcpBackend({ url: "http://localhost:8000/mcp" }).',
    });
  }
  if (options.headers && options.url === undefined) {
    const fix = "A command gets tausim's environment, so put its token in a variable.";
    throw new InputError({ field: "backend.headers", problem: "only a url takes headers", fix });
  }
  return options;
}
