import { cents, percentOf, sum } from "../cents.js";
import { type Carrier, type Category, TODAY } from "../terms.js";
import { type Coupon, subtotalOf } from "./account.js";
import { subsetsOf } from "./subsets.js";

export type Choice = { itemId: string; category: Category; price: number };
export type Route = { carrier: Carrier; days: number; postage: number; waiverMinimum: number };

/** The values of the rules for one customer, address and day, in cents. */
export interface Terms {
  threshold: number;
  discount: number;
  couponLimit: number;
  routes: Route[];
}

function goTogether(coupons: readonly Coupon[]): boolean {
  const categories = coupons.flatMap(({ category }) => category ?? []);
  return (
    new Set(categories).size === categories.length &&
    (coupons.length < 2 || coupons.every(({ stackable }) => stackable))
  );
}

function worthOf({ off, category, minimum }: Coupon, items: readonly Choice[]): number {
  if (subtotalOf(items) < cents(minimum)) return 0;
  return category ? percentOf(subtotalOf(items.filter((item) => item.category === category)), off) : cents(off);
}

/** Every allowed way to buy one of each list of items, none of which is bulky. */
export function checkouts(needs: readonly Choice[][], owned: readonly Coupon[], terms: Terms) {
  const valid = owned.filter(({ used, expiresOn }) => !used && expiresOn >= TODAY);
  const baskets = needs.reduce<Choice[][]>(
    (some, picks) => some.flatMap((items) => picks.map((pick) => [...items, pick])),
    [[]],
  );
  return baskets.flatMap((items) => {
    const subtotal = subtotalOf(items);
    const worth = new Map(valid.map((coupon) => [coupon, worthOf(coupon, items)]));
    const stacks = subsetsOf(
      valid.filter((coupon) => worth.get(coupon)),
      terms.couponLimit,
    ).filter(goTogether);
    return stacks.flatMap((coupons) => {
      const discount = subtotal >= terms.threshold && coupons.every(({ category }) => !category) ? terms.discount : 0;
      const saved = sum(coupons.map((coupon) => worth.get(coupon) ?? 0));
      const goods = subtotal - discount - saved;
      return terms.routes.map((route) => {
        const shipping = goods >= route.waiverMinimum ? 0 : route.postage;
        return { items, coupons, route, subtotal, discount, saved, shipping, total: goods + shipping };
      });
    });
  });
}
