import { canonicalJson, isJsonObject, type JsonObject } from "../base/json.js";
import type { Action } from "../env/task.js";
import type { Tool } from "../env/tool.js";
import type { State, World } from "../env/world.js";
import { DomainBug, outcomeText, perform } from "../env/world.js";
import { shapeAt } from "./arguments.js";
import type { Knowledge } from "./knowledge.js";

/** For each tool. Arguments that must be combined are mostly guesses, so fewer of their answers are kept. */
const MOST_TRIES = 150;
const MOST_ANSWERS = { lookUp: 30, search: 6 };

/** Arguments for a read: first those that one record holds together, then every combination of what is known. */
function* argumentsFor(tool: Tool, knowledge: Knowledge): Generator<JsonObject> {
  const names = shapeAt(tool).required ?? [];
  for (const record of names.length > 1 ? knowledge.records : []) {
    const fits = names.every((name) => record[name] !== undefined && typeof record[name] !== "object");
    if (fits) yield Object.fromEntries(names.map((name) => [name, record[name] ?? null]));
  }
  const choices = names.map((name) => knowledge.candidatesFor(tool, name, shapeAt(tool, [name])));
  function* combine(chosen: JsonObject, at: number): Generator<JsonObject> {
    const name = names[at];
    if (name === undefined) yield chosen;
    else for (const value of choices[at] ?? []) yield* combine({ ...chosen, [name]: value }, at + 1);
  }
  if (choices.every(({ length }) => length > 0)) yield* combine({}, 0);
}

/** The text of a read that finds something. A guess that crashes the tool finds nothing. */
async function answerTo(world: World, state: State, action: Action): Promise<string | undefined> {
  try {
    const outcome = await perform(world, state, action);
    if (!outcome.ok) return undefined;
    const { result } = outcome;
    const isEmpty = !result || ((Array.isArray(result) || isJsonObject(result)) && Object.keys(result).length === 0);
    return isEmpty ? undefined : outcomeText(outcome);
  } catch (error) {
    if (error instanceof DomainBug) return undefined;
    throw error;
  }
}

/** Feeds what is known into both parties' read tools, and their results back in, until nothing new turns up. */
export async function crawl(
  world: World,
  state: State,
  knowledge: Knowledge,
  tools = world.domain.tools,
): Promise<Action[]> {
  const readers = tools
    .filter(({ effect }) => effect === "read")
    .map((tool) => ({ tool, arity: shapeAt(tool).required?.length ?? 0, tried: new Set<string>(), answers: 0 }));
  const answered: Action[] = [];

  async function readWith(reader: (typeof readers)[number]): Promise<void> {
    const { tool, arity, tried } = reader;
    const isSpent = () => tried.size >= MOST_TRIES || reader.answers >= MOST_ANSWERS[arity > 1 ? "search" : "lookUp"];
    if (isSpent()) return;
    for (const args of argumentsFor(tool, knowledge)) {
      const key = canonicalJson(args);
      if (tried.has(key)) continue;
      tried.add(key);
      const action = { tool: tool.name, arguments: args };
      const result = await answerTo(world, state, action);
      if (result !== undefined) {
        reader.answers++;
        answered.push(action);
        knowledge.read(result);
      }
      if (isSpent()) return;
    }
  }

  // The customer's own records come first: whole lists and searches would use up the bounds on other people's.
  const byId = readers.filter(({ arity, tool }) => arity === 1 || (arity > 1 && tool.verifies));
  for (const group of [byId, readers]) {
    for (let before = -1; before < answered.length; ) {
      before = answered.length;
      for (const reader of group) await readWith(reader);
    }
  }
  return answered;
}
