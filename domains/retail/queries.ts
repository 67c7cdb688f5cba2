import { and, eq, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { prepared } from "../../src/define.js";
import {
  fulfillments,
  orderLines,
  orders,
  paymentMethods,
  products,
  requestItems,
  transactions,
  users,
  variants,
} from "./schema.js";

const id = sql.placeholder("id");
const seedOrder = sql`rowid`;
const sameLetters = (column: SQLiteColumn, name: string) => sql`lower(${column}) = lower(${sql.placeholder(name)})`;

export const userById = prepared((db) => db.select().from(users).where(eq(users.id, id)).prepare());

export const userByEmail = prepared((db) =>
  db.select({ id: users.id }).from(users).where(sameLetters(users.email, "email")).prepare(),
);

export const userByNameAndZip = prepared((db) =>
  db
    .select({ id: users.id })
    .from(users)
    .where(
      and(
        eq(users.zip, sql.placeholder("zip")),
        sameLetters(users.lastName, "last_name"),
        sameLetters(users.firstName, "first_name"),
      ),
    )
    .orderBy(seedOrder)
    .prepare(),
);

export const methodById = prepared((db) => db.select().from(paymentMethods).where(eq(paymentMethods.id, id)).prepare());

export const methodsOfUser = prepared((db) =>
  db.select().from(paymentMethods).where(eq(paymentMethods.userId, id)).orderBy(seedOrder).prepare(),
);

export const ordersOfUser = prepared((db) =>
  db.select({ id: orders.id }).from(orders).where(eq(orders.userId, id)).orderBy(seedOrder).prepare(),
);

export const orderById = prepared((db) => db.select().from(orders).where(eq(orders.id, id)).prepare());

export const linesOfOrder = prepared((db) =>
  db
    .select({
      name: products.name,
      product_id: products.id,
      item_id: orderLines.itemId,
      price: orderLines.price,
      options: variants.options,
    })
    .from(orderLines)
    .innerJoin(variants, eq(variants.id, orderLines.itemId))
    .innerJoin(products, eq(products.id, variants.productId))
    .where(eq(orderLines.orderId, id))
    .orderBy(orderLines.position)
    .prepare(),
);

export const fulfillmentsOfOrder = prepared((db) =>
  db
    .select({ tracking_id: fulfillments.trackingIds, item_ids: fulfillments.itemIds })
    .from(fulfillments)
    .where(eq(fulfillments.orderId, id))
    .orderBy(fulfillments.position)
    .prepare(),
);

export const historyOfOrder = prepared((db) =>
  db
    .select({
      transaction_type: transactions.type,
      amount: transactions.amount,
      payment_method_id: transactions.paymentMethodId,
    })
    .from(transactions)
    .where(eq(transactions.orderId, id))
    .orderBy(transactions.position)
    .prepare(),
);

export const requestItemsOfOrder = prepared((db) =>
  db
    .select()
    .from(requestItems)
    .where(eq(requestItems.orderId, id))
    .orderBy(requestItems.role, requestItems.position)
    .prepare(),
);

export const productById = prepared((db) => db.select().from(products).where(eq(products.id, id)).prepare());

export const productsByName = prepared((db) => db.select().from(products).orderBy(products.name).prepare());

export const variantById = prepared((db) => db.select().from(variants).where(eq(variants.id, id)).prepare());

export const variantsOfProduct = prepared((db) =>
  db.select().from(variants).where(eq(variants.productId, id)).orderBy(seedOrder).prepare(),
);
