import type { Action, Random, ScriptInput, TaskInput } from "../../../src/define.js";
import type { Book, Reading } from "./rulebook.js";

/** The draw cannot make a fair task, so the composer makes another. */
export class Unsuitable extends Error {}

export function suppose(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Unsuitable(what);
}

/** The candidate with the least cost. A tie would give two right answers, so it makes the draw unsuitable. */
export function theLeast<T>(candidates: readonly T[], cost: (candidate: T) => number): T {
  const [best, next] = candidates
    .map((candidate) => ({ candidate, cost: cost(candidate) }))
    .sort((a, b) => a.cost - b.cost);
  suppose(best && (!next || next.cost - best.cost > 1e-6), "one candidate is best");
  return best.candidate;
}

/** The one candidate that fits a description. */
export function theOnly<T>(candidates: readonly T[], fits: (candidate: T) => unknown): T {
  return theLeast(candidates.filter(fits), () => 0);
}

export interface Scene {
  random: Random;
  /** From 1 to 5. */
  level: number;
  /** The rules, with the adjustments of the programmes that this customer has joined. */
  book: Book;
  /** One of several ways to say a thing. The first, third and so on are for `train`, and the others for `test`. */
  say(...phrasings: [string, string, ...string[]]): string;
}

export interface Solution extends Pick<TaskInput, "outputs" | "forbiddenCalls" | "requiredCalls" | "assertions"> {
  actions: Action[];
  /** Other calls that are as right, and that leave later requests unaffected. */
  alternatives?: Action[][];
  /** Sentences that name the rows and do the sums. The articles are added from the reading. */
  why: string[];
}

/** One thing that the customer wants. Its words hold only what they know. */
export interface Request<Account> extends Pick<ScriptInput, "lines" | "goals"> {
  /** For a model that plays the customer, in the second person. */
  story: string;
  /** Works the request out on the account as earlier requests left it, and changes the account to match. */
  solve(account: Account, reading: Reading): Solution;
}

/** A kind of request. */
export interface Part<Account> {
  name: string;
  /** The lowest level that has it. */
  from: number;
  /** The highest level that has it, for a part that would make the levels above too easy. */
  upTo?: number;
  /** How many tickets it has in the draw of parts. The default is 1. */
  weight?: number;
  /** Adds the rows that the request needs to the account, or picks among those that are there. */
  draw(account: Account, scene: Scene): Request<Account>;
}

/** A new customer. `Account` is their rows, as plain data that can be copied. */
export interface Caller<Account> {
  id: string;
  account: Account;
  story: string;
  facts: ScriptInput["facts"];
  /** The calls that verify them. */
  actions: Action[];
  /** Further fields of the task, worked out once every part has been drawn. */
  more?(): Partial<TaskInput>;
}
