import { addDays } from "../../../common/hard/days.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import { sum } from "../../../common/sum.js";
import { cents, percentOf } from "../cents.js";
import { RULES } from "../rules.js";
import { type Account, caseOf, type Line, lineCase, type Order, subtotalOf } from "./account.js";

// What an order's figures should be. Both the orders that are drawn and the audits of them come from here.

export function rightPrice(account: Account, order: Order, line: Line, { look }: Reading): number {
  if (line.onSale) return line.listPrice;
  return (
    line.listPrice -
    percentOf(line.listPrice, look(RULES.memberDiscount, lineCase(account, order, line, order.placedOn)))
  );
}

export function rightDiscount(account: Account, order: Order, { look }: Reading): number {
  const facts = caseOf(account, order, order.placedOn);
  const isReached = subtotalOf(order.lines) >= cents(look(RULES.basketThreshold, facts));
  return isReached ? cents(look(RULES.basketDiscount, facts)) : 0;
}

export function rightShipping(account: Account, order: Order, { look }: Reading): number {
  const facts = caseOf(account, order, order.placedOn);
  const isWaived = subtotalOf(order.lines) - order.discount >= cents(look(RULES.waiverMinimum, facts));
  const surcharges = order.lines.filter(({ bulky }) => bulky).map(() => cents(look(RULES.bulkySurcharge, facts)));
  return (isWaived ? 0 : cents(look(RULES.postage, facts))) + sum(surcharges);
}

export function rightPoints(account: Account, order: Order, { look }: Reading): number {
  if (order.status !== "delivered" || order.method.type === "gift card") return 0;
  const earned = (line: Line) =>
    Math.floor(line.price / 100) * look(RULES.earningRate, lineCase(account, order, line, order.placedOn));
  return sum(order.lines.map(earned));
}

export const dueDay = (account: Account, order: Order, { look }: Reading): string =>
  addDays(order.placedOn, look(RULES.transitTime, caseOf(account, order, order.placedOn)));

/** Sets the figures that follow from the prices. */
export function tally(account: Account, order: Order, reading: Reading): void {
  order.discount = rightDiscount(account, order, reading);
  order.shipping = rightShipping(account, order, reading);
  order.points = rightPoints(account, order, reading);
}
