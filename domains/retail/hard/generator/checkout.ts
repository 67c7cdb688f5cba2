import type { Action } from "../../../../src/define.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import type { VariantRecord } from "../../records.js";
import { cents, percentOf, usd } from "../cents.js";
import { RULES } from "../rules.js";
import { type Carrier, type Category, TODAY } from "../terms.js";
import { type Account, type Address, type Coupon, spellOn, subtotalOf } from "./account.js";
import type { Product } from "./store.js";
import { subsetsOf } from "./subsets.js";

// The figures of a new order, none of whose items is bulky.

export type Item = { itemId: string; name: string; category: Category; price: number };
export type Route = { address: Address; carrier: Carrier };

/** The values of the rules for one customer, route and day, in cents. */
export interface Terms {
  threshold: number;
  discount: number;
  postage: number;
  waiverMinimum: number;
}

export const caseToday = (account: Account, { address, carrier }: Route) => ({
  tier: spellOn(account, TODAY).tier,
  zone: address.zone,
  carrier,
  date: TODAY,
});

export function termsFor(account: Account, route: Route, { look }: Reading): Terms {
  const facts = caseToday(account, route);
  return {
    threshold: cents(look(RULES.basketThreshold, facts)),
    discount: cents(look(RULES.basketDiscount, facts)),
    postage: cents(look(RULES.postage, facts)),
    waiverMinimum: cents(look(RULES.waiverMinimum, facts)),
  };
}

export function itemsOf(account: Account, product: Product, variants: VariantRecord[], { look }: Reading): Item[] {
  const { name, category } = product;
  const share = look(RULES.memberDiscount, { tier: spellOn(account, TODAY).tier, category, date: TODAY });
  return variants.map(({ item_id: itemId, price }) => ({
    itemId,
    name,
    category,
    price: cents(price) - percentOf(cents(price), share),
  }));
}

/** Every set of these coupons that one order may have, the empty one first. */
export function stacksOf(owned: readonly Coupon[], limit: number): Coupon[][] {
  const valid = owned.filter(({ used, expiresOn }) => !used && expiresOn >= TODAY);
  return subsetsOf(valid, limit).filter((coupons) => {
    const categories = coupons.flatMap(({ category }) => category ?? []);
    return (
      new Set(categories).size === categories.length &&
      (coupons.length < 2 || coupons.every(({ stackable }) => stackable))
    );
  });
}

/** The total is infinite if the items do not qualify for one of the coupons. */
export function totalFor(items: readonly Item[], subtotal: number, coupons: readonly Coupon[], terms: Terms): number {
  let goods = subtotal;
  let discount = subtotal >= terms.threshold ? terms.discount : 0;
  for (const { off, category, minimum } of coupons) {
    if (subtotal < cents(minimum)) return Infinity;
    let base = 0;
    if (category) {
      for (const item of items) if (item.category === category) base += item.price;
      if (base === 0) return Infinity;
      discount = 0;
    }
    goods -= category ? percentOf(base, off) : cents(off);
  }
  goods -= discount;
  return goods + (goods >= terms.waiverMinimum ? 0 : terms.postage);
}

/** Charges an order to the Visa, and spends its coupons. */
export function checkOut(account: Account, route: Route, items: readonly Item[], coupons: Coupon[], terms: Terms) {
  const subtotal = subtotalOf(items);
  const total = totalFor(items, subtotal, coupons, terms);
  for (const coupon of coupons) coupon.used = true;
  const action: Action = {
    tool: "place_order",
    arguments: {
      user_id: account.person.id,
      item_ids: items.map(({ itemId }) => itemId),
      coupon_codes: coupons.map(({ code }) => code),
      carrier: route.carrier,
      address_id: route.address.id,
      payments: [{ payment_method_id: account.card.id, amount: total / 100 }],
    },
  };
  const prices = items.map(({ name, itemId, price }) => `${name} ${itemId} at ${usd(price)}`).join(", ");
  const used = coupons.map(
    ({ code, off, category, minimum }) =>
      `${code} (${category ? `${off}% off ${category}` : `$${off}`} from $${minimum})`,
  );
  const why = `After the member discount, ${prices} make a subtotal of ${usd(subtotal)}. With ${used.join(" and ") || "no coupon"}, and any basket discount and postage, the total is ${usd(total)}.`;
  return { action, why };
}
