import { filterInTurn } from "../../base/awaitable.js";
import { innerCall } from "../../base/inner-call.js";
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
import { argumentDifferences, describeCall } from "../wording.js";

/** A write of the episode. */
export interface MadeWrite extends Write {
  message: number;
}

export function writesIn(calls: readonly ReplayedCall[]): MadeWrite[] {
  return calls.flatMap(({ call: { name, arguments: args, written }, message, before, outcome: { state: after } }) =>
    after === before
      ? []
      : { action: { tool: name, arguments: args, ...(written && { written }) }, before, after, message },
  );
}

/** The tool that a step calls, with the one behind it if it is a wrapper. */
const toolOf = (action: Action): string => innerCall(action.tool, action.arguments).name;

const rowsWritten = oncePer((world: World) =>
  oncePer(({ before, after }: Write) => world.diff(before, after, "raw").rows),
);

function fieldsOf({ expected, actual }: RowDifference): string[] {
  return Object.keys(expected ?? actual ?? {}).filter(
    (name) => !expected || !actual || !sameJson(expected[name], actual[name]),
  );
}

const placeOf = ({ table, key }: RowDifference): string => JSON.stringify([table, key]);

/** Tells whether a write changed a field in which one of these rows differs. */
function writesTo(world: World, rows: readonly RowDifference[]): (write: Write) => boolean {
  const differing = new Set(rows.flatMap((row) => fieldsOf(row).map((name) => placeOf(row) + name)));
  return (write) =>
    rowsWritten(world)(write).some((row) => fieldsOf(row).some((name) => differing.has(placeOf(row) + name)));
}

/** Whether a call could stand in a write's place, say with its items in another order. */
async function doesTheSame(world: World, action: Action, write: Write): Promise<boolean> {
  if (toolOf(action) !== toolOf(write.action)) return false;
  // A write that changes no row, such as an unlock, is never what a state lacks.
  if (rowsWritten(world)(write).length === 0) return false;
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
    // Trying a call in another's place can mean building a session, so the very same call is looked for first.
    const twin =
      unmatched.find((write) => write.action.tool === action.tool && sameJson(action, write.action)) ??
      (await filterInTurn(unmatched, (write) => doesTheSame(world, action, write)))[0];
    return !twin || !unmatched.splice(unmatched.indexOf(twin), 1);
  });
  const actualRows = diff.rows.map((row, at) => ({ ...row, key: diff.actualKeys[at] ?? row.key }));
  const isWrong = writesTo(world, actualRows);
  const [wrong, missing] = [unlike.filter(isWrong), unmatched.filter(writesTo(world, diff.rows))];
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
    .filter((other) => toolOf(other.action) === toolOf(action))
    .map((other) => {
      const record = recordOf(world, other);
      const isElsewhere = record !== undefined && !sameJson(other.action.arguments[record], action.arguments[record]);
      const clauses = argumentDifferences(action.tool, action.arguments, other.action.arguments);
      const [made, wanted] = [action, other.action].map((one) => one.written ?? JSON.stringify(one.arguments));
      const spelling = `the arguments are written ${made}, and should be written ${wanted}`;
      return {
        isElsewhere,
        call: { tool: action.tool, expected: other.action.arguments, actual: action.arguments },
        clauses: clauses.length === 0 && (action.written || other.action.written) ? [spelling] : clauses,
      };
    })
    .sort((a, b) => Number(a.isElsewhere) - Number(b.isElsewhere) || a.clauses.length - b.clauses.length);
  if (nearest) {
    const detail = `In ${toolOf(action)}, ${nearest.clauses.join("; ")}.`;
    return { kind: nearest.isElsewhere ? "wrong_record" : "wrong_argument", message, detail, call: nearest.call };
  }
  const made = describeCall(action.tool, action.arguments);
  const isEarly = solution.writes.some((other) => sameJson(other.action, action));
  return {
    kind: "extra_write",
    message,
    detail: `${made} ${isEarly ? "was repeated, or came out of order" : "is no part of the solution"}.`,
  };
}
