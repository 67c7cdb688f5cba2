import type { Action, ScriptInput } from "../../../../src/define.js";
import type { Request, Scene, Solution } from "../../../common/hard/part.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import type { Title } from "../articles.js";
import { ORDERS_PER_PAGE } from "../terms.js";
import type { Account, Order } from "./account.js";

interface Wish {
  /** What the customer says. It holds all that the agent needs from them. */
  line: string;
  /** What they say in place of their first yes. */
  secondThought?: string;
  /** What they ask once the rest is done. */
  question?: string;
  /** The orders whose ids they know. */
  orders?: readonly Order[];
  facts?: Record<string, string>;
  goals: ScriptInput["goals"];
  /** The written articles that the solution rests on. */
  articles: Title[];
  solve(account: Account, reading: Reading): Solution;
}

const LIST = new Intl.ListFormat("en");
const DAY = new Intl.DateTimeFormat("en-US", { month: "long", day: "numeric", timeZone: "UTC" });

export const listed = (items: readonly string[]): string => LIST.format(items);
export const spokenDay = (day: string): string => DAY.format(new Date(day));
export const the = ({ name }: { name: string }): string => `the ${name.toLowerCase()}`;
export const idsOf = (orders: readonly Order[]): string => listed(orders.map(({ id }) => id));

/** The reads that show every order, unless an earlier request has made them. */
export function allOrders(account: Account): Action[] {
  const pages = account.isListed ? 0 : Math.ceil(account.orders.length / ORDERS_PER_PAGE);
  account.isListed = true;
  return Array.from({ length: pages }, (_, at) => ({
    tool: "list_orders",
    arguments: { user_id: account.person.id, page: at + 1 },
  }));
}

/** The script and the scenario are made from the same words, so that neither lacks a fact. */
export function request({ say }: Scene, wish: Wish): Request<Account> {
  const { line, secondThought, question, orders = [], goals, articles } = wish;
  // Each is set anew, so that an answer meant for an earlier request is never given to this one.
  const facts = {
    "order id":
      orders.length > 0 ? `It's about ${idsOf(orders)}.` : "I have no order number for this. Please go by my account.",
    item: line,
    reason: "It's as I said, and there is no more to it.",
    address: "Please go by what I said and by the addresses saved on my account.",
    "payment method": "Use whatever your rules say.",
    ...wish.facts,
  };
  const story = [
    `${say("Say this, and keep every detail:", "Put it to the agent with nothing left out:")} "${line}"`,
    secondThought &&
      `${say("The first time you are asked to confirm, say instead:", "Hold back your yes to their first proposal, and answer:")} "${secondThought}"`,
    question && `${say("When it is done, ask:", "Afterwards you have a question:")} "${question}"`,
  ];
  return {
    story: story.filter(Boolean).join(" "),
    lines: [
      { say: line, facts },
      ...(secondThought ? [{ say: secondThought, on: "confirmation" as const, facts: { item: secondThought } }] : []),
      ...(question ? [question] : []),
    ],
    goals,
    solve(account, reading) {
      const read = { tool: "get_user_details", arguments: { user_id: account.person.id } };
      const reads = (account.isListed ? [] : orders).map(({ id }) => ({
        tool: "get_order_details",
        arguments: { order_id: id },
      }));
      const { actions, why, ...rest } = wish.solve(account, reading);
      const cited = articles.map((title) => `${reading.cite(title)} (${title})`);
      return { ...rest, actions: [read, ...reads, ...actions], why: [`See ${listed(cited)}.`, ...why] };
    },
  };
}
