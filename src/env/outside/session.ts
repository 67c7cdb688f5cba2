import type { ToolCall } from "../../base/calls.js";
import type { JsonObject } from "../../base/json.js";
import type { SnapshotRules } from "../backend.js";
import type { RowChange } from "../rows.js";
import type { SetupStep } from "../task.js";
import type { Access } from "../world.js";
import { aliasesBetween } from "./diff.js";
import { type Alias, renamed, reversed } from "./generated-ids.js";
import type { Answer, Host, HostSession } from "./host.js";

export interface LoggedCall {
  access: Access;
  call: Omit<ToolCall, "id">;
  rows: RowChange[];
}

/** A task's set-up, and every call since that may have changed something, with the rows that it did change. */
export interface OutsideState {
  readonly setup: readonly SetupStep[];
  readonly calls: readonly LoggedCall[];
}

/** A host's session, which speaks of generated ids as the episode knows them, even when a replay made others. */
export class Session {
  /** From the host's ids to the episode's. */
  private readonly aliases: Alias[];

  private constructor(
    readonly hosted: HostSession,
    private readonly rules: SnapshotRules,
  ) {
    this.aliases = [...(hosted.aliases ?? [])];
  }

  static async at({ setup, calls }: OutsideState, host: Host, rules: SnapshotRules): Promise<Session> {
    const session = new Session(await host.open(setup), rules);
    try {
      for (const { access, call, rows } of calls) await session.call(access, call, rows);
      return session;
    } catch (error) {
      await session.hosted.close();
      throw error;
    }
  }

  get snapshot(): JsonObject | undefined {
    return renamed(this.hosted.snapshot, this.aliases, true);
  }

  /** `earlier` is what this call changed when it first ran. */
  async call(access: Access, call: Omit<ToolCall, "id">, earlier?: readonly RowChange[]): Promise<Answer> {
    const answer = await this.hosted.call(access, {
      ...call,
      arguments: renamed(call.arguments, reversed(this.aliases)),
    });
    if (earlier) this.aliases.push(...aliasesBetween(earlier, this.asKnown(answer.rows), this.rules));
    if (this.aliases.length === 0) return answer;
    const said = answer.ok
      ? { input: renamed(answer.input, this.aliases), result: renamed(answer.result, this.aliases) }
      : { refusal: renamed(answer.refusal, this.aliases) };
    return { ...answer, ...said, rows: this.asKnown(answer.rows) };
  }

  private asKnown(rows: readonly RowChange[]): RowChange[] {
    return rows.map(({ table, key, before, after }) => {
      const known = (row: RowChange["before"]) => renamed({ [table]: { [key]: row } }, this.aliases, true)[table] ?? {};
      const [knownKey = key] = Object.keys(known(null));
      return { table, key: knownKey, before: known(before)[knownKey] ?? null, after: known(after)[knownKey] ?? null };
    });
  }
}
