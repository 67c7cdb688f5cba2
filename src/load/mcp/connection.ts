import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import type { JsonObject } from "../../base/json.js";
import { VERSION } from "../../base/version.js";
import type { Link } from "./link.js";
import { valueIn } from "./results.js";

// Each client would otherwise build its own, which costs more than connecting.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** An MCP client on one link. It is asked one thing at a time. */
export class Connection {
  /** False while a request is unanswered, and for good if it stays so. */
  isSound = false;
  private readonly client = new Client({ name: "tausim", version: VERSION }, { jsonSchemaValidator });
  private readonly limit: { timeout: number };
  private isProbing = false;
  private lostBy: unknown;
  private ended: Promise<void> | undefined;

  constructor(
    private readonly link: Link,
    timeoutSeconds: number,
  ) {
    this.limit = { timeout: timeoutSeconds * 1000 };
  }

  async start(): Promise<void> {
    await this.ask(() => this.client.connect(this.link.transport, this.limit));
    this.client.onerror = () => void this.probe();
  }

  async tools(): Promise<Tool[]> {
    const pages = new Map<string | undefined, Tool[]>();
    let cursor: string | undefined;
    while (!pages.has(cursor)) {
      const request = { method: "tools/list", params: { cursor } } as const;
      const page = await this.ask(() => this.client.request(request, ListToolsResultSchema, this.limit));
      pages.set(cursor, page.tools);
      cursor = page.nextCursor || undefined;
    }
    return [...pages.values()].flat();
  }

  /** A refusal is thrown as a `ToolError`. */
  async call(name: string, args: JsonObject = {}): Promise<unknown> {
    // Not `callTool`, which reports a server's wrong output with the code of a caller's wrong input.
    const request = { method: "tools/call", params: { name, arguments: args } } as const;
    const result = await this.ask(() =>
      this.client.request(request, CallToolResultSchema, this.limit).catch((error: unknown) => {
        if (!(error instanceof McpError) || error.code !== ErrorCode.InvalidParams) throw error;
        const text = error.message.replace(/^(MCP error -\d+: )+/, "");
        return { isError: true, content: [{ type: "text" as const, text }] };
      }),
    );
    const { scrub } = this.link;
    return valueIn(scrub ? JSON.parse(scrub.reply(JSON.stringify(result))) : result);
  }

  end(): Promise<void> {
    this.ended ??= this.link.end();
    return this.ended;
  }

  private async ask<T>(request: () => Promise<T>): Promise<T> {
    this.isSound = false;
    try {
      const answer = await request();
      this.isSound = true;
      return answer;
    } catch (error) {
      throw new Error(this.link.explain(this.lostBy ?? error));
    }
  }

  /** When an HTTP server dies in the middle of an answer, the SDK would wait for the rest until the time is up. */
  private async probe(): Promise<void> {
    if (this.isSound || this.isProbing || this.ended) return;
    this.isProbing = true;
    await this.client.ping(this.limit).catch((error: unknown) => {
      if (error instanceof McpError) return;
      this.lostBy = error;
      return this.end();
    });
    this.isProbing = false;
  }
}
