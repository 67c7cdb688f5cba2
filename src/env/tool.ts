import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import type { z } from "zod";
import type { JsonObject } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { Party } from "./message.js";

export type Db = BetterSQLite3Database;

/** The world, as a domain's functions receive it. */
export interface Context {
  db: Db;
  /** The dataset's fixed clock, as ISO 8601 text. */
  now: string;
  /** 1, 2, 3 and so on within an episode. Only a write that succeeds uses any up. */
  nextId(): number;
  /** In a domain with a `backend`, its snapshot takes the place of `db` and `nextId`. */
  state?: JsonObject;
}

/** A refusal. The call's writes are undone and the message goes to the caller. Any other exception is a bug. */
export class ToolError extends Error {
  override name = "ToolError";
}

/** A function of a domain that tasks name, with validated arguments. It must be synchronous. */
export interface DomainFunction<Input extends z.ZodType = z.ZodType, Result = unknown> {
  name: string;
  input: Input;
  run(input: z.output<Input>, context: Context): Result;
}

export interface Tool<Input extends z.ZodType = z.ZodType, Result = unknown> extends DomainFunction<Input, Result> {
  description: string;
  /** Who may call it. The default is the agent. */
  owner?: Party;
  /** `none` is for tools that do not concern the database, `handoff` for the one that passes the caller to a person. */
  effect: "read" | "write" | "none" | "handoff";
  /** The customer whom a successful call identifies the caller as. */
  verifies?(input: z.output<Input>, result: Result): string | undefined;
  /** The customer whose record a successful call reads or changes. Declaring it makes the tool protected. */
  concerns?(input: z.output<Input>, result: Result, context: Context): string | undefined;
  /** Whether the customer must say yes first. */
  needsConfirmation?: boolean;
  /** Other words for a customer's tool, by which a scripted customer knows a request for it. No model sees them. */
  askedAs?: readonly string[];
}

/** A tool that touches no rows may be `async`, as for a search. Its result is recorded, and it is never run again. */
export const isAwaited = ({ effect, run }: Tool): boolean =>
  (effect === "none" || effect === "handoff") && run.constructor.name === "AsyncFunction";

/**
 * A string result reaches the caller as it is, and anything else as JSON.
 *
 * @example
 * const getOrder = defineTool({
 *   name: "get_order",
 *   description: "Look an order up.",
 *   effect: "read",
 *   input: z.strictObject({ id: z.string() }),
 *   run({ id }, { db }) {
 *     const order = db.select().from(orders).where(eq(orders.id, id)).get();
 *     if (!order) throw new ToolError(`No order ${id}.`);
 *     return order;
 *   },
 *   concerns: (_, order) => order.customerId,
 * });
 */
export function defineTool<Input extends z.ZodType, Result>(tool: Tool<Input, Result>): Tool<Input, Result> {
  return tool;
}

/** A set-up step or an assertion for tasks to name. No participant can call it. */
export function defineFunction<Input extends z.ZodType, Result>(
  definition: DomainFunction<Input, Result>,
): DomainFunction<Input, Result> {
  return definition;
}

/**
 * Builds a query once for each database instead of on every call.
 *
 * @example
 * const orderById = prepared((db) => db.select().from(orders).where(eq(orders.id, sql.placeholder("id"))).prepare());
 * orderById(db).get({ id });
 */
export function prepared<Query>(build: (db: Db) => Query): (db: Db) => Query {
  return oncePer(build);
}
