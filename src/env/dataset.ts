import type { JsonObject } from "../base/json.js";
import type { Budgets } from "./budget.js";
import type { Domain } from "./domain.js";
import type { Installed } from "./installed.js";
import type { SetupStep, Task } from "./task.js";
import type { World } from "./world.js";

/** Whose data it is, which decides the rules that apply. */
export type Protocol = "tausim" | "tau2";

/** A domain with its seed rows, policy and tasks loaded and checked. */
export interface Dataset<W extends World = World> {
  /** The domain's name, or the variant that was asked for. */
  name: string;
  domain: Domain;
  protocol: Protocol;
  world: W;
  policy: string;
  soloPolicy: string;
  /** Simulator guidelines that come with the data and replace the built-in ones. */
  guidelines?: { plain: string; withTools: string };
  /** On τ²-bench's data: the row edits that have the effect of merging this into its stores. */
  editsFor?(data: { agent: JsonObject; user: JsonObject }): Promise<SetupStep[]>;
  /** Set when the world is an installed τ²-bench's own. */
  installed?: Installed;
  /** Every task of every split, parents before their branches. */
  tasks: readonly Task[];
  budgets: Budgets;
  /** Covers seed rows, policy and tasks, in a form that later releases keep. */
  fingerprint: string;
  /** What to tell the user before any of its calls is run. */
  cautions?: readonly string[];
  /** Set for a user's backend, which may make up ids and read the clock. */
  mayVary?: boolean;
}
