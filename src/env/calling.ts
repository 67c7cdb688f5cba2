import type { z } from "zod";
import type { ToolCall } from "../base/calls.js";
import { type JsonObject, tryParseJson } from "../base/json.js";
import { suggest } from "../base/suggest.js";
import type { Party, ToolMessage } from "./message.js";
import { type Context, type DomainFunction, type Tool, ToolError } from "./tool.js";
import { type Access, type CallOutcome, DomainBug, ownerOf, type State } from "./world.js";

// By name too: a JavaScript domain may have imported its own copy of this package.
export const isRefusal = (error: unknown): error is Error =>
  error instanceof ToolError || (error instanceof Error && error.name === "ToolError");

export const DEFAULT_NOW = "2025-01-01T12:00:00";

function parseInput({ name, input }: DomainFunction, args: JsonObject): unknown {
  const parsed = input.safeParse(args);
  if (parsed.success) return parsed.data;
  const describe = ({ path, message }: z.core.$ZodIssue) => (path.length ? `${path.join(".")}: ${message}` : message);
  throw new ToolError(`Invalid arguments for ${name}. ${parsed.error.issues.slice(0, 8).map(describe).join("; ")}`);
}

/** A domain's tools, and who may call them. */
export class Toolbox {
  readonly named: ReadonlyMap<string, Tool>;
  readonly offered: Record<Access, readonly Tool[]>;

  constructor(tools: readonly Tool[]) {
    this.named = new Map(tools.map((tool) => [tool.name, tool]));
    const of = (party: Party) => tools.filter((tool) => ownerOf(tool) === party);
    this.offered = { agent: of("agent"), user: of("user"), all: tools };
  }

  /** The tool and the input of a call. One that must not run throws a `ToolError`. */
  admit(access: Access, call: Omit<ToolCall, "id">): { tool: Tool; input: unknown } {
    const tool = this.named.get(call.name);
    if (!tool) {
      const offered = this.offered[access].map(({ name }) => name);
      throw new ToolError(`There is no tool named "${call.name}". ${suggest(call.name, offered)}`);
    }
    if (access !== "all" && ownerOf(tool) !== access) {
      throw new ToolError(`Only the ${ownerOf(tool)} can use ${tool.name}. Ask them to do it.`);
    }
    if (call.malformed !== undefined) throw new ToolError(`The arguments for ${tool.name} must be one JSON object.`);
    return { tool, input: parseInput(tool, call.arguments) };
  }
}

/** The refusal that an exception stands for. Any other exception is a bug. */
export function refusalIn(error: unknown, toolName: string): { ok: false; refusal: string } {
  if (isRefusal(error)) return { ok: false, refusal: error.message };
  throw new DomainBug(`tool ${toolName}`, error);
}

/** The outcome of a call that is not run again, from the result that its transcript holds. */
export function recordedOutcome<S extends State>(
  state: S,
  tool: Tool,
  call: ToolCall,
  { content, error }: ToolMessage,
): CallOutcome<S> {
  if (error) return { ok: false, state, refusal: content.replace(/^Error: /, "") };
  const input = tool.input.safeParse(call.arguments).data ?? call.arguments;
  return { ok: true, state, tool, input, result: resultIn(content) };
}

/** A result that came as text is read as JSON where it holds records, so that checks can look into it. */
export function resultIn(text: string): unknown {
  return (/^\s*[[{]/.test(text) && tryParseJson(text)) || text;
}

export function guarded<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new DomainBug(what, error);
  }
}

export function invoke(
  functions: readonly DomainFunction[],
  name: string,
  args: JsonObject,
  context: Context,
): unknown {
  const found = functions.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`the domain has no function "${name}"`);
  return synchronous(found.run(parseInput(found, args), context));
}

/** One that refuses does not hold. */
export function assertionHolds(
  assertions: readonly DomainFunction[],
  name: string,
  args: JsonObject,
  context: Context,
) {
  try {
    return invoke(assertions, name, args, context) === true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

export function synchronous<T>(result: T): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new Error("it returned a promise. Domain functions are synchronous: use .get(), .all() and .run().");
}

/** The context of code that has no SQLite database to work on. */
export function contextWithoutDatabase(why: string, now = DEFAULT_NOW): Context {
  const refuse = (): never => {
    throw new Error(why);
  };
  return {
    now,
    nextId: refuse,
    get db() {
      return refuse();
    },
  };
}
