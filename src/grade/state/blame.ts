import { filterInTurn } from "../../base/awaitable.js";
import { sameJson } from "../../base/json.js";
import { oncePer } from "../../base/once.js";
import type { ReplayedCall } from "../../env/replay.js";
import type { RowDifference, StateDiff } from "../../env/rows.js";
import type { Action } from "../../env/task.js";
import { toolSpec } from "../../env/tool-spec.js";
import type { World } from "../../env/world.js";
import { perform } from "../../env/world.js";
import type { Cause } from "../evidence.js";
import type { Solved, Write } from "../solution.js";
import { describeCall, differences } from "../wording.js";

/** A write of the episode. */
export interface MadeWrite extends Write {
  message: number;
}

export function writesIn(calls: readonly ReplayedCall[]): MadeWrite[] {
  return calls.flatMap(({ call, message, before, outcome: { state: after } }) =>
    after === before ? [] : { action: { tool: call.name, arguments: call.arguments }, before, after, message },
  );
}

const rowsWritten = oncePer((world: World) =>
  oncePer(({ before, after }: Write) => world.diff(before, after, "raw").rows),
);

function fieldsOf({ expected, actual }: RowDifference): string[] {
  return Object.keys(expected ?? actual ?? {}).filter(
    (name) => !expected || !actual || !sameJson(expected[name], actual[name]),
  );
}

/** Whether a write changed a field in which one of these rows differs. */
function wroteAny(world: World, write: Write, rows: readonly RowDifference[]): boolean {
  return rowsWritten(world)(write).some((written) =>
    rows.some(
      (row) =>
        row.table === written.table &&
        row.key === written.key &&
        fieldsOf(row).some((name) => fieldsOf(written).includes(name)),
    ),
  );
}

/** Whether a call could stand in a write's place, say with its items in another order. */
async function doesTheSame(world: World, action: Action, write: Write): Promise<boolean> {
  if (action.tool !== write.action.tool) return false;
  if (sameJson(action, write.action)) return true;
  const { ok, state } = await perform(world, write.before, action);
  return ok && world.diff(write.after, state, "graded").patch.length === 0;
}

/** Where an episode's writes and a solution's part ways. A call that both have is right, whatever else wrote its rows. */
export interface Discrepancy {
  /** The episode's writes to the differing fields. */
  wrong: MadeWrite[];
  /** The solution's writes to them. */
  missing: Write[];
}

export async function discrepancy(
  world: World,
  made: readonly MadeWrite[],
  solution: Solved,
  diff: StateDiff,
): Promise<Discrepancy> {
  const unmatched = [...solution.writes];
  const unlike = await filterInTurn(made, async ({ action }) => {
    const [twin] = await filterInTurn(unmatched, (write) => doesTheSame(world, action, write));
    return !twin || !unmatched.splice(unmatched.indexOf(twin), 1);
  });
  const actualRows = diff.rows.map((row, at) => ({ ...row, key: diff.actualKeys[at] ?? row.key }));
  const isWrong = (write: Write) => wroteAny(world, write, actualRows);
  const [wrong, missing] = [unlike.filter(isWrong), unmatched.filter((write) => wroteAny(world, write, diff.rows))];
  // The right calls in another order can leave other rows.
  return wrong.length + missing.length > 0 ? { wrong, missing } : { wrong: made.filter(isWrong), missing };
}

/** The record that a write is about: its first argument that names a row which it changed. */
function recordOf(world: World, write: Write): string | undefined {
  const keys = rowsWritten(world)(write).flatMap(({ expected, key }) => (expected ? key.split(",") : []));
  const tool = world.tool(write.action.tool);
  return Object.keys((tool && toolSpec(tool).parameters.properties) ?? {}).find((name) =>
    keys.includes(String(write.action.arguments[name])),
  );
}

/** What is wrong with a write, going by the missing one that is most like it. */
export function causeOfWrite(world: World, write: MadeWrite, { missing }: Discrepancy, solution: Solved): Cause {
  const { action, message } = write;
  const [nearest] = missing
    .filter((other) => other.action.tool === action.tool)
    .map((other) => {
      const record = recordOf(world, other);
      const isElsewhere = record !== undefined && !sameJson(other.action.arguments[record], action.arguments[record]);
      return { isElsewhere, clauses: differences(action.arguments, other.action.arguments) };
    })
    .sort((a, b) => Number(a.isElsewhere) - Number(b.isElsewhere) || a.clauses.length - b.clauses.length);
  if (nearest) {
    const detail = `In ${action.tool}, ${nearest.clauses.join("; ")}.`;
    return { kind: nearest.isElsewhere ? "wrong_record" : "wrong_argument", message, detail };
  }
  const made = describeCall(action.tool, action.arguments);
  const isEarly = solution.writes.some((other) => sameJson(other.action, action));
  return {
    kind: "extra_write",
    message,
    detail: `${made} ${isEarly ? "was repeated, or came out of order" : "is no part of the solution"}.`,
  };
}
