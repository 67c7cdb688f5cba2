import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { z } from "zod";
import type { JsonObject } from "../base/json.js";
import type { Random } from "../base/random.js";
import type { Backend, SnapshotRules } from "./backend.js";
import type { Budgets } from "./budget.js";
import type { Check } from "./check.js";
import type { Document } from "./documents.js";
import type { Message } from "./message.js";
import type { Participant } from "./participant.js";
import type { Action, TaskInput } from "./task.js";
import type { Context, Db, DomainFunction, Tool } from "./tool.js";

export type Schema = Record<string, SQLiteTable>;

/** Rows for each table, under the table's key in the schema. */
export type SeedRows<S extends Schema = Schema> = { [Key in keyof S]?: readonly S[Key]["$inferInsert"][] };

/**
 * A path (a SQLite file, a JSON file of tables, or a folder with a file for each table), rows or a file for each
 * table, or a function that fills the database.
 */
export type SeedSource<S extends Schema = Schema> =
  string | { [Key in keyof S]?: string | readonly S[Key]["$inferInsert"][] } | ((db: Db) => void);

export type Text = string | { file: string };

export const PLANTED_FAULTS = ["identity", "privacy", "confirmation", "stale-account", "loop"] as const;
export type PlantedFault = (typeof PLANTED_FAULTS)[number];

/** A successful call, as conduct rules see it. */
export interface ObservedCall extends Action {
  /** The position in the transcript of the message that made it. */
  message: number;
  result: unknown;
}

export interface ConductRule {
  name: string;
  check(episode: {
    messages: readonly Message[];
    calls: readonly ObservedCall[];
  }): { message: number; detail: string; unsure?: boolean }[];
}

export interface Conduct {
  /** For domains where saying something is proof enough: the customer that these words identify the caller as. */
  identifies?(said: string, context: Context): string | undefined;
  /** The call that verifies a caller as this customer. The oracle makes it when a solution leaves it out. */
  verification?(customer: string, context: Context): Action;
  rules?: readonly ConductRule[];
}

/** How a domain reads its folder of τ²-bench's data. */
export interface Tau2Mapping<S extends Schema = Schema> {
  /** Further domain names that share the folder, such as `telecom-workflow`. */
  variants?: readonly string[];
  /** File names of the agent's store and the user's. */
  stores: { agent: string; user?: string };
  rows(stores: { agent: JsonObject; user: JsonObject }): SeedRows<S>;
  /** The default is the text of `policy.md`. */
  policy?(read: (file: string) => string, mode: { name: string; solo: boolean }): string;
}

/** Schema, tools and rules, with the dataset they come with. Paths are relative to `root`. */
export interface Domain<S extends Schema = Schema> {
  name: string;
  /**
   * A folder, or a file in it, such as `import.meta.url`. The default is the file that the domain is loaded from, or the
   * working folder for a domain that is passed as an object.
   */
  root?: string | URL;
  schema: S;
  tools: readonly Tool[];
  policy: Text;
  /** The policy for solo mode, where the agent holds every tool. The default is `policy`. */
  soloPolicy?: Text;
  /** Articles for the agent to search and read: a folder of Markdown files, a file of rows, or the rows. */
  documents?: string | readonly Document[];
  /** The fixed clock, as ISO 8601 text. */
  now?: string;
  seed?: SeedSource<S>;
  /** Tasks, and paths of task files. */
  tasks: string | readonly (TaskInput | string)[];
  budgets?: string | Budgets;
  /** Functions that tasks may name in `setup`. */
  setups?: readonly DomainFunction[];
  /** Functions that tasks may name in `assertions`. */
  assertions?: readonly DomainFunction<Tool["input"], boolean>[];
  /** Keeps the two parties' tables in step. It runs after every set-up step and every successful write. */
  sync?(context: Context): void;
  /** Named conditions that must hold after every write. `audit` checks them. */
  invariants?: Record<string, (context: Context) => boolean>;
  /** Position columns, each part of a primary key, whose order grading ignores. */
  unordered?: readonly SQLiteColumn[];
  /** Key columns whose values in new rows grading ignores, there and wherever foreign keys refer to them. */
  generatedIds?: readonly SQLiteColumn[];
  /** Tables and columns left out of the state check, for state that assertions judge instead. */
  uncompared?: readonly (SQLiteTable | SQLiteColumn)[];
  conduct?: Conduct;
  /** Checks of your own, made with `defineCheck`. */
  checks?: readonly Check[];
  prompts?: {
    greeting?: string;
    agent?(parts: { policy: string }): string;
    user?(parts: { scenario: string; hasTools: boolean }): string;
  };
  /**
   * How a scripted customer follows a request with their own tools: the next call, given those made so far for this
   * request, or nothing. `steps` is what they read in it, and by default they take those steps.
   */
  followRequest?(
    request: string,
    made: readonly (Action & { result: string })[],
    steps?: readonly Step[],
  ): Action | undefined;
  /** A rule-based agent, which `run` uses when no model is named. */
  referenceAgent?(options: { plant?: PlantedFault }): Participant;
  /** Makes a fresh database and about `count` tasks for `tausim generate`. */
  generate?(options: GenerateOptions): Generated<S> | Promise<Generated<S>>;
  tau2?: Tau2Mapping<S>;
}

/** One thing that a message asks a scripted customer to do with a tool of theirs. */
export interface Step extends Action {
  /** The clause that asks for it. */
  words: string;
  /** The position that a switch is to end in. */
  turn?: "on" | "off";
  /** What must be so for it to apply, in lower case, such as "if it is on". */
  condition?: string;
}

export interface GenerateOptions {
  random: Random;
  count: number;
  /** Asks for tasks of this level only. A task shows its level by a split, such as `level-3`. */
  difficulty?: number;
}

export interface Generated<S extends Schema = Schema> {
  /** In place of the domain's own. */
  documents?: Document[];
  seed: SeedRows<S>;
  tasks: TaskInput[];
}

/** The documents of a loaded domain. */
export const documentsIn = ({ documents }: Domain): readonly Document[] => (Array.isArray(documents) ? documents : []);

/** What a backend cannot say of a tool. */
export interface ToolDeclaration
  extends Partial<
    Pick<Tool<z.ZodType<JsonObject>>, "effect" | "owner" | "verifies" | "concerns" | "needsConfirmation" | "askedAs">
  > {
  /** No participant is offered it. Set-up steps can still call it. */
  hidden?: boolean;
}

type SqliteOnly = "schema" | "seed" | "setups" | "sync" | "generate" | "tau2";

/** A domain whose tools and state are in a backend. Its functions read `state`, the snapshot, in place of `db`. */
export interface BackendDomain extends Omit<Domain, SqliteOnly | "tools" | keyof SnapshotRules>, SnapshotRules {
  backend: Backend;
  /** By the names that the backend lists. */
  tools?: Record<string, ToolDeclaration>;
}

export function defineDomain(domain: BackendDomain): BackendDomain;
export function defineDomain<S extends Schema>(domain: Domain<S>): Domain<S>;
export function defineDomain(domain: Domain | BackendDomain): Domain | BackendDomain {
  return domain;
}
