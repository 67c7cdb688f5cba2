import { type Db, ToolError } from "../../src/define.js";
import type { Address } from "../common/people.js";
import * as query from "./queries.js";
import type { paymentMethods, requestItems, variants } from "./schema.js";

export type UserRecord = ReturnType<typeof userRecord>;
export type OrderRecord = ReturnType<typeof orderRecord>;
export type ProductRecord = ReturnType<typeof productRecord>;
export type VariantRecord = ReturnType<typeof variantRecord>;
export type MethodRecord = ReturnType<typeof methodRecord>;
export type LineRecord = OrderRecord["items"][number];

function addressOf({ address1, address2, city, country, state, zip }: Address): Address {
  return { address1, address2, city, country, state, zip };
}

function methodRecord({ source, id, brand, lastFour, balance }: typeof paymentMethods.$inferSelect) {
  if (source === "credit_card") return { source, id, brand, last_four: lastFour };
  return source === "gift_card" ? { source, id, balance } : { source, id };
}

export function profileRecord(db: Db, id: string) {
  const user = query.userById(db).get({ id });
  if (!user) throw new ToolError(`There is no user with the id "${id}".`);
  const methods = query.methodsOfUser(db).all({ id });
  return {
    user_id: id,
    name: { first_name: user.firstName, last_name: user.lastName },
    address: addressOf(user),
    email: user.email,
    payment_methods: Object.fromEntries(methods.map((method) => [method.id, methodRecord(method)])),
  };
}

export function userRecord(db: Db, id: string) {
  const orders = query.ordersOfUser(db).all({ id });
  return { ...profileRecord(db, id), orders: orders.map((order) => order.id) };
}

export function orderRow(db: Db, id: string) {
  const order = query.orderById(db).get({ id });
  if (!order) throw new ToolError(`There is no order with the id "${id}". Order ids start with "#W".`);
  return order;
}

export function orderRecord(db: Db, id: string) {
  const order = orderRow(db, id);
  const requested = order.status.endsWith("requested") ? query.requestItemsOfOrder(db).all({ id }) : [];
  const listOf = (role: typeof requestItems.$inferSelect.role) => {
    const itemIds = requested.filter((entry) => entry.role === role).map((entry) => entry.itemId);
    return itemIds.length > 0 ? itemIds : null;
  };
  return {
    order_id: id,
    user_id: order.userId,
    address: addressOf(order),
    items: query.linesOfOrder(db).all({ id }),
    status: order.status,
    fulfillments: query.fulfillmentsOfOrder(db).all({ id }),
    payment_history: query.historyOfOrder(db).all({ id }),
    cancel_reason: order.cancelReason,
    exchange_items: listOf("exchanged"),
    exchange_new_items: listOf("replacement"),
    exchange_payment_method_id: order.exchangePaymentMethodId,
    exchange_price_difference: order.exchangePriceDifference,
    return_items: listOf("returned"),
    return_payment_method_id: order.returnPaymentMethodId,
  };
}

export function variantRecord({ id, options, available, price }: typeof variants.$inferSelect) {
  return { item_id: id, options, available, price };
}

export function productRecord(db: Db, id: string) {
  const product = query.productById(db).get({ id });
  if (!product) throw new ToolError(`There is no product with the id "${id}". A product id is not an item id.`);
  const rows = query.variantsOfProduct(db).all({ id });
  return {
    name: product.name,
    product_id: id,
    variants: Object.fromEntries(rows.map((variant) => [variant.id, variantRecord(variant)])),
  };
}

export function addressText({ address1, address2, city, country, state, zip }: Address): string {
  return `${address1}, ${address2}, ${city}, ${state} ${zip}, ${country}`;
}
