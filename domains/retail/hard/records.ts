import { type Db, ToolError } from "../../../src/define.js";
import { sumMoney } from "../money.js";
import { variantById } from "../queries.js";
import { profileRecord } from "../records.js";
import * as query from "./queries.js";

export type OrderRow = ReturnType<typeof orderRow>;

export function memberRow(db: Db, id: string) {
  const member = query.memberById(db).get({ id });
  if (!member) throw new ToolError(`There is no user with the id "${id}".`);
  return member;
}

export function orderRow(db: Db, id: string) {
  const order = query.orderById(db).get({ id });
  if (!order) throw new ToolError(`There is no order with the id "${id}". Order ids start with "#W".`);
  return order;
}

export function variantRow(db: Db, id: string) {
  const variant = variantById(db).get({ id });
  if (!variant) throw new ToolError(`There is no item with the id "${id}". An item id is not a product id.`);
  return variant;
}

export function memberRecord(db: Db, id: string) {
  const orders = query.ordersOfUser(db).all({ id });
  return {
    ...profileRecord(db, id),
    points: memberRow(db, id).points,
    tiers: query
      .tiersOfUser(db)
      .all({ id })
      .map(({ tier, since }) => ({ tier, since })),
    saved_addresses: query
      .addressesOfUser(db)
      .all({ id })
      .map(({ id, userId: _, ...address }) => ({ address_id: id, ...address })),
    coupons: query
      .couponsOfUser(db)
      .all({ id })
      .map(({ code, off, category, minimum, stackable, expiresOn, used }) => ({
        code,
        ...(category ? { percent_off: off, category } : { dollars_off: off }),
        minimum,
        stackable,
        expires_on: expiresOn,
        used,
      })),
    orders: orders.map((order) => order.id),
  };
}

function itemsOf(db: Db, id: string) {
  return query
    .linesOfOrder(db)
    .all({ id })
    .map(({ line, name, options, traits }) => ({
      name,
      item_id: line.itemId,
      product_id: traits.productId,
      options,
      category: traits.category,
      ...(traits.bulky && { bulky: true }),
      list_price: line.listPrice,
      ...(line.onSale && { on_sale: true }),
      price: line.price,
      ...(line.returnedOn && { returned_on: line.returnedOn }),
      ...(line.exchangedFor && { exchanged_for: line.exchangedFor }),
    }));
}

/** What happened after the order was placed. Empty lists are left out, as most are. */
function historyOf(db: Db, id: string) {
  const lists = {
    adjustments: query
      .adjustmentsOfOrder(db)
      .all({ id })
      .map(({ date, type, reason, itemId, amount, paymentMethodId }) => ({
        date,
        type,
        reason,
        ...(itemId && { item_id: itemId }),
        amount,
        payment_method_id: paymentMethodId,
      })),
    returns: query
      .returnsOfOrder(db)
      .all({ id })
      .map(({ date, freeLabel }) => ({ date, free_label: freeLabel })),
    warranty_claims: query
      .claimsOfOrder(db)
      .all({ id })
      .map(({ date, itemId, remedy }) => ({ date, item_id: itemId, remedy })),
    points_added: query
      .pointsOfOrder(db)
      .all({ id })
      .map(({ date, points }) => ({ date, points })),
  };
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));
}

export function orderRecord(db: Db, order: OrderRow) {
  const items = itemsOf(db, order.id);
  const subtotal = sumMoney(items.map(({ price }) => price));
  const address = query.addressById(db).get({ id: order.addressId });
  return {
    order_id: order.id,
    user_id: order.userId,
    status: order.status,
    placed_on: order.placedOn,
    delivered_on: order.deliveredOn,
    carrier: order.carrier,
    address_id: order.addressId,
    sent_to: `${address?.city}, ${address?.state}`,
    payment_method_id: order.paymentMethodId,
    items,
    subtotal,
    basket_discount: order.basketDiscount,
    shipping_fee: order.shippingFee,
    total: sumMoney([subtotal, -order.basketDiscount, order.shippingFee]),
    points_earned: order.points,
    ...historyOf(db, order.id),
  };
}
