import type { Awaitable } from "../../base/awaitable.js";
import type { ToolCall } from "../../base/calls.js";
import { appended, follower, sharedStart } from "../../base/growing.js";
import { canonicalJson, copyJson, fingerprint, type JsonObject } from "../../base/json.js";
import { keptIn, oncePer } from "../../base/once.js";
import type { SnapshotRules } from "../backend.js";
import { assertionHolds, contextWithoutDatabase, guarded, recordedOutcome, Toolbox } from "../calling.js";
import type { Domain } from "../domain.js";
import type { ToolMessage } from "../message.js";
import { type RowChange, type Rows, rowDigest, type Scope, type SeedTable, type StateDiff } from "../rows.js";
import type { SetupStep } from "../task.js";
import type { Context, Tool } from "../tool.js";
import type { Access, CallOutcome, World } from "../world.js";
import { diffChanges } from "./diff.js";
import { flatRows, seedTablesOf } from "./flat-rows.js";
import type { Host } from "./host.js";
import { Pool } from "./pool.js";
import type { LoggedCall, OutsideState } from "./session.js";
import { keyed, netChanges, touchedBy } from "./snapshot.js";

const NO_DATABASE = "this domain has no SQLite database. Read `state` instead of `db`.";

/** How a state differs from its session's first snapshot. */
export const changesOf = oncePer(({ calls }: OutsideState) => netChanges(calls.flatMap(({ rows }) => rows)));

/** These states without the calls that they all begin with, which cannot make them differ. */
export function sinceParting(states: readonly OutsideState[]): OutsideState[] {
  const shared = Math.min(...states.map(({ calls }) => sharedStart(calls, states[0]?.calls ?? [])));
  return states.map((state) => (shared === 0 ? state : { ...state, calls: state.calls.slice(shared) }));
}

const digestOf = follower(
  () => ({ digest: 0n }),
  (all, { rows }: LoggedCall) => {
    for (const { table, key, before, after } of rows)
      for (const row of [before, after]) all.digest ^= rowDigest(table, key, canonicalJson(row));
  },
);

/** A world whose tools and data are in a host. A state is a log of calls, so comparing two never needs the host. */
export class OutsideWorld implements World {
  readonly seed: OutsideState = { setup: [], calls: [] };
  readonly sessions: Pool;
  private readonly tools: Toolbox;
  private readonly snapshots = new WeakMap<OutsideState, JsonObject | undefined>();
  private readonly firstSnapshots = new Map<string, Promise<JsonObject | undefined>>();
  /** The writes that were made in this process. Grading takes them as they happened. */
  private readonly made = new WeakMap<object, CallOutcome<OutsideState>>();
  private readonly tablesOf = oncePer((snapshot: JsonObject) => seedTablesOf(keyed(snapshot)));

  constructor(
    readonly domain: Domain,
    private readonly host: Host,
    readonly rules: SnapshotRules = {},
  ) {
    this.sessions = new Pool(host, rules);
    this.tools = new Toolbox(domain.tools);
  }

  tool(name: string): Tool | undefined {
    return this.tools.named.get(name);
  }

  toolsFor(access: Access): readonly Tool[] {
    return this.tools.offered[access];
  }

  /** A new object every time, since a session belongs to the very state that it is at, and so to one episode. */
  async start(setup: readonly SetupStep[]): Promise<OutsideState> {
    const state = { setup, calls: [] };
    if (!this.host.showsState) return state;
    for (const each of [this.seed, state]) this.snapshots.set(each, await this.firstSnapshot(each));
    return state;
  }

  call(state: OutsideState, access: Access, call: Omit<ToolCall, "id">): Promise<CallOutcome<OutsideState>> {
    return this.run(state, access, call);
  }

  replay(state: OutsideState, access: Access, call: ToolCall, recorded: ToolMessage): Awaitable<CallOutcome> {
    const tool = this.tool(call.name);
    if (tool && tool.effect !== "write") return recordedOutcome(state, tool, call, recorded);
    const made = this.made.get(call);
    // Not if a call before it changed rows without being a write, since that one has been skipped.
    return made?.state.calls.length === state.calls.length + 1 ? made : this.run(state, access, call, recorded.rows);
  }

  async holds(state: OutsideState, name: string, args: JsonObject): Promise<boolean> {
    const { assertions = [] } = this.domain;
    if (this.host.showsState) {
      return this.inspect(state, `assertion ${name}`, (context) => assertionHolds(assertions, name, args, context));
    }
    const asked = this.sessions.use(state, async ({ hosted }) => ({ state, holds: await hosted.holds?.(name, args) }));
    return (await asked).holds === true;
  }

  inspect<T>(state: OutsideState, what: string, read: (context: Context) => T): T {
    const context = contextWithoutDatabase(NO_DATABASE, this.domain.now);
    const copy = () => copyJson(this.snapshots.get(state));
    return guarded(what, () => read(Object.defineProperty(context, "state", { get: copy })));
  }

  seedTables(): readonly SeedTable[] {
    const snapshot = this.snapshots.get(this.seed);
    return snapshot ? this.tablesOf(snapshot) : (this.host.seedTables?.() ?? []);
  }

  show(...states: OutsideState[]): Rows[] {
    return touchedBy(sinceParting(states).map(changesOf)).slice(1).map(flatRows);
  }

  /** What a backend leaves uncompared differs from session to session, so `strict` cannot compare it either. */
  diff(expected: OutsideState, actual: OutsideState, scope: Scope): StateDiff {
    if (scope !== "raw") return diffChanges(changesOf(expected), changesOf(actual), this.rules);
    const [left = [], right = []] = sinceParting([expected, actual]).map(changesOf);
    return diffChanges(left, right, {});
  }

  same(a: OutsideState, b: OutsideState): boolean {
    return this.diff(a, b, "graded").patch.length === 0;
  }

  private firstSnapshot(state: OutsideState): Promise<JsonObject | undefined> {
    const take = () => this.sessions.use(state, async ({ snapshot }) => ({ state, snapshot }));
    return keptIn(this.firstSnapshots, JSON.stringify(state.setup), async () => (await take()).snapshot);
  }

  private run(before: OutsideState, access: Access, call: Omit<ToolCall, "id">, earlier?: RowChange[]) {
    return this.sessions.use(before, async (session): Promise<CallOutcome<OutsideState>> => {
      const { rows, ...answer } = await session.call(access, call, earlier);
      // A write that changes no row may still change the session, say by logging in.
      if (rows.length === 0 && this.tool(call.name)?.effect !== "write") return { ...answer, state: before };
      const state = { setup: before.setup, calls: appended(before.calls, [{ access, call, rows }]) };
      const trace = rows.length > 0 ? { wrote: fingerprint(String(digestOf(state.calls).digest)), rows } : {};
      const outcome = { ...answer, state, trace };
      this.snapshots.set(state, session.snapshot);
      if (!earlier) this.made.set(call, outcome);
      return outcome;
    });
  }
}
