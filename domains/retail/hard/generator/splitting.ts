import { type Coupon, subtotalOf } from "./account.js";
import { type Item, type Terms, totalFor } from "./checkout.js";

/** The items of each of three orders, as bits. An order with no items is not placed. */
type Shares = [number, number, number];
type Split = { total: number; orders: { items: Item[]; coupons: Coupon[] }[] };

/** The ways to buy some items in at most three orders, with each coupon used once at most. */
export class Splits {
  private readonly baskets: Item[][] = [[]];
  /** For each basket, its total with each stack of coupons. */
  private readonly totals: number[][] = [];
  /** Each basket's least total if no other order wanted its coupons. */
  private readonly floors: number[] = [];
  /** The coupons of each stack, as bits. */
  private readonly spent: number[];

  constructor(
    private readonly items: readonly Item[],
    private readonly stacks: readonly Coupon[][],
    terms: Terms,
  ) {
    for (const item of items) this.baskets.push(...this.baskets.map((some) => [...some, item]));
    for (const basket of this.baskets) {
      const subtotal = subtotalOf(basket);
      const totals = subtotal === 0 ? [0] : [];
      if (subtotal > 0) for (const stack of stacks) totals.push(totalFor(basket, subtotal, stack, terms));
      this.totals.push(totals);
      this.floors.push(Math.min(...totals));
    }
    const coupons = [...new Set(stacks.flat())];
    this.spent = stacks.map((stack) => stack.reduce((bits, coupon) => bits | (1 << coupons.indexOf(coupon)), 0));
  }

  /** The two cheapest splits, found exactly. */
  cheapest(): Split[] {
    let best: Split[] = [];
    let ceiling = Infinity;
    const keep = (split: Split) => {
      best = [...best, split].sort((a, b) => a.total - b.total).slice(0, 2);
      ceiling = best[1]?.total ?? Infinity;
      return ceiling;
    };
    const all = this.baskets.length - 1;
    // The first order has the first item, and the second the first that is left, so no split comes twice.
    for (let first = 1; first <= all; first += 2) {
      const rest = all ^ first;
      const free = rest & (rest - 1);
      for (let third = free; ; third = (third - 1) & free) {
        this.deal(first, rest ^ third, third, ceiling, keep);
        if (third === 0) break;
      }
    }
    return best;
  }

  /** The least total that dealing the items out in a few plain ways reaches, after moves and swaps that save. */
  greedyTotal(): number {
    const listed = [...this.items];
    const byPrice = listed.toSorted((a, b) => b.price - a.price);
    const byCategory = byPrice.toSorted((a, b) => (a.category < b.category ? -1 : Number(a.category > b.category)));
    const inTurn = listed.map((item) => byPrice.indexOf(item) % 3);
    const inThirds = (sorted: Item[]) => listed.map((item) => Math.floor((3 * sorted.indexOf(item)) / listed.length));
    const starts = [inTurn, inThirds(byPrice), inThirds(byCategory)];
    return Math.min(...starts.map((places) => this.improve(places, Infinity)));
  }

  /** `places` says which order has each item. */
  private improve(places: readonly number[], total: number): number {
    const now = places.reduce<Shares>((shares, place, at) => flip(shares, place, 1 << at), [0, 0, 0]);
    let [best, least] = [places, total];
    const tryOut = (shares: Shares, next: () => number[]) =>
      this.deal(...shares, least, (split) => {
        [best, least] = [next(), split.total];
        return least;
      });
    for (const [at, from] of places.entries()) {
      const move = (to: number, bits: number) => flip(flip(now, from, bits), to, bits);
      for (const to of [0, 1, 2]) tryOut(move(to, 1 << at), () => places.with(at, to));
      for (const [other, to] of places.slice(0, at).entries()) {
        if (to !== from) tryOut(move(to, (1 << at) | (1 << other)), () => places.with(at, to).with(other, from));
      }
    }
    return least < total ? this.improve(best, least) : total;
  }

  /** Hands `keep` each way to deal the coupons that costs less than the ceiling. It answers with the new ceiling. */
  private deal(a: number, b: number, c: number, ceiling: number, keep: (split: Split) => number): void {
    const { floors, totals, spent } = this;
    if ((floors[a] ?? 0) + (floors[b] ?? 0) + (floors[c] ?? 0) >= ceiling) return;
    const shares = [a, b, c];
    const dealt: number[] = [];
    let limit = ceiling;
    const visit = (at: number, floor: number, used: number): void => {
      const share = shares[at];
      if (share === undefined) {
        const orders = shares.map((bits, order) => ({
          items: this.baskets[bits] ?? [],
          coupons: this.stacks[dealt[order] ?? 0] ?? [],
        }));
        limit = keep({ total: floor, orders: orders.filter(({ items }) => items.length > 0) });
        return;
      }
      totals[share]?.forEach((total, stack) => {
        const [next, bits] = [floor - (floors[share] ?? 0) + total, spent[stack] ?? 0];
        if (next >= limit || used & bits) return;
        dealt[at] = stack;
        visit(at + 1, next, used | bits);
      });
    };
    visit(0, (floors[a] ?? 0) + (floors[b] ?? 0) + (floors[c] ?? 0), 0);
  }
}

function flip([...shares]: Shares, order: number, bits: number): Shares {
  shares[order] = (shares[order] ?? 0) ^ bits;
  return shares;
}
