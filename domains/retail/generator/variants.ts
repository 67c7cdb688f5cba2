import { sumMoney } from "../money.js";
import type { LineRecord, VariantRecord } from "../records.js";
import type { Customer } from "./database.js";
import { ensure, pickFrom } from "./draw.js";

export type Swap = { line: LineRecord; variant: VariantRecord };

/** The options in which a variant differs from what was bought. */
export function differences({ line, variant }: Swap): [name: string, value: string][] {
  return Object.entries(variant.options).filter(([name, value]) => line.options[name] !== value);
}

export const priceDifference = (swaps: readonly Swap[]): number =>
  sumMoney(swaps.flatMap(({ line, variant }) => [variant.price, -line.price]));

/** A swap of the line for a variant that differs in this many options. */
export function drawSwap(customer: Customer, { line = customer.line(), changes = 1, available = true } = {}): Swap {
  const swaps = customer.shop.variantsOf(line).map((variant) => ({ line, variant }));
  const fitting = swaps.filter((swap) => swap.variant.available === available && differences(swap).length === changes);
  return pickFrom(customer.random, fitting);
}

/** What is in stock of the line's product, cheapest first. */
export function inStock({ shop }: Customer, line: LineRecord): VariantRecord[] {
  return shop
    .variantsOf(line)
    .filter(({ available }) => available)
    .sort((a, b) => a.price - b.price);
}

export function swapFor(line: LineRecord, variant: VariantRecord | undefined): Swap {
  ensure(variant && variant.item_id !== line.item_id);
  return { line, variant };
}

export function downgrade(customer: Customer, line = customer.line()): Swap {
  const swap = swapFor(line, inStock(customer, line)[0]);
  ensure(priceDifference([swap]) < 0);
  return swap;
}
