import type Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import type { Awaitable } from "../../base/awaitable.js";
import type { ToolCall } from "../../base/calls.js";
import { messageOf } from "../../base/errors.js";
import { fingerprint, type JsonObject } from "../../base/json.js";
import { oncePer } from "../../base/once.js";
import { assertionHolds, DEFAULT_NOW, guarded, invoke, refusalIn, synchronous, Toolbox } from "../calling.js";
import type { Domain } from "../domain.js";
import type { Rows, Scope, SeedTable, StateDiff, StateRow } from "../rows.js";
import { describeTables, quote, quoteAll, type TableInfo } from "../tables.js";
import type { SetupStep } from "../task.js";
import type { Context, Db, Tool } from "../tool.js";
import type { Access, CallOutcome, World } from "../world.js";
import { type ChangedRows, Changeset, differingRows } from "./changeset.js";
import { diffStates } from "./diff.js";
import { rememberedCalls } from "./remembered-calls.js";
import type { DiffRules } from "./rows.js";
import { sameRows } from "./same-rows.js";
import { encodeRow } from "./seed.js";
import { NO_CHANGES, Store } from "./store.js";

export interface SqliteState {
  readonly changes: ChangedRows;
  readonly issuedIds: number;
}

const changesets = new WeakMap<SqliteState, Changeset>();
const changesetOf = (state: SqliteState): Changeset => changesets.get(state) ?? Changeset.of(state.changes);

/** It reads and serialises as plain JSON, but its rows are gathered only then. */
function stateOf(changeset: Changeset, issuedIds: number): SqliteState {
  const state = {
    get changes() {
      return changeset.rows;
    },
    issuedIds,
  };
  changesets.set(state, changeset);
  return state;
}

export const SEED_STATE = stateOf(NO_CHANGES, 0);

/** A domain's code bound to a seed database. A state is a changeset over that seed. */
export class SqliteWorld implements World {
  readonly seed = SEED_STATE;
  readonly tables: readonly TableInfo[];
  /** Remembered, so that loading a task and then playing it runs its steps once. */
  readonly start = oncePer((steps: readonly SetupStep[]) => this.setUp(steps));
  private readonly store: Store;
  private readonly db: Db;
  private readonly tools: Toolbox;
  private readonly rules: Record<Scope, DiffRules>;

  constructor(
    readonly domain: Domain,
    private readonly sqlite: Database.Database,
  ) {
    this.tables = describeTables(domain.schema);
    this.store = new Store(sqlite, this.tables);
    this.db = drizzle(sqlite, { logger: { logQuery: () => this.store.triggers.beginStatement() } });
    this.tools = new Toolbox(domain.tools);
    this.rules = { graded: domain, strict: { ...domain, uncompared: [] }, raw: { schema: domain.schema } };
  }

  tool(name: string): Tool | undefined {
    return this.tools.named.get(name);
  }

  toolsFor(access: Access): readonly Tool[] {
    return this.tools.offered[access];
  }

  call(state: SqliteState, access: Access, call: Omit<ToolCall, "id">): CallOutcome<SqliteState> {
    try {
      const { tool, input } = this.tools.admit(access, call);
      return this.run(state, tool, input);
    } catch (error) {
      return { ...refusalIn(error, call.name), state };
    }
  }

  replay(state: SqliteState, access: Access, call: ToolCall): Awaitable<CallOutcome> {
    return rememberedCalls(this)(state, access, call);
  }

  private run(state: SqliteState, tool: Tool, input: unknown): CallOutcome<SqliteState> {
    const run = (context: Context) => {
      const result = synchronous(tool.run(input, context));
      if (tool.effect === "write") this.sync(context);
      return result;
    };
    if (tool.effect === "write") {
      const done = this.transact(state, run);
      const wrote = done.state !== state && fingerprint(`${changesetOf(done.state).digest} ${done.state.issuedIds}`);
      return { ok: true, state: done.state, tool, input, result: done.value, ...(wrote && { trace: { wrote } }) };
    }
    const { value, wrote } = this.read(state, run);
    if (wrote) throw new Error(`it changed rows, but its effect is "${tool.effect}". Declare it as "write".`);
    return { ok: true, state, tool, input, result: value };
  }

  /** The database holds the store's callbacks, so it is never collected by itself. No call can be run afterwards. */
  close(): void {
    this.sqlite.close();
  }

  seedTables(): SeedTable[] {
    return this.tables.map(({ name, columns, primaryKey }) => {
      const select = () => this.sqlite.prepare<[number], StateRow>(`SELECT * FROM ${quote(name)} LIMIT ?`);
      const rows = (most = -1) => this.read(SEED_STATE, () => select().all(most)).value;
      return { name, columns: columns.map((column) => column.name), primaryKey, rows };
    });
  }

  diff(expected: SqliteState, actual: SqliteState, scope: Scope): StateDiff {
    return diffStates(this, expected, actual, this.rules[scope]);
  }

  same(a: SqliteState, b: SqliteState, scope: Scope): boolean {
    return sameRows(this, a, b, scope === "graded");
  }

  show(...states: SqliteState[]): Rows[] {
    const changed = differingRows(states.map(changesetOf));
    const sides = states.map((): Rows => new Map());
    for (const { name, columns } of this.tables) {
      const versions = changed.map((tables) => tables[name]);
      if (versions.every((rows) => rows === versions[0])) continue;
      const rowids = Object.keys(Object.assign({}, ...versions));
      versions.forEach((own = {}, side) => {
        const found = rowids.map((rowid) => (rowid in own ? own[rowid] : this.store.seedRow(name, Number(rowid))));
        const rows = found.flatMap((cells) =>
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
    const { assertions = [] } = this.domain;
    return this.inspect(state, `assertion ${name}`, (context) => assertionHolds(assertions, name, args, context));
  }

  inspect<T>(state: SqliteState, what: string, read: (context: Context) => T): T {
    return guarded(what, () => this.read(state, read).value);
  }

  /** Not even the ids that it takes are used up, so no number of reads can change what a later write does. */
  private read<T>(state: SqliteState, work: (context: Context) => T) {
    let { issuedIds } = state;
    return this.store.read(changesetOf(state), () => work(this.context(() => ++issuedIds)));
  }

  private transact<T>(state: SqliteState, work: (context: Context) => T): { value: T; state: SqliteState } {
    let { issuedIds } = state;
    const before = changesetOf(state);
    const { value, changes } = this.store.transact(before, () => work(this.context(() => ++issuedIds)));
    return { value, state: changes === before && issuedIds === state.issuedIds ? state : stateOf(changes, issuedIds) };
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
