import type Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import type { z } from "zod";
import type { ToolCall } from "../../base/calls.js";
import { messageOf } from "../../base/errors.js";
import type { JsonObject } from "../../base/json.js";
import { oncePer } from "../../base/once.js";
import { suggest } from "../../base/suggest.js";
import type { Domain } from "../domain.js";
import type { Party } from "../message.js";
import { describeTables, quote, quoteAll, type TableInfo } from "../tables.js";
import type { SetupStep } from "../task.js";
import { type Context, type Db, type DomainFunction, type Tool, ToolError } from "../tool.js";
import type { Access, CallOutcome, Rows, World } from "../world.js";
import { DomainBug, ownerOf } from "../world.js";
import { encodeRow } from "./seed.js";
import { type Changeset, NO_CHANGES, Store } from "./store.js";

export interface SqliteState {
  readonly changes: Changeset;
  readonly issuedIds: number;
}

export const SEED_STATE: SqliteState = { changes: NO_CHANGES, issuedIds: 0 };

// By name too: a JavaScript domain may have imported its own copy of this package.
const isRefusal = (error: unknown): error is Error =>
  error instanceof ToolError || (error instanceof Error && error.name === "ToolError");

const DEFAULT_NOW = "2025-01-01T12:00:00";

function parseInput({ name, input }: DomainFunction, args: JsonObject): unknown {
  const parsed = input.safeParse(args);
  if (parsed.success) return parsed.data;
  const describe = ({ path, message }: z.core.$ZodIssue) => (path.length ? `${path.join(".")}: ${message}` : message);
  throw new ToolError(`Invalid arguments for ${name}. ${parsed.error.issues.slice(0, 8).map(describe).join("; ")}`);
}

/** A domain's code bound to a seed database. A state is a changeset over that seed, and nothing is ever waited for. */
export class SqliteWorld implements World {
  readonly seed = SEED_STATE;
  readonly tables: readonly TableInfo[];
  /** Remembered, so that loading a task and then playing it runs its steps once. */
  readonly start = oncePer((steps: readonly SetupStep[]) => this.setUp(steps));
  private readonly store: Store;
  private readonly db: Db;
  private readonly tools: ReadonlyMap<string, Tool>;
  private readonly offered: Record<Access, readonly Tool[]>;

  constructor(
    readonly domain: Domain,
    private readonly sqlite: Database.Database,
  ) {
    this.tables = describeTables(domain.schema);
    this.store = new Store(sqlite, this.tables);
    this.db = drizzle(sqlite, { logger: { logQuery: () => this.store.triggers.beginStatement() } });
    this.tools = new Map(domain.tools.map((tool) => [tool.name, tool]));
    const of = (party: Party) => domain.tools.filter((tool) => ownerOf(tool) === party);
    this.offered = { agent: of("agent"), user: of("user"), all: domain.tools };
  }

  tool(name: string): Tool | undefined {
    return this.tools.get(name);
  }

  toolsFor(access: Access): readonly Tool[] {
    return this.offered[access];
  }

  call(state: SqliteState, access: Access, call: Omit<ToolCall, "id">): CallOutcome<SqliteState> {
    const refuse = (refusal: string) => ({ ok: false, state, refusal }) as const;
    const tool = this.tools.get(call.name);
    if (!tool) {
      const offered = this.toolsFor(access).map(({ name }) => name);
      return refuse(`There is no tool named "${call.name}". ${suggest(call.name, offered)}`);
    }
    if (access !== "all" && ownerOf(tool) !== access) {
      return refuse(`Only the ${ownerOf(tool)} can use ${tool.name}. Ask them to do it.`);
    }
    if (call.malformed !== undefined) return refuse(`The arguments for ${tool.name} must be one JSON object.`);
    try {
      const input = parseInput(tool, call.arguments);
      const run = (context: Context) => {
        const result = synchronous(tool.run(input, context));
        if (tool.effect === "write") this.sync(context);
        return result;
      };
      if (tool.effect === "write") {
        const done = this.transact(state, run);
        return { ok: true, state: done.state, tool, input, result: done.value };
      }
      const { value, wrote } = this.read(state, run);
      if (wrote) throw new Error(`it changed rows, but its effect is "${tool.effect}". Declare it as "write".`);
      return { ok: true, state, tool, input, result: value };
    } catch (error) {
      if (isRefusal(error)) return refuse(error.message);
      throw new DomainBug(`tool ${tool.name}`, error);
    }
  }

