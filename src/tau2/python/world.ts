import type { Awaitable } from "../../base/awaitable.js";
import type { ToolCall } from "../../base/calls.js";
import { oncePer } from "../../base/once.js";
import type { Domain } from "../../env/domain.js";
import type { ToolMessage } from "../../env/message.js";
import { diffChanges } from "../../env/outside/diff.js";
import type { OutsideState } from "../../env/outside/session.js";
import { netChanges } from "../../env/outside/snapshot.js";
import { OutsideWorld, sinceParting } from "../../env/outside/world.js";
import type { Scope, StateDiff } from "../../env/rows.js";
import type { Action, SetupStep } from "../../env/task.js";
import type { Tool } from "../../env/tool.js";
import { inputFrom } from "../../env/tool-spec.js";
import type { Access, CallOutcome } from "../../env/world.js";
import { type PythonCall, type PythonHost, taskIn } from "./host.js";

export function pythonTool(fields: Pick<Tool, "name" | "effect"> & Partial<Tool>): Tool {
  const run = () => {
    throw new Error("only τ²-bench can run it");
  };
  return { description: "", input: inputFrom({}), run, ...fields };
}

const speltChangesOf = oncePer(({ calls }: OutsideState) =>
  netChanges(calls.flatMap(({ rows }) => rows.map((row) => ({ ...row, ...row.spelt })))),
);

/** Replays and compares as τ²-bench's evaluator does. */
export class PythonWorld extends OutsideWorld {
  constructor(
    domain: Domain,
    private readonly python: PythonHost,
  ) {
    super(domain, python);
  }

  override tool(name: string): Tool | undefined {
    return this.python.tools.get(name);
  }

  override async start(setup: readonly SetupStep[]): Promise<OutsideState> {
    taskIn(setup);
    return super.start(setup);
  }

  perform(state: OutsideState, { tool: name, arguments: args, written }: Action): Promise<CallOutcome> {
    const call: PythonCall = { name, arguments: args, written, ofSolution: true };
    return this.call(state, "all", call);
  }

  /** A tool that is unknown here may be a search of the variant that the episode was played with. */
  override replay(state: OutsideState, access: Access, call: ToolCall, recorded: ToolMessage): Awaitable<CallOutcome> {
    if (this.tool(call.name)) return super.replay(state, access, call, recorded);
    if (recorded.error) return { ok: false, state, refusal: recorded.content };
    const tool = pythonTool({ name: call.name, effect: "none" });
    return { ok: true, state, tool, input: call.arguments, result: recorded.content };
  }

  /** Rows that are equal as numbers can still differ to τ²-bench, as 2.0 does from 2. */
  override diff(expected: OutsideState, actual: OutsideState, scope: Scope): StateDiff {
    const diff = super.diff(expected, actual, scope);
    if (diff.patch.length > 0) return diff;
    const [left = [], right = []] = sinceParting([expected, actual]).map(speltChangesOf);
    return diffChanges(left, right, {});
  }
}
