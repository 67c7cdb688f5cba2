import type { Random } from "../../../../src/define.js";
import { addDays } from "../../../common/hard/days.js";
import { Shop } from "../../generator/database.js";
import type { ProductRecord } from "../../records.js";
import { CATEGORIES, type Category, DAYS, TODAY } from "../terms.js";

export type Sale = { firstDay: string; lastDay: string; percentOff: number };
export type Product = ProductRecord & { category: Category; bulky: boolean; sales: Sale[] };
export type Store = { shop: Shop; products: Product[] };

const SHELVES: Record<Category, RegExp> = {
  kitchen: /Kettle|Knife|Oven|Mixer|Cooler/,
  outdoor: /Jacket|Tent|Bag|Helmet|Hose|Pad|Feeder|Hammock/,
  electronics: /Speaker|Monitor|Player|Telescope|Drill|Humidifier/,
  furnishings: /./,
};
const BULKY = /Tent|Desk|Rug|Bookcase|Cooler|Telescope/;

/** They never overlap, and the last is over before today. */
function inventSales(random: Random): Sale[] {
  const sales: Sale[] = [];
  for (let back = DAYS - random.int(0, 25); back > 10; back -= random.int(14, 45)) {
    const firstDay = addDays(TODAY, -back);
    sales.push({ firstDay, lastDay: addDays(firstDay, random.int(2, 7)), percentOff: random.int(8, 35) });
  }
  return sales;
}

const stores = new WeakMap<Random, Store>();

/** The catalogue and the source of ids that all customers of one dataset share. */
export function storeOf(random: Random): Store {
  const known = stores.get(random);
  if (known) return known;
  const shop = new Shop(random);
  const products = shop.catalogue.map((product) => ({
    ...product,
    category: CATEGORIES.find((category) => SHELVES[category].test(product.name)) ?? "furnishings",
    bulky: BULKY.test(product.name),
    sales: inventSales(random),
  }));
  const store = { shop, products };
  stores.set(random, store);
  return store;
}

export const variantsOf = ({ variants }: Product) => Object.values(variants);
