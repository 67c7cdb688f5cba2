import type { z } from "zod";
import { type Db, ToolError } from "../../../src/define.js";
import { dollars, sumMoney } from "../money.js";
import * as query from "../queries.js";
import { orderRow } from "../records.js";
import type { orders, paymentMethods } from "../schema.js";
import type { swapInput } from "./inputs.js";

type Order = typeof orders.$inferSelect;

export function orderInStatus(db: Db, id: string, ...statuses: Order["status"][]): Order {
  const order = orderRow(db, id);
  if (!statuses.includes(order.status)) {
    throw new ToolError(`Order ${id} has the status "${order.status}", and this needs "${statuses[0]}".`);
  }
  return order;
}

export function ownersMethod(db: Db, order: Order, id: string) {
  const method = query.methodById(db).get({ id });
  if (method?.userId !== order.userId) throw new ToolError(`"${id}" is not a payment method of this order's owner.`);
  return method;
}

export function requireFunds({ id, balance }: typeof paymentMethods.$inferSelect, amount: number): void {
  if (balance !== null && balance < amount) {
    throw new ToolError(`${id} holds ${dollars(balance)}, which does not cover ${dollars(amount)}.`);
  }
}

/** A different line of the order for each id. */
export function matchLines(db: Db, order: Order, itemIds: readonly string[]) {
  const lines = query.linesOfOrder(db).all({ id: order.id });
  const unmatched = new Set(lines.map((line, position) => ({ ...line, position })));
  return itemIds.map((itemId) => {
    const line = [...unmatched].find(({ item_id }) => item_id === itemId);
    if (!line) throw new ToolError(`Item "${itemId}" is named more often than order ${order.id} holds it.`);
    unmatched.delete(line);
    return line;
  });
}

/** Pairs each line with its replacement before anything changes, and prices the swap. */
export function planSwap(db: Db, order: Order, input: z.output<typeof swapInput>) {
  if (input.item_ids.length !== input.new_item_ids.length) {
    throw new ToolError("item_ids and new_item_ids must be equally long: they pair up by position.");
  }
  const pairs = matchLines(db, order, input.item_ids).map((line, at) => {
    const id = input.new_item_ids[at];
    const variant = query.variantById(db).get({ id });
    if (variant?.productId !== line.product_id) throw new ToolError(`Item "${id}" is not a variant of ${line.name}.`);
    if (!variant.available) throw new ToolError(`Item "${id}" is not available.`);
    return { line, variant };
  });
  const difference = sumMoney(pairs.flatMap(({ line, variant }) => [variant.price, -line.price]));
  requireFunds(ownersMethod(db, order, input.payment_method_id), difference);
  return { pairs, difference };
}
