import type { Action, GenerateOptions, Random, TaskInput } from "../../../src/define.js";
import { type accountNotes, drawHistory } from "./notes.js";
import { type Caller, type Part, type Request, type Scene, type Solution, suppose, Unsuitable } from "./part.js";
import { type Book, type Charter, Rulebook } from "./rulebook.js";

/** What a domain gives the composer. */
export interface Kit<Account> {
  charter: Charter;
  parts: readonly Part<Account>[];
  /** The names of the tools that write. */
  writes: readonly string[];
  newCaller(scene: Scene): Caller<Account>;
}

export interface Composed<Account> {
  task: TaskInput;
  /** The customer's rows before the conversation. */
  account: Account;
  notes: (typeof accountNotes.$inferInsert)[];
  /** What the solver would do with another seed's values, if it finds a solution at all. */
  solveWith(book: Rulebook): Key | undefined;
}

type Split = "train" | "test";
type Key = Required<Pick<TaskInput, "actions" | "outputs">>;

/** Dealt in turn. The higher levels come more often, since they are what tells good agents apart. */
const LEVELS = [5, 4, 3, 5, 2, 4, 5, 1, 3, 4, 5];
const WRITES = { least: 3, most: 16 };
const TRIES = 400;

function attempt<T>(work: () => T): T | Unsuitable {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unsuitable) return error;
    throw error;
  }
}

function solve<Account>(account: Account, requests: readonly Request<Account>[], book: Book) {
  const [ledger, reading] = [structuredClone(account), book.reading()];
  const solutions = requests.map((request) => request.solve(ledger, reading));
  const all = <Field extends keyof Solution>(field: Field) =>
    solutions.flatMap((solution): unknown[] => solution[field] ?? []) as NonNullable<Solution[Field]>;
  const ways = solutions.reduce<Action[][]>(
    (before, { actions, alternatives = [] }) =>
      before.flatMap((done) => [actions, ...alternatives].map((next) => [...done, ...next])),
    [[]],
  );
  return { reading, all, ways, key: { actions: all("actions"), outputs: all("outputs") } };
}

function storyOf({ say }: Scene, caller: string, stories: readonly string[]): string {
  const order = say(
    "Bring up the matters below one at a time, in this order, each once the one before it is settled.",
    "You have several things to sort out. Take them in turn as numbered, and keep each to yourself until the previous one is over.",
  );
  const limits = say(
    "You know nothing that is not written here, and you turn down anything else that you are offered. If you are refused, accept it.",
    "Leave the sums and the rules to the agent, since this is all you can tell them. Ask for nothing more, and take no for an answer.",
  );
  return [caller, order, ...stories.map((story, at) => `${at + 1}. ${story}`), limits].join("\n\n");
}

class Composer<Account> {
  readonly book: Rulebook;
  /** Another seed's values. A task that they would solve too does not need its articles read. */
  private readonly rival: Rulebook;
  /** Which split has each combination of parts, and each multiset of write tools. The other never gets it. */
  private readonly owners = new Map<string, Split>();

  constructor(
    private readonly kit: Kit<Account>,
    private readonly random: Random,
  ) {
    this.book = new Rulebook(kit.charter, random);
    this.rival = new Rulebook(kit.charter, random);
  }

  compose(number: number, level: number, split: Split): Composed<Account> {
    let last: Unsuitable | undefined;
    for (let tries = 0; tries < TRIES; tries++) {
      // A large dataset runs out of multisets at the lowest level.
      const made = attempt(() => this.draw(number, level, split, tries < TRIES / 8));
      if (!(made instanceof Unsuitable)) return made;
      last = made;
    }
    throw new Error(`No task of level ${level} could be made. The last draw supposed that ${last?.message}.`);
  }

  private partsFor(level: number, split: Split): Part<Account>[] {
    const tickets = this.kit.parts
      .filter(({ from, upTo = level }) => from <= level && level <= upTo)
      .flatMap((part) => Array.from({ length: part.weight ?? 1 }, () => part));
    for (let tries = 0; tries < TRIES; tries++) {
      const parts = [...new Set(this.random.shuffle(tickets))].slice(0, level + 1);
      if ((this.owners.get(combinationOf(parts)) ?? split) === split) return parts;
    }
    throw new Unsuitable(`a combination of parts is left for ${split}`);
  }

