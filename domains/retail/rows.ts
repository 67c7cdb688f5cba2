import type { OrderRecord, ProductRecord, UserRecord } from "./records.js";
import type { RetailSchema } from "./schema.js";

type RetailRows = { [Key in Exclude<keyof RetailSchema, "requestItems">]: RetailSchema[Key]["$inferInsert"][] };

export type StoredOrder = Pick<
  OrderRecord,
  "order_id" | "user_id" | "address" | "items" | "status" | "fulfillments" | "payment_history"
>;

/** A whole shop in the shape of the tools' results. */
export type ShopRecords = {
  products: Record<string, ProductRecord>;
  users: Record<string, UserRecord>;
  orders: Record<string, StoredOrder>;
};

export function rowsOf({ products, users, orders }: ShopRecords): RetailRows {
  const rows: RetailRows = {
    products: [],
    variants: [],
    users: [],
    paymentMethods: [],
    orders: [],
    orderLines: [],
    fulfillments: [],
    transactions: [],
  };
  for (const { product_id: productId, name, variants } of Object.values(products)) {
    rows.products.push({ id: productId, name });
    for (const { item_id: id, ...variant } of Object.values(variants))
      rows.variants.push({ id, productId, ...variant });
  }
  for (const { user_id: userId, name, email, address, payment_methods } of Object.values(users)) {
    rows.users.push({ id: userId, firstName: name.first_name, lastName: name.last_name, email, ...address });
    for (const { last_four: lastFour, ...method } of Object.values(payment_methods)) {
      rows.paymentMethods.push({ ...method, userId, ...(lastFour && { lastFour }) });
    }
  }
  for (const order of Object.values(orders)) addOrder(rows, order);
  return rows;
}

function addOrder(rows: RetailRows, order: StoredOrder): void {
  const orderId = order.order_id;
  rows.orders.push({ id: orderId, userId: order.user_id, status: order.status, ...order.address });
  for (const [position, { item_id, price }] of order.items.entries()) {
    rows.orderLines.push({ orderId, position, itemId: item_id, price });
  }
  for (const [position, { tracking_id, item_ids }] of order.fulfillments.entries()) {
    rows.fulfillments.push({ orderId, position, trackingIds: tracking_id, itemIds: item_ids });
  }
  for (const [position, { transaction_type: type, amount, payment_method_id }] of order.payment_history.entries()) {
    rows.transactions.push({ orderId, position, type, amount, paymentMethodId: payment_method_id });
  }
}
