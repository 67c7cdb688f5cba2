import { and, eq, isNotNull, sql } from "drizzle-orm";
import { type Db, prepared } from "../../../src/define.js";
import { orderLines, orders, paymentMethods, requestItems, transactions, users } from "../schema.js";

export const slot = (name: string) => sql`${sql.placeholder(name)}`;
export const slots = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, slot(name)])) as Record<Name, ReturnType<typeof slot>>;

const address = slots("address1", "address2", "city", "country", "state", "zip");

export const setUserAddress = prepared((db) =>
  db
    .update(users)
    .set(address)
    .where(eq(users.id, slot("id")))
    .prepare(),
);

const progress = slots(
  "status",
  "cancelReason",
  "exchangePaymentMethodId",
  "exchangePriceDifference",
  "returnPaymentMethodId",
);

/** Takes a whole order row. */
export const saveOrder = prepared((db) =>
  db
    .update(orders)
    .set({ ...address, ...progress })
    .where(eq(orders.id, slot("id")))
    .prepare(),
);

export const replaceLine = prepared((db) =>
  db
    .update(orderLines)
    .set(slots("itemId", "price"))
    .where(and(eq(orderLines.orderId, slot("orderId")), eq(orderLines.position, slot("position"))))
    .prepare(),
);

const appendTransaction = prepared((db) =>
  db
    .insert(transactions)
    .values({
      ...slots("orderId", "type", "amount", "paymentMethodId"),
      position: sql`(select count(*) from ${transactions} where ${transactions.orderId} = ${slot("orderId")})`,
    })
    .prepare(),
);

export const debitGiftCard = prepared((db) =>
  db
    .update(paymentMethods)
    .set({ balance: sql`round(${paymentMethods.balance} - ${slot("amount")}, 2)` })
    .where(and(eq(paymentMethods.id, slot("id")), isNotNull(paymentMethods.balance)))
    .prepare(),
);

/** Records a payment, or a refund when the amount is not positive. A gift card's balance follows at once. */
export function charge(db: Db, orderId: string, paymentMethodId: string, amount: number): void {
  const type = amount > 0 ? "payment" : "refund";
  appendTransaction(db).run({ orderId, type, amount: Math.abs(amount), paymentMethodId });
  debitGiftCard(db).run({ id: paymentMethodId, amount });
}

const addRequestItem = prepared((db) =>
  db
    .insert(requestItems)
    .values(slots("orderId", "role", "position", "itemId"))
    .prepare(),
);

export function listItems(db: Db, orderId: string, role: typeof requestItems.$inferSelect.role, ids: string[]): void {
  for (const [position, itemId] of ids.toSorted().entries()) {
    addRequestItem(db).run({ orderId, role, position, itemId });
  }
}
