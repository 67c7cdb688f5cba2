import type { Awaitable } from "../base/awaitable.js";
import type { ToolCall } from "../base/calls.js";
import { messageOf } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import type { Domain } from "./domain.js";
import type { Party, ToolMessage } from "./message.js";
import type { Rows, Scope, SeedTable, StateDiff } from "./rows.js";
import type { Action, SetupStep } from "./task.js";
import type { Context, Tool } from "./tool.js";

/** Everything that an episode has done to its world. It is JSON that only that world reads: keeping it is forking it. */
export type State = object;

/** The tools a caller may use: one party's, or everyone's. */
export type Access = Party | "all";

export type CallOutcome<S extends State = State> = {
  state: S;
  /** What the call's result keeps of its effect, if it changed anything. */
  trace?: Pick<ToolMessage, "wrote" | "rows">;
  /** The result, where the world words and flags it itself. A refusal may then have no error flag. */
  response?: Pick<ToolMessage, "content" | "error">;
} & ({ ok: true; tool: Tool; input: unknown; result: unknown } | { ok: false; refusal: string });

/** What a world outside the process has running. */
export interface Sessions {
  /** How many episodes can be played at once. */
  readonly most: number;
  /** Keeps the session of whichever state `current` gives, until the returned function is called. */
  hold(current: () => State): () => void;
  /** Ends every session and process. They start again if the world is used again. */
  close(): Promise<void>;
}

/** What the parties act on. It holds no episode: its methods take a state and may return one. */
export interface World {
  readonly domain: Domain;
  /** The state before any set-up. */
  readonly seed: State;
  readonly sessions?: Sessions;
  /** The state after a task's set-up steps. */
  start(steps: readonly SetupStep[]): Awaitable<State>;
  /** A call that cannot have changed anything returns the very state that it was given. A bug throws `DomainBug`. */
  call(state: State, access: Access, call: Omit<ToolCall, "id">): Awaitable<CallOutcome>;
  /** For a world that runs a solution's step otherwise than a party's call. */
  perform?(state: State, action: Action): Awaitable<CallOutcome>;
  /** The outcome of a call that a transcript holds. The world decides whether that means running it again. */
  replay(state: State, access: Access, call: ToolCall, recorded: ToolMessage): Awaitable<CallOutcome>;
  /** Whether an assertion holds. One that refuses, say for a record that is gone, does not. */
  holds(state: State, name: string, args: JsonObject): Awaitable<boolean>;
  /** The tools on offer, as the same list while they stay the same. Views never wait, so the state must tell. */
  toolsFor(access: Access, state: State): readonly Tool[];
  /** Any tool that some state offers. */
  tool(name: string): Tool | undefined;
  /** Lets domain code read a state. Whatever it writes is dropped. */
  inspect<T>(state: State, what: string, read: (context: Context) => T): T;
  seedTables(): readonly SeedTable[];
  /** The rows in which these states may differ, as each of them has them. */
  show(...states: State[]): Rows[];
  /** How two states of one task differ. It costs what changed, not what exists. */
  diff(expected: State, actual: State, scope: Scope): StateDiff;
  /** Whether they hold the same rows. `audit` puts `diff` to the test, so this should not rest on it. */
  same(a: State, b: State, scope: Exclude<Scope, "raw">): boolean;
}

/** A fault in a domain's own code. It is never scored against the agent. */
export class DomainBug extends Error {
  override name = "DomainBug";

  constructor(where: string, cause: unknown) {
    super(`bug in ${where}: ${messageOf(cause)}`, { cause });
  }
}

/** Leaves nothing of a world running if the work fails. An abort closes it at once, which ends a call that hangs. */
export async function closingOnError<T>({ sessions }: World, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const close = () => void sessions?.close();
  signal?.addEventListener("abort", close);
  try {
    return await work();
  } catch (error) {
    await sessions?.close();
    throw error;
  } finally {
    signal?.removeEventListener("abort", close);
  }
}

export const ownerOf = (tool: Tool): Party => tool.owner ?? "agent";

/** Whether the caller's result has the error flag. */
export const isFlagged = ({ ok, response }: CallOutcome): boolean => response?.error ?? !ok;

/** What the caller reads. */
export function outcomeText(outcome: CallOutcome): string {
  if (outcome.response) return outcome.response.content;
  if (!outcome.ok) return `Error: ${outcome.refusal}`;
  try {
    return typeof outcome.result === "string" ? outcome.result : (JSON.stringify(outcome.result) ?? "Done.");
  } catch (error) {
    throw new DomainBug(`the result of ${outcome.tool.name}`, error);
  }
}

/** Runs one step of a solution as whichever party owns the tool. */
export function perform<W extends World>(world: W, state: State, action: Action): ReturnType<W["call"]> {
  const call = { name: action.tool, arguments: action.arguments };
  return (world.perform?.(state, action) ?? world.call(state, "all", call)) as ReturnType<W["call"]>;
}

/** The state after a solution's writes. A step that fails is skipped, as in τ²-bench; `audit` reports it. */
export async function stateAfter(world: World, start: State, actions: readonly Action[]): Promise<State> {
  let state = start;
  for (const action of actions) {
    if (world.tool(action.tool)?.effect === "write") ({ state } = await perform(world, state, action));
  }
  return state;
}
