import type { ToolCall } from "../base/calls.js";
import { isJsonObject, type JsonObject } from "../base/json.js";
import { recordedOutcome } from "../env/calling.js";
import type { Domain } from "../env/domain.js";
import type { Message } from "../env/message.js";
import { flatRows } from "../env/outside/flat-rows.js";
import { callsIn, type ReplayedCall } from "../env/replay.js";
import type { Context, Tool } from "../env/tool.js";
import type { CallOutcome, State, World } from "../env/world.js";
import { plain } from "../language/sentences.js";
import { valuesIn, whereSaid } from "../language/values.js";
import { NO_RESULT } from "./chat-log.js";

/** All that a log tells of the world at one call: the record that the call wrote, and the customers in its results. */
interface RecordedState {
  record?: JsonObject;
  customers: readonly string[];
}

/** The domain's seed is not the database that a log was made on, so nothing may be looked up in it. */
class RecordedContext implements Context {
  constructor(
    readonly now: string,
    readonly customers: readonly string[] = [],
  ) {}

  get db(): never {
    return this.nextId();
  }

  get state(): never {
    return this.nextId();
  }

  nextId(): never {
    throw new Error("a log has no database");
  }
}

/** A domain's function throws if it needs the database, or if a result has another shape than its tool gives. */
function attempt<T>(work: () => T, otherwise?: () => T): T | undefined {
  try {
    return work();
  } catch {
    return otherwise?.();
  }
}

/** One that passes a result on as it is gives no id for a result of another shape. */
function idFrom(work: () => string | undefined): string | undefined {
  const id = attempt(work);
  return typeof id === "object" ? undefined : id;
}

function tolerant(tool: Tool): Tool {
  return {
    ...tool,
    verifies: tool.verifies && ((...given) => idFrom(() => tool.verifies?.(...given))),
    concerns: tool.concerns && ((...given) => idFrom(() => tool.concerns?.(...given))),
  };
}

function tolerantConduct({ conduct }: Domain): Domain["conduct"] {
  const named = (said: string, context: Context) =>
    (context as RecordedContext).customers.findLast((customer) => whereSaid(customer, plain(said)) >= 0);
  return {
    identifies:
      conduct?.identifies &&
      ((said, context) =>
        attempt(
          () => conduct.identifies?.(said, context),
          () => named(said, context),
        )),
    rules: conduct?.rules?.map((rule) => ({ ...rule, check: (episode) => attempt(() => rule.check(episode)) ?? [] })),
  };
}

/** A domain's world as conduct rules may see it in a log: its tools, and what their recorded results show. */
export function recordedWorld(world: World): World {
  const tools = new Map(world.domain.tools.map((tool) => [tool.name, tolerant(tool)]));
  const domain = { ...world.domain, tools: [...tools.values()], conduct: tolerantConduct(world.domain) };
  const own: Partial<World> = {
    domain,
    tool: (name) => tools.get(name),
    seedTables: () => world.seedTables(),
    inspect: (state, _, read) => read(new RecordedContext(domain.now ?? "", (state as RecordedState).customers)),
    show: (...states) => states.map((state) => flatRows({ record: { "": (state as RecordedState).record ?? [] } })),
  };
  return Object.assign(Object.create(world), own);
}

/** The latest version of each record that a log's results have shown. A record goes by its first field. */
class SeenRecords {
  private readonly byKey = new Map<string, JsonObject>();

  note(result: unknown): void {
    const key = keyOf(result);
    if (key !== undefined && isJsonObject(result)) this.byKey.set(key, result);
  }

  /** The record that a write was made on, before and after it. */
  changeBy({ name, arguments: given }: ToolCall, result: unknown): (JsonObject | undefined)[] {
    const [key, named] = [keyOf(result), valuesIn(given)];
    const earlier = key === undefined ? undefined : this.byKey.get(key);
    const isNew = key !== undefined && !named.includes(key);
    if (isJsonObject(result) && (earlier || isNew)) return [earlier, result];
    // With no two versions to compare, all that is known to have been written is what the call was given.
    const target = named.map((value) => this.byKey.get(value)).findLast(Boolean);
    return [target, { ...target, ...given, [name]: true }];
  }
}

function keyOf(result: unknown): string | undefined {
  const [first] = isJsonObject(result) ? Object.values(result) : [];
  return typeof first === "string" || typeof first === "number" ? String(first) : undefined;
}

/** A log's calls, with the outcomes that their recorded results show. */
export function recordedCalls(world: World, messages: readonly Message[]): ReplayedCall[] {
  const customers: string[] = [];
  const unchanged: State = { customers } satisfies RecordedState;
  const seen = new SeenRecords();
  return callsIn(messages).map((made) => {
    const { call, response } = made;
    const tool = world.tool(call.name);
    const outcome: CallOutcome =
      tool && response.content !== NO_RESULT
        ? recordedOutcome(unchanged, tool, call, response)
        : { ok: false, state: unchanged, refusal: response.content };
    if (!outcome.ok) return { ...made, before: unchanged, outcome };
    const { input, result } = outcome;
    const owner = world.inspect(unchanged, "concerns", (context) => outcome.tool.concerns?.(input, result, context));
    if (typeof owner === "string") customers.push(owner);
    const versions = outcome.tool.effect === "write" ? seen.changeBy(call, result) : [];
    const [before = unchanged, state = unchanged] = versions.map((record): RecordedState => ({ customers, record }));
    seen.note(result);
    return { ...made, before, outcome: { ...outcome, state } };
  });
}
