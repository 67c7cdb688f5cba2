import { addDays } from "../../../common/hard/days.js";
import { type Solution, suppose } from "../../../common/hard/part.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import { cents, percentOf, sum, usd } from "../cents.js";
import { RULES } from "../rules.js";
import { TODAY } from "../terms.js";
import {
  type Account,
  caseOf,
  give,
  type Line,
  lineCase,
  netPrice,
  type Order,
  spellOn,
  subtotalOf,
} from "./account.js";

/** An item that the customer would send back. */
export type Candidate = { order: Order; line: Line; isOpened: boolean };
type Quote = { order: Order; lines: Line[]; freeLabel: boolean; refund: number; sums: string };

export const lastReturnDay = (account: Account, order: Order, line: Line, { look }: Reading): string =>
  addDays(order.deliveredOn, look(RULES.returnWindow, lineCase(account, order, line, order.placedOn)));

export function freeLabelsLeft(account: Account, { look }: Reading): number {
  const used = account.orders
    .flatMap(({ returns }) => returns)
    .filter(({ date, freeLabel }) => freeLabel && date.slice(0, 4) === TODAY.slice(0, 4));
  return look(RULES.freeLabels, { tier: spellOn(account, TODAY).tier, date: TODAY }) - used.length;
}

export function quote(account: Account, order: Order, going: Candidate[], freeLabel: boolean, { look }: Reading): Quote {
  const lines = going.map(({ line }) => line);
  const worth = sum(lines.map((line) => netPrice(order, line)));
  const restocking = sum(
    going.map(({ line, isOpened }) =>
      isOpened
        ? percentOf(netPrice(order, line), look(RULES.restockingFee, lineCase(account, order, line, order.deliveredOn)))
        : 0,
    ),
  );
  const label = freeLabel ? 0 : cents(look(RULES.labelFee, caseOf(account, order, TODAY)));
  const before = subtotalOf(order.lines.filter(({ returnedOn }) => !returnedOn));
  const threshold = order.discount && cents(look(RULES.basketThreshold, caseOf(account, order, order.placedOn)));
  const lost = before >= threshold && before - subtotalOf(lines) < threshold ? order.discount : 0;
  const refund = worth - restocking - label - lost;
  const sums = `net prices of ${usd(worth)}, less ${usd(restocking)} for restocking, ${usd(label)} for the label and ${usd(lost)} of basket discount, make ${usd(refund)}`;
  return { order, lines, freeLabel, refund, sums };
}

/** A refund for each order that these items are from. It changes nothing. */
function quotes(account: Account, going: readonly Candidate[], reading: Reading): Quote[] {
  const orders = [...new Set(going.map(({ order }) => order))].sort((a, b) => (a.placedOn < b.placedOn ? -1 : 1));
  const free = freeLabelsLeft(account, reading);
  return orders.map((order, at) =>
    quote(
      account,
      order,
      going.filter((one) => one.order === order),
      at < free,
      reading,
    ),
  );
}

export function sendBack(account: Account, going: readonly Candidate[], reading: Reading): Solution {
  const left = Math.max(0, freeLabelsLeft(account, reading));
  const all = quotes(account, going, reading);
  suppose(all.length > 0 && all.every(({ refund }) => refund > 0), "each return refunds something");
  suppose(new Set(all.map(({ order }) => order.placedOn)).size === all.length, "one order was placed first");
  for (const { order, lines, freeLabel, refund } of all) {
    for (const line of lines) line.returnedOn = TODAY;
    order.returns.push({ date: TODAY, freeLabel });
    give(account, order, { reason: "return", amount: refund });
  }
  return {
    actions: all.map(({ order, lines, freeLabel, refund }) => ({
      tool: "return_order_items",
      arguments: {
        order_id: order.id,
        item_ids: lines.map(({ itemId }) => itemId),
        refund_amount: refund / 100,
        free_label: freeLabel,
      },
    })),
    why: [
      `Free labels left: ${left}.`,
      ...all.map(({ order, lines, sums }) => `${order.id}, ${lines.map(({ name }) => name).join(" and ")}: ${sums}.`),
    ],
  };
}
