import type { JsonObject } from "../../../base/json.js";
import type { Tool } from "../../../env/tool.js";
import type { World } from "../../../env/world.js";
import type { Deed } from "../../../language/deeds.js";
import type { Figures } from "../working.js";
import type { Fact } from "./facts.js";

export interface Refusal {
  tool: Tool;
  arguments: JsonObject;
}

/** What had happened when the agent spoke. Whatever needs more reading is worked out only when it is asked for. */
export interface Moment {
  world: World;
  message: string;
  /** Both parties' successful calls so far. */
  facts: Fact[];
  /** The agent's writes since it last spoke, and the tools that refused it since then and did not work afterwards. */
  fresh: Fact[];
  refused: Refusal[];
  /** Whether the episode has a hand-off, even a later one. */
  handsOver(): boolean;
  /** The amounts that the message holds, and what those that it claims add up to, in cents. */
  figures(): Figures;
  totals(): ReadonlySet<number>;
  /** Its identifiers, and its words for means of payment. */
  named(): string[];
  means(): string[];
  /** Whether either side gave an amount in the exchange before this message. */
  wasQuoted(cents: number): boolean;
  /** Whether the message asks for a yes, and whether it answers one. */
  proposes(): boolean;
  wasAgreed(): boolean;
  /** Whether it ends on a question about a deed that has been neither tried nor agreed to. */
  isPlan(): boolean;
  /** The identifiers in the agent's message before this one. */
  proposed(): string[];
  /** Whether the message says that something could not be done. */
  admitsFailure(): boolean;
  /** Whether either side has used a word, in any form, before this message. */
  wasSpoken(word: string): boolean;
  /** The deeds that the customer has spoken of as done. */
  customerTold(): Set<Deed | undefined>;
}
