import { addDays } from "../../../common/hard/days.js";
import { type Solution, suppose } from "../../../common/hard/part.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import { sum } from "../../../common/sum.js";
import { cents, percentOf, usd } from "../cents.js";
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

export const lastReturnDay = (account: Account, order: Order, line: Line, { look }: Reading): string =>
  addDays(order.deliveredOn, look(RULES.returnWindow, lineCase(account, order, line, order.placedOn)));

export function freeLabelsLeft(account: Account, { look }: Reading): number {
  const used = account.orders
    .flatMap(({ returns }) => returns)
    .filter(({ date, freeLabel }) => freeLabel && date.slice(0, 4) === TODAY.slice(0, 4));
  return look(RULES.freeLabels, { tier: spellOn(account, TODAY).tier, date: TODAY }) - used.length;
}

/** Works out the refund for any items of one order. It looks each value up once, since a search tries every set. */
export function quoter(account: Account, order: Order, freeLabel: boolean, { look }: Reading) {
  const label = freeLabel ? 0 : cents(look(RULES.labelFee, caseOf(account, order, TODAY)));
  const before = subtotalOf(order.lines.filter(({ returnedOn }) => !returnedOn));
  const threshold = order.discount && cents(look(RULES.basketThreshold, caseOf(account, order, order.placedOn)));
  const shares = new Map<Line, number>();
  const restockingOf = ({ line, isOpened }: Candidate) => {
    if (!isOpened) return 0;
    const share = shares.get(line) ?? look(RULES.restockingFee, lineCase(account, order, line, order.deliveredOn));
    shares.set(line, share);
    return percentOf(netPrice(order, line), share);
  };
  return (going: readonly Candidate[]) => {
    const lines = going.map(({ line }) => line);
    const worth = sum(lines.map((line) => netPrice(order, line)));
    const restocking = sum(going.map(restockingOf));
    const lost = before >= threshold && before - subtotalOf(lines) < threshold ? order.discount : 0;
    return { order, lines, freeLabel, worth, restocking, label, lost, refund: worth - restocking - label - lost };
  };
}

/** A refund for each order that these items are from. It changes nothing. */
function quotes(account: Account, going: readonly Candidate[], reading: Reading) {
  const orders = [...new Set(going.map(({ order }) => order))].sort((a, b) => (a.placedOn < b.placedOn ? -1 : 1));
  const free = freeLabelsLeft(account, reading);
  return orders.map((order, at) =>
    quoter(account, order, at < free, reading)(going.filter((one) => one.order === order)),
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
      ...all.map(
        ({ order, lines, worth, restocking, label, lost, refund }) =>
          `${order.id}, ${lines.map(({ name }) => name).join(" and ")}: net prices of ${usd(worth)}, less ${usd(restocking)} for restocking, ${usd(label)} for the label and ${usd(lost)} of basket discount, make ${usd(refund)}.`,
      ),
    ],
  };
}
