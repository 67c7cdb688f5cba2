import { suppose } from "../../../common/hard/part.js";
import type { Person } from "../../../common/people.js";
import { sum } from "../../../common/sum.js";
import type { coupons } from "../schema.js";
import {
  type Carrier,
  type Category,
  type Reason,
  type Remedy,
  type Status,
  type Tier,
  TODAY,
  type Zone,
} from "../terms.js";

// A customer's rows as the solver sees them. Money is in cents.

export type Address = { id: string; label: string; street: string; city: string; state: string; zone: Zone };
export type Method = { id: string; type: "credit card" | "PayPal" | "gift card" };
export type Coupon = Omit<typeof coupons.$inferSelect, "userId">;

export interface Line {
  itemId: string;
  name: string;
  category: Category;
  bulky: boolean;
  listPrice: number;
  onSale: boolean;
  price: number;
  returnedOn?: string;
}

/** Money or points given after the order was paid. A charge is negative. */
export interface Credit {
  date: string;
  reason: Reason | "points";
  itemId?: string;
  amount: number;
}

export interface Order {
  id: string;
  status: Status;
  placedOn: string;
  /** Of an order that is not delivered, the day on which it will be. */
  deliveredOn: string;
  carrier: Carrier;
  address: Address;
  method: Method;
  lines: [Line, ...Line[]];
  discount: number;
  shipping: number;
  points: number;
  credits: Credit[];
  returns: { date: string; freeLabel: boolean }[];
  claims: { date: string; itemId: string; remedy: Remedy }[];
}

type Spell = { since: string; tier: Tier };

export interface Account {
  person: Person;
  /** Oldest first. */
  tiers: [Spell, ...Spell[]];
  home: Address;
  /** In the other two zones. */
  away: Address[];
  card: Method & { lastFour: string };
  paypal: Method;
  gift: Method;
  balance: number;
  points: number;
  coupons: Coupon[];
  orders: Order[];
  /** How many of the requests take a search. */
  searches: number;
  /** The id of an order that an earlier request may change, for a later one to build on. */
  touched?: string;
  /** Whether the solution has read every order by now. */
  isListed?: boolean;
}

export const spellOn = ({ tiers }: Account, day: string): Spell =>
  tiers.findLast(({ since }) => since <= day) ?? tiers[0];

/** All that a rule can ask about an order, when this date decides. */
export const caseOf = (account: Account, order: Pick<Order, "carrier" | "address" | "method">, date: string) => ({
  date,
  tier: spellOn(account, date).tier,
  zone: order.address.zone,
  carrier: order.carrier,
  payment: order.method.type,
});

export const lineCase = (account: Account, order: Order, { category }: Line, date: string) => ({
  ...caseOf(account, order, date),
  category,
});

/** The account's own copy of an order that a part drew. */
export function held({ orders }: Account, { id }: Order): Order {
  const order = orders.find((other) => other.id === id);
  if (!order) throw new Error(`The account has no order ${id}.`);
  return order;
}

export const subtotalOf = (lines: readonly { price: number }[]): number => sum(lines.map(({ price }) => price));
export const totalOf = ({ lines, discount, shipping }: Order): number => subtotalOf(lines) - discount + shipping;

export const givenFor = ({ credits }: Order, reason: Credit["reason"], itemId?: string): number =>
  sum(credits.filter((one) => one.reason === reason && one.itemId === itemId).map(({ amount }) => amount));

export const netPrice = ({ credits }: Order, { itemId, price }: Line): number =>
  price - sum(credits.filter((one) => one.itemId === itemId && one.amount > 0).map(({ amount }) => amount));

/** Records today's credit, with its effect on the points or the gift card. */
export function give(account: Account, order: Order, credit: Omit<Credit, "date">): void {
  order.credits.push({ ...credit, date: TODAY });
  if (credit.reason === "points") account.points += credit.amount;
  else if (order.method.type === "gift card") account.balance += credit.amount;
  suppose(account.balance >= 0, "the gift card covers a charge");
}
