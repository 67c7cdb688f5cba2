import type { ToolCall } from "../../base/calls.js";
import { InputError } from "../../base/errors.js";
import { sameJson, tryParseJson } from "../../base/json.js";
import { resultIn } from "../../env/calling.js";
import { seedTablesOf } from "../../env/outside/flat-rows.js";
import type { Answer, Host, HostSession } from "../../env/outside/host.js";
import type { RowChange, SeedTable } from "../../env/rows.js";
import type { SetupStep } from "../../env/task.js";
import type { Tool } from "../../env/tool.js";
import type { Access } from "../../env/world.js";
import type { Fork } from "./fork.js";
import type { Interpreter } from "./interpreter.js";

/** A reranked search waits for a model. */
const CALL_SECONDS = 600;

/** Some domains refuse in the text of a result, which then has no error flag. */
const REFUSAL = /^(Error\b:? ?|(?=Failed\b))/;

/** A step of a solution, which τ²-bench runs in a way of its own. */
export type PythonCall = Omit<ToolCall, "id"> & { ofSolution?: true };

/** The whole task travels as its one set-up step, since its environment can depend on any part of it. */
export const setupFor = (text: string): SetupStep[] => [{ call: "tau2_task", arguments: { text } }];

export function taskIn([step, ...more]: readonly SetupStep[]): string | null {
  if (!step) return null;
  const text = "call" in step && more.length === 0 && step.call === "tau2_task" && step.arguments.text;
  if (text) return String(text);
  throw new InputError({
    problem: "a task has a `setup`, which τ²-bench's own environments cannot run",
    fix: "Write the task in τ²-bench's form, with an initial_state.",
  });
}

/** An audit changes the arguments of a solution's step, and leaves the text that they came from behind. */
const textOf = ({ arguments: args, written }: PythonCall): string =>
  written && sameJson(tryParseJson(written), args) ? written : JSON.stringify(args);

/** τ²-bench's own environments. A session has a Python process to itself, which then serves the next. */
export class PythonHost implements Host {
  readonly isolated = true;
  readonly showsState = false;
  readonly spare = 0;
  private seed: SeedTable[] | undefined;

  /** `tools` holds those that are not offered too. `tables` is the JSON of the rows before any task. */
  constructor(
    private readonly interpreter: Interpreter,
    readonly tools: ReadonlyMap<string, Tool>,
    private readonly tables: string,
  ) {}

  async open(setup: readonly SetupStep[]): Promise<HostSession> {
    const task = taskIn(setup);
    const fork = await this.interpreter.take();
    const close = async () => this.interpreter.giveBack(fork);
    await fork.ask("begin", { task }, CALL_SECONDS).catch(async (error: unknown) => {
      await close();
      throw error;
    });
    return {
      call: (access, call) => this.call(fork, access, call),
      holds: (name, args) => fork.ask("holds", { name, arguments: args }, CALL_SECONDS),
      close,
    };
  }

  seedTables(): readonly SeedTable[] {
    this.seed ??= seedTablesOf(JSON.parse(this.tables));
    return this.seed;
  }

  close(): Promise<void> {
    return this.interpreter.close();
  }

  private async call(fork: Fork, access: Access, call: PythonCall): Promise<Answer> {
    const { name, arguments: input, malformed, ofSolution } = call;
    if (malformed !== undefined) {
      return { ok: false, refusal: `The arguments for ${name} must be one JSON object.`, rows: [] };
    }
    const { rows, ...response } = await fork.ask<{ content: string; error: boolean; rows: RowChange[] }>(
      "call",
      { access: ofSolution ? "solution" : access, name, arguments: textOf(call) },
      CALL_SECONDS,
    );
    const { content, error } = response;
    const tool = this.tools.get(name);
    if (!tool || error || REFUSAL.test(content)) {
      return { ok: false, refusal: content.replace(REFUSAL, ""), response, rows };
    }
    return { ok: true, tool, input, result: resultIn(content), response, rows };
  }
}
