import type { Awaitable } from "../../base/awaitable.js";
import type { ToolCall } from "../../base/calls.js";
import { InputError } from "../../base/errors.js";
import { isJsonObject, type JsonObject, tryParseJson } from "../../base/json.js";
import { keptIn } from "../../base/once.js";
import type { Backend, BackendPlace, BackendSession, SnapshotRules } from "../backend.js";
import { isRefusal, refusalIn, resultIn, Toolbox } from "../calling.js";
import { inTime } from "../in-time.js";
import type { RowChange } from "../rows.js";
import type { SetupStep } from "../task.js";
import type { Tool } from "../tool.js";
import { type Access, DomainBug } from "../world.js";
import { diffChanges } from "./diff.js";
import { renamed } from "./generated-ids.js";
import type { Answer, Host, HostSession } from "./host.js";
import { aliasesTo, idsMadeBy, type MadeId, namedIds, steadyNames } from "./setup-ids.js";
import { changesBetween, keyed } from "./snapshot.js";

const CLOSING_SECONDS = 5;

export const askInTime = <T>({ timeoutSeconds }: Backend, work: () => Awaitable<T>): Promise<T> =>
  inTime(work, timeoutSeconds, ". If it is only slow, raise `timeoutSeconds`.");

export const closeQuietly = (close: () => Awaitable<void>): Promise<void> =>
  inTime(close, CLOSING_SECONDS).catch(() => {});

/** A user's backend as a host. What a call changed is worked out from snapshots. */
export class BackendHost implements Host {
  readonly showsState = true;
  readonly isolated: boolean;
  readonly tools: Toolbox;
  private readonly names = new Map<string, Promise<(string | undefined)[]>>();

  constructor(
    private readonly backend: Backend,
    private readonly place: BackendPlace,
    tools: readonly Tool[],
    readonly rules: SnapshotRules,
  ) {
    this.isolated = backend.isolated ?? true;
    this.tools = new Toolbox(tools);
  }

  async open(setup: readonly SetupStep[]): Promise<HostSession> {
    const names = this.rules.generatedIds?.length && setup.length > 0 ? await this.namesFor(setup) : [];
    const { session, made } = await this.setUp(setup, names.length > 0);
    return Object.assign(session, { aliases: aliasesTo(names, made) });
  }

  close(): Promise<void> {
    return closeQuietly(() => this.backend.close?.(this.place));
  }

  async ask<T>(what: string, work: () => Awaitable<T>): Promise<T> {
    try {
      return await askInTime(this.backend, work);
    } catch (error) {
      throw new DomainBug(what, error);
    }
  }

  snapshotOf(own: BackendSession): Promise<JsonObject> {
    return this.ask("the backend's snapshot", async () => {
      // Through text, so that it is plain JSON and no longer the backend's own object.
      const snapshot = tryParseJson(JSON.stringify(await own.snapshot()));
      if (!isJsonObject(snapshot)) throw new Error("it is not a JSON object with a field for each table");
      return snapshot;
    });
  }

  private namesFor(setup: readonly SetupStep[]): Promise<(string | undefined)[]> {
    const play = async () => {
      const { session, made } = await this.setUp(setup, true);
      await session.close();
      return made;
    };
    return keptIn(this.names, JSON.stringify(setup), async () => steadyNames(await play(), await play()));
  }

  /** Finding the ids that the steps make takes a snapshot for each. */
  private async setUp(setup: readonly SetupStep[], findsIds: boolean) {
    const opening = (async () => this.backend.open(this.place))();
    try {
      const own = await this.ask("the backend", () => opening);
      const session = new SnapshotSession(this, own, {});
      const made: MadeId[] = [];
      if (findsIds) await session.changes();
      for (const step of setup) {
        if (!("call" in step)) continue;
        const args = renamed(step.arguments, namedIds(made));
        await this.ask("the task's set-up", () => own.call(step.call, args));
        if (findsIds) made.push(...idsMadeBy(await session.changes(), this.rules));
      }
      if (!findsIds) session.snapshot = await this.snapshotOf(own);
      return { session, made };
    } catch (error) {
      // Also if it opens after its time is up.
      opening.then(
        (own) => closeQuietly(() => own.close?.()),
        () => {},
      );
      throw error;
    }
  }
}

class SnapshotSession implements HostSession {
  constructor(
    private readonly host: BackendHost,
    private readonly own: BackendSession,
    public snapshot: JsonObject,
  ) {}

  async call(access: Access, call: Omit<ToolCall, "id">): Promise<Answer> {
    let admitted: { tool: Tool; input: unknown };
    try {
      admitted = this.host.tools.admit(access, call);
    } catch (error) {
      return { ...refusalIn(error, call.name), rows: [] };
    }
    const { tool, input } = admitted;
    if (tool.effect === "write") await this.refuseChanges(`before ${tool.name} was called`);
    const answer = await this.host.ask(`tool ${tool.name}`, async () => {
      try {
        const result = await this.own.call(tool.name, structuredClone(input) as JsonObject);
        // A copy, since the backend may go on changing what it returned.
        const kept = typeof result === "string" ? resultIn(result) : tryParseJson(JSON.stringify(result));
        return { ok: true, tool, input, result: kept } as const;
      } catch (error) {
        if (isRefusal(error)) return { ok: false, refusal: error.message } as const;
        throw error;
      }
    });
    if (tool.effect === "write") return { ...answer, rows: await this.changes() };
    await this.refuseChanges(`during ${tool.name}, whose effect is "${tool.effect}"`);
    return { ...answer, rows: [] };
  }

  close(): Promise<void> {
    return closeQuietly(() => this.own.close?.());
  }

  /** What has changed since the last snapshot. */
  async changes(): Promise<RowChange[]> {
    const before = keyed(this.snapshot);
    this.snapshot = await this.host.snapshotOf(this.own);
    return changesBetween(before, keyed(this.snapshot));
  }

  /** Such a change would be put down to the agent, in this episode or in another, so it stops the whole run. */
  private async refuseChanges(when: string): Promise<void> {
    const [first] = diffChanges([], await this.changes(), this.host.rules).patch;
    if (!first) return;
    throw new InputError({
      problem: `the backend's state changed at ${first.path} ${when}`,
      fix:
        'If its sessions share their data, set `isolated: false` on it. If a tool changes the state, declare its effect as "write". ' +
        "If the path changes by itself, list it in `uncompared`.",
    });
  }
}
