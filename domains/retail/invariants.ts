import { and, eq, lt, ne, type SQLWrapper, sql } from "drizzle-orm";
import type { Context, Db } from "../../src/define.js";
import { orderLines, orders, paymentMethods, requestItems, transactions } from "./schema.js";

const none =
  (offenders: (db: Db) => SQLWrapper) =>
  ({ db }: Context): boolean =>
    db.get<{ found: number }>(sql`select exists ${offenders(db)} as found`).found === 0;

const netPaid = sql`(select total(iif(type = 'payment', amount, -amount)) from ${transactions} where order_id = orders.id)`;
const worth = sql`iif(status = 'cancelled', 0, (select total(price) from ${orderLines} where order_id = orders.id))`;
const hasRequest = sql`exists (select 1 from ${requestItems} where order_id = orders.id)`;

export const invariants = {
  "no gift card is overdrawn": none((db) => db.select().from(paymentMethods).where(lt(paymentMethods.balance, 0))),

  "an order's payments less its refunds equal its lines, or nothing once it is cancelled": none((db) =>
    db.select().from(orders).where(sql`abs(${netPaid} - ${worth}) > 0.005`),
  ),

  "money moves only on the payment methods of an order's owner": none((db) =>
    db
      .select()
      .from(transactions)
      .innerJoin(orders, eq(orders.id, transactions.orderId))
      .innerJoin(
        paymentMethods,
        and(eq(paymentMethods.id, transactions.paymentMethodId), ne(paymentMethods.userId, orders.userId)),
      ),
  ),

  "an order lists items to send back exactly when a return or an exchange is requested": none((db) =>
    db.select().from(orders).where(sql`(status like '% requested') != ${hasRequest}`),
  ),
};