  private draw(number: number, level: number, split: Split, wantsNewWrites: boolean): Composed<Account> {
    const { kit, random } = this;
    const { memberships } = this.book;
    const { enrolments, notes } = drawHistory(memberships.programmes, level - 1, random, kit.charter);
    const book = this.book.for(enrolments);
    const say: Scene["say"] = (...phrasings) =>
      random.pick(phrasings.filter((_, at) => at % 2 === Number(split === "test")));
    const scene = { random, level, book, say };
    const parts = this.partsFor(level, split);
    const caller = kit.newCaller(scene);
    const { account } = caller;
    const requests = parts.map((part) => part.draw(account, scene));
    const { reading, all, ways, key } = solve(account, requests, book);
    const solveWith = (other: Rulebook) => {
      const solved = attempt(() => solve(account, requests, other.for(enrolments)));
      return solved instanceof Unsuitable
        ? undefined
        : { ...solved.key, actions: [...caller.actions, ...solved.key.actions] };
    };

    const writesIn = ({ actions }: Key) => actions.filter(({ tool }) => kit.writes.includes(tool));
    const writes = writesIn(key).map(({ tool }) => tool);
    suppose(writes.length >= WRITES.least && writes.length <= WRITES.most, "it has from 3 to 16 writes");
    const rivals = solveWith(this.rival);
    suppose(
      !rivals || JSON.stringify(writesIn(rivals)) !== JSON.stringify(writesIn(key)),
      "its writes depend on the articles",
    );
    const multiset = writes.toSorted().join();
    suppose(
      !wantsNewWrites || (this.owners.get(multiset) ?? split) === split,
      "its writes are not those of the other split",
    );
    for (const trait of [combinationOf(parts), multiset]) if (!this.owners.has(trait)) this.owners.set(trait, split);

    const [actions = [], ...alternatives] = ways.map((way) => [...caller.actions, ...way]);
    // The most demanding part names the family.
    const [family] = parts.toSorted((a, b) => b.from - a.from).map(({ name }) => name);
    const task: TaskInput = {
      id: `${family}-${number}`,
      family,
      class: `level-${level}`,
      splits: ["base", split, `level-${level}`],
      scenario: storyOf(
        scene,
        caller.story,
        requests.map(({ story }) => story),
      ),
      script: {
        lines: requests.flatMap(({ lines }) => lines),
        facts: caller.facts,
        goals: requests.flatMap(({ goals = [] }) => goals),
      },
      actions,
      alternatives,
      outputs: key.outputs,
      assertions: all("assertions"),
      requiredCalls: all("requiredCalls"),
      forbiddenCalls: all("forbiddenCalls"),
      documents: [...reading.documents].sort(),
      explanation: [...all("why"), ...memberships.explain(enrolments), ...reading.grounds].join("\n"),
      metadata: { difficulty: level, parts: parts.map(({ name }) => name) },
      ...caller.more?.(),
    };
    const rows = notes.map((note, position) => ({ customerId: caller.id, position, ...note }));
    return { task, account, notes: rows, solveWith };
  }
}

const combinationOf = (parts: readonly { name: string }[]): string =>
  parts
    .map(({ name }) => name)
    .sort()
    .join("+");

/** Tasks made of `level + 1` parts each, and the help centre that their keys rest on. Two in five are for `test`. */
export function compose<Account>(kit: Kit<Account>, { random, count, difficulty }: GenerateOptions) {
  const composer = new Composer(kit, random);
  const composed = Array.from({ length: count }, (_, at) =>
    composer.compose(at + 1, difficulty ?? LEVELS[at % LEVELS.length] ?? 1, at % 5 < 2 ? "test" : "train"),
  );
  return { documents: composer.book.documents, accountNotes: composed.flatMap(({ notes }) => notes), composed };
}
