import { InputError, messageOf } from "../../base/errors.js";
import type { JsonObject } from "../../base/json.js";
import { someOf } from "../../base/text.js";
import type { BackendSession, BackendTool } from "../../env/backend.js";
import { Connection } from "./connection.js";
import { httpLinks } from "./http.js";
import type { Link } from "./link.js";
import { type McpOptions, parseOptions } from "./options.js";
import { stdioLinks } from "./stdio.js";

const DUTIES = {
  reset: "puts the data back as it starts",
  snapshot: "returns the whole state as one JSON object, with a field for each table",
};

/** One run's connections to a server. They outlive their sessions, since a reset costs far less than a start. */
export class McpServer {
  private readonly options: ReturnType<typeof parseOptions>;
  private readonly link: () => Promise<Link>;
  private readonly all = new Set<Connection>();
  private readonly idle: Connection[] = [];
  private closings = 0;

  constructor(given: McpOptions, folder: string) {
    this.options = parseOptions(given);
    const { command = "", url, headers } = this.options;
    this.link = url ? httpLinks(url, headers) : stdioLinks(command, folder);
  }

  async tools(): Promise<BackendTool[]> {
    const connection = await this.connect();
    const listed = await connection.tools().finally(() => this.release(connection));
    this.refuseWithoutDuties(listed.map(({ name }) => name));
    return listed
      .filter(({ name }) => name !== this.options.reset && name !== this.options.snapshot)
      .map(({ name, title, description, inputSchema, annotations }) => ({
        name,
        description: description ?? title ?? "",
        input: inputSchema as JsonObject,
        effect: annotations?.readOnlyHint ? "read" : "write",
      }));
  }

  async open(): Promise<BackendSession> {
    const { closings } = this;
    const givenUpAt = performance.now() + this.options.timeoutSeconds * 1000;
    const kept = this.idle.pop();
    const connection = kept ?? (await this.connect());
    try {
      await connection.call(this.options.reset);
    } catch (error) {
      await this.drop(connection);
      // It may have died or expired while it was idle. Nobody waits for a late try, whose reset could hit another episode.
      if (kept && closings === this.closings && performance.now() < givenUpAt) return this.open();
      throw new Error(`${this.options.reset} failed: ${messageOf(error)}`);
    }
    return {
      call: (name, args) => connection.call(name, args),
      snapshot: async () => (await connection.call(this.options.snapshot)) as object,
      close: () => this.release(connection),
    };
  }

  async close(): Promise<void> {
    this.closings++;
    this.idle.length = 0;
    await Promise.all([...this.all].map((connection) => this.drop(connection)));
  }

  private refuseWithoutDuties(names: readonly string[]): void {
    const problems = (["reset", "snapshot"] as const)
      .filter((duty) => !names.includes(this.options[duty]))
      .map((duty) => ({
        field: "backend",
        problem: `the server has no tool named "${this.options[duty]}" (it lists ${someOf(names, 20) || "none"})`,
        fix: `Add one that ${DUTIES[duty]}. If it has another name, give that to mcpBackend as \`${duty}\`.`,
      }));
    if (problems.length > 0) throw new InputError(problems);
  }

  private async connect(): Promise<Connection> {
    const connection = new Connection(await this.link(), this.options.timeoutSeconds);
    this.all.add(connection);
    try {
      await connection.start();
      return connection;
    } catch (error) {
      await this.drop(connection);
      throw error;
    }
  }

  private async release(connection: Connection): Promise<void> {
    if (connection.isSound && this.all.has(connection)) this.idle.push(connection);
    else await this.drop(connection);
  }

  private async drop(connection: Connection): Promise<void> {
    await connection.end();
    this.all.delete(connection);
  }
}
