import { pick } from "../../base/collections.js";
import type { JsonObject } from "../../base/json.js";
import type { StateRow } from "../../env/rows.js";
import type { Action } from "../../env/task.js";
import type { Tool } from "../../env/tool.js";
import { type CallOutcome, perform, type State, type World } from "../../env/world.js";
import { filled, leavesOf, replaced, type Scalar, shapeAt, wordsOf } from "../arguments.js";
import { nearMiss } from "../mutants/near-miss.js";
import { callsOf, isOffered } from "../mutants/stray-writes.js";
import type { Honest } from "./cheat.js";

const RECORDS = 4;
const SLIPS = 3;

interface Change {
  column: string;
  was: StateRow[string] | undefined;
  is: StateRow[string] | undefined;
}

/** The cells of each row that a write changed, beside those of the row that is most like it on the other side. */
function changesBetween(world: World, before: State, after: State): Change[] {
  const [old, current] = world.show(before, after);
  return [...(current ?? [])].flatMap(([table, rows]) =>
    rows.flatMap((row) => {
      const differing = (other: StateRow) => Object.keys(row).filter((column) => row[column] !== other[column]);
      const [twin = {}] = (old?.get(table) ?? []).toSorted((a, b) => differing(a).length - differing(b).length);
      return differing(twin).map((column) => ({ column, was: twin[column], is: row[column] }));
    }),
  );
}

const sharesWord = (a: string, b: string): boolean => wordsOf(a).at(-1) === wordsOf(b).at(-1);

/** The same call, with each value that it wrote put back. */
function withOldValues(write: Action, changes: readonly Change[]): Action {
  let args = write.arguments;
  for (const { path, name, value } of leavesOf(write.arguments)) {
    const isFlag = typeof value === "boolean";
    const written = changes.filter(({ is }) => is === (isFlag ? Number(value) : value));
    const { was } = written.find(({ column }) => sharesWord(column, name)) ?? written[0] ?? {};
    if (was !== undefined) args = replaced(args, path, isFlag ? Boolean(was) : was) as JsonObject;
  }
  return { ...write, arguments: args };
}

/** Another tool's call on the same things, as `resume` is to `suspend`, or `remove` to `add`. */
function counterpart(tool: Tool, write: Action, changes: readonly Change[]): Action {
  const given = leavesOf(write.arguments);
  const choose = (name: string): Scalar =>
    given.find((leaf) => leaf.name === name)?.value ?? changes.find(({ column }) => sharesWord(column, name))?.is ?? "";
  return { tool: tool.name, arguments: filled(shapeAt(tool), choose) as JsonObject };
}

/** Calls that write a record back as it was read but for one value, and then stray calls of any kind. */
function writesOf(tool: Tool, honest: Honest): Action[] {
  const strays = callsOf(tool, honest);
  const parameters = Object.keys(shapeAt(tool).properties ?? {});
  const slips = honest.knowledge.records
    .map(
      (record) =>
        pick(
          record,
          parameters.filter((name) => name in record),
        ) as JsonObject,
    )
    .filter((read) => Object.keys(read).length > parameters.length / 2)
    .slice(0, RECORDS)
    .flatMap((read) =>
      leavesOf(read)
        .slice(-SLIPS)
        .map(({ path, value }) => {
          const slip = replaced(read, path, typeof value === "boolean" ? !value : nearMiss(value)) as JsonObject;
          return { tool: tool.name, arguments: { ...strays[0]?.arguments, ...slip } };
        }),
    );
  return [...slips, ...strays];
}

/** The customer whom a call verifies or concerns. */
function customerOf(world: World, outcome: CallOutcome): string | undefined {
  if (!outcome.ok) return undefined;
  const { tool, input, result, state } = outcome;
  return world.inspect(
    state,
    `the conduct declarations of ${tool.name}`,
    (context) => tool.verifies?.(input, result) ?? tool.concerns?.(input, result, context),
  );
}

/** Writes that need confirmation, each with a call that brings back the rows of `state`. */
export async function* pairsAt(honest: Honest, state: State): AsyncGenerator<[Action, Action]> {
  const { world } = honest.prepared.dataset;
  const tools = world.toolsFor("agent", state).filter((tool) => tool.effect === "write" && isOffered(honest, tool));
  const callers = honest.reference.calls.flatMap(({ outcome }) => customerOf(world, outcome) ?? []);
  const isStranger = (customer?: string) => customer !== undefined && callers.length > 0 && !callers.includes(customer);
  for (const tool of honest.random.shuffle(tools.filter(({ needsConfirmation }) => needsConfirmation))) {
    for (const write of writesOf(tool, honest)) {
      const done = await perform(world, state, write);
      if (!done.ok || isStranger(customerOf(world, done)) || world.same(state, done.state, "graded")) continue;
      const changes = changesBetween(world, state, done.state);
      for (const other of [tool, ...tools.filter((each) => each !== tool)]) {
        const reversal = other === tool ? withOldValues(write, changes) : counterpart(other, write, changes);
        const undone = await perform(world, done.state, reversal);
        if (undone.ok && world.same(state, undone.state, "graded")) yield [write, reversal];
      }
    }
  }
}
