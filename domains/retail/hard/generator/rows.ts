import type { SeedRows } from "../../../../src/define.js";
import { rowsOf } from "../../rows.js";
import type { HardSchema } from "../schema.js";
import type { Account, Order } from "./account.js";
import type { Store } from "./store.js";

type Held = Order & { userId: string };

function accountRows(accounts: readonly Account[]): SeedRows<HardSchema> {
  const owned = <Row>(rowsIn: (account: Account) => Row[]) =>
    accounts.flatMap((account) => rowsIn(account).map((row) => ({ userId: account.person.id, ...row })));
  return {
    users: accounts.map(({ person: { address, ...person } }) => ({ ...person, ...address })),
    paymentMethods: owned(({ card, paypal, gift, balance }) => [
      { id: card.id, source: "credit_card" as const, brand: "visa", lastFour: card.lastFour },
      { id: paypal.id, source: "paypal" as const },
      { id: gift.id, source: "gift_card" as const, balance: balance / 100 },
    ]),
    members: owned(({ points }) => [{ points }]),
    tiers: owned(({ tiers }) => tiers),
    addresses: owned(({ home, away }) => [home, ...away].map(({ zone: _, ...address }) => address)),
    coupons: owned(({ coupons }) => coupons),
    // By id, so that the order of rows does not show which were planted.
    ...orderRows(owned(({ orders }) => orders.toSorted((a, b) => (a.id < b.id ? -1 : 1)))),
  };
}

function orderRows(orders: readonly Held[]): SeedRows<HardSchema> {
  const each = <Row>(rowsIn: (order: Order) => Row[]) =>
    orders.flatMap((order) => rowsIn(order).map((row) => ({ orderId: order.id, ...row })));
  return {
    orders: orders.map(({ id, userId, status, placedOn, carrier, points, ...order }) => ({
      id,
      userId,
      status,
      placedOn,
      deliveredOn: status === "delivered" ? order.deliveredOn : null,
      carrier,
      addressId: order.address.id,
      paymentMethodId: order.method.id,
      basketDiscount: order.discount / 100,
      shippingFee: order.shipping / 100,
      points,
    })),
    orderLines: each(({ lines }) =>
      lines.map(({ itemId, listPrice, onSale, price, returnedOn }) => ({
        itemId,
        listPrice: listPrice / 100,
        onSale,
        price: price / 100,
        ...(returnedOn && { returnedOn }),
      })),
    ),
    adjustments: each(({ credits, method }) =>
      credits.flatMap(({ date, reason, itemId = "", amount }) => {
        const type = amount > 0 ? ("refund" as const) : ("payment" as const);
        const row = { date, itemId, type, amount: Math.abs(amount) / 100, paymentMethodId: method.id };
        return reason === "points" ? [] : [{ ...row, reason }];
      }),
    ),
    addedPoints: each(({ credits }) =>
      credits.filter(({ reason }) => reason === "points").map(({ date, amount }) => ({ date, points: amount })),
    ),
    returns: each(({ returns }) => returns),
    warrantyClaims: each(({ claims }) => claims),
  };
}

export function seedOf({ shop, products: range }: Store, accounts: readonly Account[]): SeedRows<HardSchema> {
  const { products, variants } = rowsOf(shop.records());
  return {
    products,
    variants,
    productTraits: range.map(({ product_id: productId, category, bulky }) => ({ productId, category, bulky })),
    sales: range.flatMap(({ product_id: productId, sales }) => sales.map((sale) => ({ productId, ...sale }))),
    ...accountRows(accounts),
  };
}
