import type { ToolCall } from "../../base/calls.js";
import type { JsonObject } from "../../base/json.js";
import type { RowChange, SeedTable } from "../rows.js";
import type { SetupStep } from "../task.js";
import type { Tool } from "../tool.js";
import type { Access, CallOutcome } from "../world.js";
import type { Alias } from "./generated-ids.js";

/** What came of a call. Even a refused one may have changed rows. */
export type Answer = { rows: RowChange[] } & Pick<CallOutcome, "response"> &
  ({ ok: true; tool: Tool; input: unknown; result: unknown } | { ok: false; refusal: string });

/** One live copy of the data. It is used by one caller at a time, and never again after it has thrown. */
export interface HostSession {
  call(access: Access, call: Omit<ToolCall, "id">): Promise<Answer>;
  /** The state after the last call, if the host brings it into this process. */
  readonly snapshot?: JsonObject;
  /** What episodes call the ids that its set-up made up. */
  readonly aliases?: readonly Alias[];
  /** For assertions that are the host's own. */
  holds?(name: string, args: JsonObject): Promise<boolean>;
  /** Never throws. */
  close(): Promise<void>;
}

/** Where a world outside the process runs. Its faults are thrown as `DomainBug`, so that they lose an episode. */
export interface Host {
  readonly isolated: boolean;
  /** Whether its sessions have a `snapshot`, which a domain's own code can then read. */
  readonly showsState: boolean;
  /** How many idle sessions are worth keeping, where that is not the usual few. */
  readonly spare?: number;
  open(setup: readonly SetupStep[]): Promise<HostSession>;
  /** For a host that does not show its state. */
  seedTables?(): readonly SeedTable[];
  /** Never throws. The host starts again if it is used again. */
  close(): Promise<void>;
}