  show(...states: SqliteState[]): Rows[] {
    const sides = states.map((): Rows => new Map());
    for (const { name, columns } of this.tables) {
      const changed = states.map(({ changes }) => changes[name]);
      if (changed.every((rows) => rows === changed[0])) continue;
      const rowids = Object.keys(Object.assign({}, ...changed));
      changed.forEach((own = {}, side) => {
        const versions = rowids.map((rowid) => (rowid in own ? own[rowid] : this.store.seedRow(name, Number(rowid))));
        const rows = versions.flatMap((cells) =>
          cells ? [Object.fromEntries(columns.map((column, at) => [column.name, cells[at] ?? null]))] : [],
        );
        sides[side]?.set(name, rows);
      });
    }
    return sides;
  }

  private setUp(steps: readonly SetupStep[]): SqliteState {
    if (steps.length === 0 && !this.domain.sync) return SEED_STATE;
    const run = (context: Context) => {
      this.sync(context);
      steps.forEach((step, at) => {
        if ("call" in step) {
          invoke([...(this.domain.setups ?? []), ...this.domain.tools], step.call, step.arguments, context);
        } else {
          this.editRow(step);
        }
        // A run of row edits is one change, and may be incoherent halfway.
        if ("call" in step || !("table" in (steps[at + 1] ?? {}))) this.sync(context);
      });
    };
    return guarded("the task's set-up", () => this.transact(SEED_STATE, run).state);
  }

  holds(state: SqliteState, name: string, args: JsonObject): boolean {
    return this.inspect(state, `assertion ${name}`, (context) => {
      try {
        return invoke(this.domain.assertions ?? [], name, args, context) === true;
      } catch (error) {
        if (isRefusal(error)) return false;
        throw error;
      }
    });
  }

  inspect<T>(state: SqliteState, what: string, read: (context: Context) => T): T {
    return guarded(what, () => this.read(state, read).value);
  }

  /** Not even the ids that it takes are used up, so no number of reads can change what a later write does. */
  private read<T>({ changes, issuedIds }: SqliteState, work: (context: Context) => T) {
    return this.store.read(changes, () => work(this.context(() => ++issuedIds)));
  }

  private transact<T>(state: SqliteState, work: (context: Context) => T): { value: T; state: SqliteState } {
    let { issuedIds } = state;
    const { value, changes } = this.store.transact(state.changes, () => work(this.context(() => ++issuedIds)));
    const same = changes === state.changes && issuedIds === state.issuedIds;
    return { value, state: same ? state : { changes, issuedIds } };
  }

  private context(nextId: () => number): Context {
    return { db: this.db, now: this.domain.now ?? DEFAULT_NOW, nextId };
  }

  private sync(context: Context): void {
    try {
      synchronous(this.domain.sync?.(context));
    } catch (error) {
      // Not even a ToolError from here is the caller's fault.
      throw new Error(`sync failed: ${messageOf(error)}`, { cause: error });
    }
  }

  private editRow(step: Exclude<SetupStep, { call: string }>): void {
    const info = this.tables.find(({ key, name }) => key === step.table || name === step.table);
    if (!info) throw new Error(`there is no table "${step.table}"`);
    const cells = encodeRow(info, "put" in step ? step.put : step.delete);
    const [names, values] = [[...cells.keys()], [...cells.values()]];
    const table = quote(info.name);
    const byKey = `WHERE ${info.primaryKey.map((name) => `${quote(name)} = ?`).join(" AND ")}`;
    const key = info.primaryKey.map((name) => cells.get(name) ?? null);
    const run = (sql: string, ...parameters: unknown[]) => this.sqlite.prepare(sql).run(parameters).changes;
    const slots = names.map(() => "?").join();
    if ("delete" in step) {
      if (!run(`DELETE FROM ${table} ${byKey}`, ...key)) throw new Error(`${step.table} has no row ${key.join()}`);
    } else if (!run(`UPDATE ${table} SET (${quoteAll(names)}) = (${slots}) ${byKey}`, ...values, ...key)) {
      run(`INSERT INTO ${table} (${quoteAll(names)}) VALUES (${slots})`, ...values);
    }
  }
}

function guarded<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new DomainBug(what, error);
  }
}

function invoke(functions: readonly DomainFunction[], name: string, args: JsonObject, context: Context): unknown {
  const found = functions.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`the domain has no function "${name}"`);
  return synchronous(found.run(parseInput(found, args), context));
}

function synchronous<T>(result: T): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new Error("it returned a promise. Domain functions are synchronous: use .get(), .all() and .run().");
}
