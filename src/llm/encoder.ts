import type { ToolSpec } from "../base/calls.js";
import type { Api } from "./api.js";
import type { Dialect } from "./dialect.js";
import type { ChatMessage, ChatRequest } from "./model.js";
import type { ModelSettings } from "./settings.js";
import { strictTool } from "./strict.js";
import { fitToTemplate } from "./template.js";

const NO_TOOLS: readonly ToolSpec[] = [];
const SYSTEM_PROMPTS_KEPT = 1024;

/**
 * Writes request bodies. Tools, system prompts and messages are serialised once each and never copied into one piece:
 * with a thousand requests in flight, such copies pile up faster than they are collected.
 */
export class Encoder {
  private readonly heads = new WeakMap<readonly ToolSpec[], Buffer>();
  private readonly systems = new Map<string, Buffer>();
  private readonly messages = new WeakMap<ChatMessage, Buffer>();
  private readonly endings = { auto: Buffer.from("]}"), required: Buffer.from('],"tool_choice":"required"}') };

  constructor(
    private readonly api: Api,
    private readonly model: string,
    private readonly settings: Pick<ModelSettings, "strictTools" | "echoReasoning">,
    readonly dialect: Dialect,
  ) {}

  /** The parts that, sent in order, are the body's JSON. */
  encode(request: ChatRequest): Buffer[] {
    const { args, dropped, template } = this.dialect;
    const { system, messages } = fitToTemplate(request, template);
    const tools = request.tools?.length ? request.tools : NO_TOOLS;
    const forced = request.toolChoice === "required" && tools !== NO_TOOLS;
    const choice = forced && !("tool_choice" in args) && !dropped.includes("tool_choice") ? "required" : "auto";
    const parts = messages.map((message) => this.message(message));
    // Each message starts with the comma that follows the one before it.
    if (system) parts.unshift(this.system(system));
    else if (parts[0]) parts[0] = parts[0].subarray(1);
    return [this.head(tools), ...parts, this.endings[choice]];
  }

  private head(tools: readonly ToolSpec[]): Buffer {
    const known = this.heads.get(tools);
    if (known) return known;
    const { api, dialect, settings } = this;
    // Without tools, OpenAI refuses the arguments that concern them.
    const omitted = tools === NO_TOOLS ? [...dialect.dropped, "tool_choice", "parallel_tool_calls"] : dialect.dropped;
    const fields = {
      model: this.model,
      ...Object.fromEntries(Object.entries(dialect.args).filter(([name]) => !omitted.includes(name))),
      tools:
        tools === NO_TOOLS ? undefined : tools.map((tool) => api.tool(settings.strictTools ? strictTool(tool) : tool)),
    };
    const head = Buffer.from(`${JSON.stringify(fields).slice(0, -1)},"${api.historyField}":[`);
    this.heads.set(tools, head);
    return head;
  }

  private system(content: string): Buffer {
    const known = this.systems.get(content);
    if (known) return known;
    if (this.systems.size === SYSTEM_PROMPTS_KEPT) this.systems.clear();
    const bytes = Buffer.from(JSON.stringify({ role: "system", content }));
    this.systems.set(content, bytes);
    return bytes;
  }

  private message(message: ChatMessage): Buffer {
    const known = this.messages.get(message);
    if (known) return known;
    const entries = this.api.entries(message, this.settings.echoReasoning ?? true);
    const bytes = Buffer.from(`,${JSON.stringify(entries).slice(1, -1)}`);
    this.messages.set(message, bytes);
    return bytes;
  }
}
