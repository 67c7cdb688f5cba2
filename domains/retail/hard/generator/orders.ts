import type { Random } from "../../../../src/define.js";
import { addDays } from "../../../common/hard/days.js";
import { type Scene, suppose, Unsuitable } from "../../../common/hard/part.js";
import type { Rule } from "../../../common/hard/rule.js";
import type { Book, Reading } from "../../../common/hard/rulebook.js";
import { chance } from "../../generator/draw.js";
import type { VariantRecord } from "../../records.js";
import { cents, percentOf } from "../cents.js";
import { RULES } from "../rules.js";
import { CARRIERS, DAYS, TODAY } from "../terms.js";
import { type Account, caseOf, type Line, type Order } from "./account.js";
import { dueDay, rightPrice, tally } from "./pricing.js";
import { type Product, storeOf, variantsOf } from "./store.js";

/** An order this old has been delivered, even at the end of the longest transit time and grace period. */
export const SETTLED = 14;

export interface Spec extends Partial<Pick<Order, "status" | "address" | "method">> {
  /** The least and the most days since it was placed. */
  age?: [number, number];
  size?: number;
  among?(product: Product): boolean;
  /** Makes it likely that an exception or a notice of one of these rules concerns the order. */
  twists?: readonly Rule[];
}

/** A reading for drawing rows, which explains nothing. */
export function quietly(book: Book): Reading {
  const reading = book.reading();
  return { ...reading, look: reading.peek };
}

/** The first draw that fits. Drawing again here is far cheaper than starting the task again. */
export function until<T>(what: string, draw: () => T, fits: (drawn: T) => unknown, tries = 150): T {
  for (let left = tries; left > 0; left--) {
    const drawn = draw();
    if (fits(drawn)) return drawn;
  }
  throw new Unsuitable(what);
}

export const salePrice = (regular: number, percentOff: number): number => regular - percentOf(regular, percentOff);

export function lineOf({ name, category, bulky, sales }: Product, variant: VariantRecord, day: string): Line {
  const sale = sales.find(({ firstDay, lastDay }) => firstDay <= day && day <= lastDay);
  const listPrice = salePrice(cents(variant.price), sale?.percentOff ?? 0);
  return { itemId: variant.item_id, name, category, bulky, listPrice, onSale: Boolean(sale), price: listPrice };
}

function dayFor({ tiers }: Account, random: Random, [least, most]: [number, number], twisted?: string): string {
  const aroundSwitch = chance(random, 0.12) ? addDays(random.pick(tiers).since, -random.int(0, 1)) : undefined;
  const wanted = aroundSwitch ?? twisted;
  const fits = wanted && addDays(TODAY, -most) <= wanted && wanted <= addDays(TODAY, -least);
  return fits ? wanted : addDays(TODAY, -random.int(least, most));
}

/** An order with every figure right. It has no id until it is kept. */
export function drawOrder(account: Account, { random, book }: Scene, spec: Spec = {}): Order {
  const { status = "delivered", size = random.pick([1, 1, 2, 2, 3]), among = () => true, twists } = spec;
  const twist: Record<string, string | undefined> =
    twists && chance(random, 0.6) ? book.twist(random.pick(twists), random) : {};
  const placedOn = dayFor(account, random, spec.age ?? (status === "delivered" ? [SETTLED, DAYS] : [1, 2]), twist.date);
  const shelf = random.shuffle(storeOf(random).products.filter(among));
  const lead = shelf.find(({ category }) => category === twist.category) ?? shelf[0];
  suppose(lead, "a product fits");
  const buy = (product: Product) => lineOf(product, random.pick(variantsOf(product)), placedOn);
  const { home, away, card, paypal, gift } = account;
  const order: Order = {
    id: "",
    status,
    placedOn,
    deliveredOn: placedOn,
    carrier: CARRIERS.find((carrier) => carrier === twist.carrier) ?? random.pick(CARRIERS),
    address:
      spec.address ?? [home, ...away].find(({ zone }) => zone === twist.zone) ?? random.pick([home, home, ...away]),
    method: spec.method ?? random.pick([card, card, card, paypal, paypal, gift]),
    lines: [
      buy(lead),
      ...shelf
        .filter((product) => product !== lead)
        .slice(0, size - 1)
        .map(buy),
    ],
    discount: 0,
    shipping: 0,
    points: 0,
    credits: [],
    returns: [],
    claims: [],
  };
  const reading = quietly(book);
  for (const line of order.lines) line.price = rightPrice(account, order, line, reading);
  tally(account, order, reading);
  const grace = reading.look(RULES.gracePeriod, caseOf(account, order, placedOn));
  order.deliveredOn = addDays(dueDay(account, order, reading), random.int(-1, grace));
  return order;
}

export function keep(account: Account, { random }: Scene, order: Order): Order {
  order.id = `#W${storeOf(random).shop.newDigits(8)}`;
  account.orders.push(order);
  return order;
}

export function addOrder(account: Account, scene: Scene, spec: Spec = {}, fits = (_: Order): unknown => true): Order {
  return keep(
    account,
    scene,
    until("an order fits its part", () => drawOrder(account, scene, spec), fits),
  );
}

/** A way to pay that can also be charged. */
export const chargeable = ({ card, paypal }: Account, random: Random) => random.pick([card, paypal]);

/** Some day after the delivery and before today. */
export function daySince({ deliveredOn }: Order, random: Random): string {
  const day = addDays(deliveredOn, random.int(0, 6));
  return day < TODAY ? day : deliveredOn;
}
