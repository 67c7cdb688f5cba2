import { capitalised } from "../../common/capitalised.js";
import type { MethodRecord } from "../records.js";
import type { Order } from "./database.js";
import { differences, type Swap } from "./variants.js";

// These hold no pronoun, so that they fit both a scenario ("you") and a script ("I").

const LIST = new Intl.ListFormat("en-GB");

const listOf = (parts: readonly string[]): string => LIST.format(parts);
export const noun = ({ name }: { name: string }): string => name.toLowerCase();
export const the = (...things: { name: string }[]): string => listOf(things.map((thing) => `the ${noun(thing)}`));
export const theOrderWith = (order: Order): string => `the order with ${the(order.items[0])}`;

export function theMethod({ source, brand, last_four }: MethodRecord): string {
  if (source === "credit_card") return `the ${capitalised(brand ?? "card")} ending in ${last_four}`;
  return source === "gift_card" ? "the gift card" : "the PayPal account";
}

/** What is new about a variant: "the copper finish and the beech handle". */
export const theOptions = (swap: Swap): string =>
  listOf(differences(swap).map(([name, value]) => `the ${value} ${name}`));
