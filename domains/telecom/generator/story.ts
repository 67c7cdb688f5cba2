import type { Action, JsonObject, Random, ScriptInput, TaskInput } from "../../../src/define.js";
import type { Account, Carrier, Subscription } from "./database.js";

/** One matter that a customer brings up, told for every kind of participant, with its solution. */
export interface Story {
  /** For a model or a person who plays the customer. */
  scenario: string;
  /** One paragraph for an agent in solo mode. */
  ticket: string;
  lines: ScriptInput["lines"];
  /** What the customer asks for, allowed or not, from what they know and never from the solution. A question has none. */
  wants: { want: string; accepts?: string[] }[];
  facts?: ScriptInput["facts"];
  actions: Action[];
  setup?: TaskInput["setup"];
  /** Amounts of money that the agent must state. */
  amounts?: number[];
  /** What must hold of the phone at the end. The default is that everything works. */
  assertions?: TaskInput["assertions"];
  forbiddenCalls?: TaskInput["forbiddenCalls"];
  faults?: string[];
}

/** What a family draws on. `nth` counts the family's tasks from 0. */
export interface Materials {
  random: Random;
  carrier: Carrier;
  nth: number;
}

/** A caller's account and what they bring up, in order. */
export interface Case {
  account: Account;
  stories: Story[];
}

export const act = (tool: string, args: JsonObject = {}): Action => ({ tool, arguments: args });
export const step = (call: string, args: JsonObject = {}) => ({ call, arguments: args });
export const holds = (name: string, expected_status: boolean | string) => ({ name, arguments: { expected_status } });

export const idsOf = ({ line }: Subscription) => ({ customer_id: line.customer_id, line_id: line.line_id });
export const read = (id: string): Action => act("get_details_by_id", { id });
export const TRANSFER = "transfer_to_human_agents";

export function inTurn<T>(choices: readonly T[], nth: number): T {
  const choice = choices[nth % choices.length];
  if (choice === undefined) throw new RangeError("There is nothing to choose from.");
  return choice;
}
