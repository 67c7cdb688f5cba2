import { and, eq } from "drizzle-orm";
import { type Db, prepared, ToolError } from "../../../../src/define.js";
import { sumMoney } from "../../money.js";
import { methodById } from "../../queries.js";
import { debitGiftCard, slot, slots } from "../../tools/changes.js";
import { requireFunds } from "../../tools/checks.js";
import { addressById } from "../queries.js";
import { memberRow, type OrderRow } from "../records.js";
import { adjustments, members } from "../schema.js";
import { type Reason, TODAY } from "../terms.js";

const takeAdjustment = prepared((db) =>
  db
    .delete(adjustments)
    .where(
      and(
        eq(adjustments.date, TODAY),
        ...(["orderId", "reason", "itemId"] as const).map((key) => eq(adjustments[key], slot(key))),
      ),
    )
    .returning()
    .prepare(),
);

const addAdjustment = prepared((db) =>
  db
    .insert(adjustments)
    .values({ date: TODAY, ...slots("orderId", "reason", "itemId", "type", "amount", "paymentMethodId") })
    .prepare(),
);

const setPoints = prepared((db) =>
  db
    .update(members)
    .set(slots("points"))
    .where(eq(members.userId, slot("userId")))
    .prepare(),
);

/** Takes money from one of the customer's methods, or gives it when the amount is negative. */
export function debit(db: Db, userId: string, id: string, amount: number): void {
  const method = methodById(db).get({ id });
  if (method?.userId !== userId) throw new ToolError(`"${id}" is not a payment method of this customer.`);
  requireFunds(method, amount);
  if (method.balance === null) return;
  debitGiftCard(db).run({ id, amount });
}

/** Charges the method that paid for an order, or refunds it. Today's amounts for one reason and item add up in one row. */
export function settle(db: Db, order: OrderRow, reason: Reason, amount: number, itemId = ""): void {
  const { id: orderId, userId, paymentMethodId } = order;
  debit(db, userId, paymentMethodId, amount);
  const earlier = takeAdjustment(db).all({ orderId, reason, itemId });
  const net = sumMoney([amount, ...earlier.map((row) => (row.type === "payment" ? row.amount : -row.amount))]);
  if (net === 0) return;
  const type = net > 0 ? "payment" : "refund";
  addAdjustment(db).run({ orderId, reason, itemId, type, amount: Math.abs(net), paymentMethodId });
}

export function movePoints(db: Db, userId: string, change: number): void {
  const { points } = memberRow(db, userId);
  if (points + change < 0) throw new ToolError(`The customer has only ${points} points.`);
  setPoints(db).run({ userId, points: points + change });
}

export function requireAddress(db: Db, userId: string, id: string): void {
  if (addressById(db).get({ id })?.userId !== userId) {
    throw new ToolError(`"${id}" is not a saved address of this customer.`);
  }
}
