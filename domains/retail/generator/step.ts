import type { Action, TaskInput } from "../../../src/define.js";
import type { LineRecord, MethodRecord } from "../records.js";
import { type Customer, MAX_GIFT_CARD, type Order, totalOf } from "./database.js";
import { ensure } from "./draw.js";
import { the, theMethod, theOrderWith } from "./phrases.js";

type Facts = Record<string, string>;
type Goals = NonNullable<NonNullable<TaskInput["script"]>["goals"]>;
type Output = NonNullable<TaskInput["outputs"]>[number];

/** One thing a customer brings up, told three ways: to whoever plays them, as a script, and as its solution. */
export interface Step {
  story: string;
  line: string;
  /** When the line is due, if not after the step before is dealt with. */
  on?: "confirmation" | "refusal";
  facts?: Facts;
  /** The script's goals: what is asked for, allowed or not. Said at a confirmation, they replace those of the step before. */
  wants?: Goals;
  actions?: Action[];
  /** Actions that would be just as right. */
  orActions?: Action[];
  outputs?: Output[];
}

/** How a customer proves who they are. */
export interface Introduction {
  story: string;
  greeting: string;
  facts: Facts;
  actions: Action[];
}

export type Plot = (customer: Customer) => Step[];

export interface Family {
  name: string;
  /** Plots that the reference agent owes. The first task of each joins the `gate` split. */
  gate?: Plot[];
  others?: Plot[];
  /** In place of the usual introduction. */
  introduce?(customer: Customer): Introduction;
}

export const money = (amount: number): Output => ({ type: "money", value: Math.abs(amount) });

/** A request that comes to nothing, because the customer takes it back or the policy rules it out. */
export const unfulfilled = ({ story, line, facts, wants }: Step): Step => ({ story, line, facts, wants });

/** The answers to an agent who asks which order, which items or which payment method. */
export function factsAbout(order: Order, lines: readonly LineRecord[] = order.items, method?: MethodRecord): Facts {
  return {
    "order id": `I don't have the number to hand, but it is ${theOrderWith(order)}.`,
    item: `I mean ${the(...lines)}.`,
    ...(method && { "payment method": `Please use ${theMethod(method)}.` }),
  };
}

/** An amount that stands in no record the customer's agent can read, so that reciting them all will not do. */
export function workedOut({ shop, orders }: Customer, amount: number): Output {
  const prices = shop.catalogue.flatMap((product) => shop.variantsOf(product).map(({ price }) => price));
  const totals = orders.map(({ items }) => totalOf(items));
  // A whole number could be mistaken for a house number or a size.
  ensure(![...prices, ...totals].includes(amount) && !Number.isInteger(amount) && amount > MAX_GIFT_CARD);
  return money(amount);
}
