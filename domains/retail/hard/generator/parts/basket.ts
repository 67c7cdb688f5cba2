import { addDays } from "../../../../common/hard/days.js";
import { type Part, type Scene, suppose } from "../../../../common/hard/part.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { sum } from "../../../../common/sum.js";
import { cents, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { CARRIERS, TODAY } from "../../terms.js";
import { type Account, type Coupon, subtotalOf } from "../account.js";
import {
  caseToday,
  checkOut,
  type Item,
  itemsOf,
  type Route,
  stacksOf,
  type Terms,
  termsFor,
  totalFor,
} from "../checkout.js";
import { Knapsack } from "../knapsack.js";
import { quietly, until } from "../orders.js";
import { listed, request, the } from "../request.js";
import { Splits } from "../splitting.js";
import { type Product, storeOf, variantsOf } from "../store.js";

const CATALOGUE = { tool: "list_all_product_types", arguments: {} };

const inStock = (product: Product) => variantsOf(product).filter(({ available }) => available);

const shelfOf = ({ random }: Scene): Product[] =>
  storeOf(random).products.filter(
    (product) => !product.bulky && inStock(product)[0] && variantsOf(product).every(({ price }) => price < 260),
  );

const drawRoute = ({ home, away }: Account, { random }: Scene): Route => ({
  address: random.pick([home, ...away]),
  carrier: random.pick(CARRIERS),
});

const ordering = ({ card }: Account, { address }: Route, products: readonly Product[]) => ({
  facts: {
    address: `It's my saved ${address.label} address, in ${address.city}.`,
    "payment method": `All of it on my Visa ending in ${card.lastFour}.`,
  },
  goals: [
    {
      want: `place a new order for ${listed(products.map(the))}`,
      accepts: ["book the order", "purchase the items", "apply my coupons"],
    },
  ],
});

/** Coupon minimums are multiples of this many dollars. */
const STEP = 5;

/** Three shares of ten products, in variants that pass a multiple of the step by a few cents in each share. */
function drawShares({ random }: Scene, shelf: readonly Item[][]) {
  const mixed = random.shuffle(shelf);
  suppose(mixed.length >= 10, "ten products are in stock");
  return [mixed.slice(0, 3), mixed.slice(3, 7), mixed.slice(7, 10)].map((products) =>
    until(
      "a share leaves little slack",
      () => products.map((items) => random.pick(items)),
      (items) => subtotalOf(items) % cents(STEP) <= 30,
      400,
    ),
  );
}

/** Whether discount and postage are the same at every coupon's minimum. If not, a loose split wins, and many tie. */
function isEven(coupons: readonly Coupon[], terms: Terms): boolean {
  const extras = coupons
    .filter(({ category, stackable }) => !category && !stackable)
    .map((coupon) => totalFor([], cents(coupon.minimum), [coupon], terms) - cents(coupon.minimum - coupon.off));
  return new Set(extras).size === 1;
}

/**
 * Three coupons just fit one split of the items. The others save in the same proportion to their minimums, so several
 * sets of three look as good, and only a search shows which the items can meet.
 */
function drawCoupons({ random }: Scene, shares: readonly Item[][]): Coupon[] {
  const coupon = (minimum: number, more: Partial<Coupon> = {}): Coupon => ({
    code: "",
    off: minimum / STEP - 8,
    category: null,
    minimum,
    stackable: false,
    expiresOn: addDays(TODAY, random.pick([0, 9, 30, 75])),
    used: false,
    ...more,
  });
  const minimums = shares.map((share) => Math.floor(subtotalOf(share) / 100)).sort((a, b) => a - b);
  const [small = 0, middle = 0, large = 0] = minimums;
  const near = minimums.flatMap((minimum) => [1, -1].map((sign) => minimum + sign * STEP * random.int(1, 4)));
  return [
    ...[...new Set([small, middle, ...near])].filter((minimum) => minimum !== large).map((minimum) => coupon(minimum)),
    coupon(large, { stackable: true, off: large / STEP - 20 }),
    coupon(large, { stackable: true, off: 12 }),
    coupon(small, { off: random.int(6, 10), category: random.pick(shares.flat()).category }),
    coupon(small, { off: small / STEP, ...random.pick([{ expiresOn: addDays(TODAY, -1) }, { used: true }]) }),
  ];
}

const splitsFor = (account: Account, route: Route, items: Item[], coupons: readonly Coupon[], reading: Reading) =>
  new Splits(
    items,
    stacksOf(coupons, reading.look(RULES.couponLimit, caseToday(account, route))),
    termsFor(account, route, reading),
  );

export const splitBasket: Part<Account> = {
  name: "split-basket",
  from: 3,
  draw(drawn, scene) {
    const { random, say, book } = scene;
    const drawing = quietly(book);
    const shelf = shelfOf(scene)
      .filter((product) => variantsOf(product).every(({ price }) => price > 45))
      .map((product) => itemsOf(drawn, product, inStock(product), drawing));
    const routes = [drawn.home, ...drawn.away]
      .flatMap((address) => CARRIERS.map((carrier) => ({ address, carrier })))
      .map((route) => ({ route, terms: termsFor(drawn, route, drawing) }));
    const drawBasket = () => {
      const shares = drawShares(scene, shelf);
      const coupons = drawCoupons(scene, shares);
      const route = random.shuffle(routes).find(({ terms }) => isEven(coupons, terms))?.route;
      return { route, items: random.shuffle(shares.flat()), coupons };
    };
    const { route, items, coupons } = until(
      "one split is best, and takes a search",
      drawBasket,
      ({ route, items, coupons }) => {
        if (!route) return false;
        const splits = splitsFor(drawn, route, items, coupons, drawing);
        const [best, next] = splits.cheapest();
        const gap = best && next ? next.total - best.total : 0;
        return best && gap > 0 && gap <= cents(5) && splits.greedyTotal() > best.total;
      },
      60,
    );
    suppose(route, "a route fits");
    const wants = items.flatMap(({ itemId }) =>
      storeOf(random).products.flatMap((product) => {
        const variant = product.variants[itemId];
        return variant ? [{ product, variant }] : [];
      }),
    );
    const products = wants.map(({ product }) => product);
    drawn.coupons = coupons;
    for (const coupon of drawn.coupons) coupon.code = `SAVE${storeOf(random).shop.newDigits(7)}`;
    const wanted = listed(wants.map(({ product, variant }) => `${the(product)} (item ${variant.item_id})`));
    const { address, carrier } = route;
    return request(scene, {
      line: say(
        `I want to buy one each of ${wanted}, and nothing else. Place them as one, two or three new orders, all with ${carrier} to my ${address.label} address and all on my Visa. Divide the items and my coupons among the orders so that the totals add up to the lowest sum possible, to the cent.`,
        `Order just these for me, a single one apiece: ${wanted}. You may split them into as many as three orders, each going by ${carrier} to my ${address.label} and charged to my Visa alone. All I care about is paying the very least overall, so group them and spend the coupons I hold in whatever way achieves that.`,
      ),
      ...ordering(drawn, route, products),
      articles: ["Placing an order", "Coupons", "Delivery zones"],
      solve(account, reading) {
        const priced = wants.flatMap(({ product, variant }) => itemsOf(account, product, [variant], reading));
        const [best, next] = splitsFor(account, route, priced, account.coupons, reading).cheapest();
        suppose(best && next && best.total < next.total, "one split is best");
        const terms = termsFor(account, route, reading);
        const placed = best.orders.map(({ items, coupons }) => checkOut(account, route, items, coupons, terms));
        return {
          actions: [
            CATALOGUE,
            ...wants.map(({ variant }) => ({ tool: "get_item_details", arguments: { item_id: variant.item_id } })),
            ...placed.map(({ action }) => action),
          ],
          why: [
            `Of all splits into three orders or fewer, the cheapest costs ${usd(best.total)} and the next ${usd(next.total)}.`,
            ...placed.map(({ why }) => why),
          ],
        };
      },
    });
  },
};

/** A product, in any of three to five variants that have this value of an option. */
function drawNeeds(scene: Scene, shelf: readonly Product[]) {
  return scene.random.shuffle(shelf).flatMap((product) => {
    const stock = inStock(product);
    const [[option = "", value = ""] = []] = Object.entries(scene.random.pick(stock).options);
    const variants = stock.filter(({ options }) => options[option] === value);
    return variants.length >= 3 && variants.length <= 5 ? [{ product, option, value, variants }] : [];
  });
}

export const fullBudget: Part<Account> = {
  name: "full-budget",
  from: 3,
  draw(drawn, scene) {
    const { random, say, book, level } = scene;
    const drawing = quietly(book);
    const count = level < 4 ? 7 : 8;
    const shelf = shelfOf(scene);
    const needs = until(
      "the choices are many, but not so many that totals tie",
      () => drawNeeds(scene, shelf).slice(0, count),
      (some) => {
        const choices = some.reduce((all, { variants }) => all * variants.length, 1);
        return some.length === count && choices >= 4000 && choices <= 30_000;
      },
    );
    const route = drawRoute(drawn, scene);
    const choicesFor = (account: Account, reading: Reading) => {
      const terms = termsFor(account, route, reading);
      // Spending the most under a cap is costing the least above a target, with the signs turned.
      const groups = needs.map(({ product, variants }) =>
        itemsOf(account, product, variants, reading).map((item) => ({ item, cost: -item.price, gain: -item.price })),
      );
      const [least = 0, most = 0] = [Math.min, Math.max].map((end) =>
        sum(groups.map((group) => end(...group.map(({ item }) => item.price)))),
      );
      suppose(
        least >= Math.max(terms.threshold, terms.waiverMinimum + terms.discount),
        "every choice gets the basket discount and free postage",
      );
      return {
        terms,
        knapsack: new Knapsack(groups),
        least,
        most,
        targetOf: (budget: number) => -cents(budget) - terms.discount,
      };
    };
    const choices = choicesFor(drawn, drawing);
    const dollarsAt = (share: number) =>
      Math.round((choices.least + share * (choices.most - choices.least) - choices.terms.discount) / 100);
    const budget = until(
      "one order is best, and takes a search",
      () => random.int(dollarsAt(0.3), dollarsAt(0.7)),
      (budget) => choices.knapsack.needsSearch(choices.targetOf(budget), 25),
      60,
    );
    const wanted = listed(needs.map(({ product, option, value }) => `${the(product)} (${option}: ${value})`));
    const { address, carrier } = route;
    const products = needs.map(({ product }) => product);
    return request(scene, {
      line: say(
        `My employer repays one order of up to $${budget}, and what I don't spend is lost. Place a new order for one each of ${wanted}, and nothing else. Choose the other options so that the order's total is as high as it can be, to the cent, without going over $${budget}. Use no coupons, send it with ${carrier} to my ${address.label} address, and put it all on my Visa.`,
        `I have a grant of $${budget} for a single purchase, and I want to leave as few cents of it unspent as possible. Order these, a single one apiece and no extras: ${wanted}. Beyond the options named any version will do, so pick those that bring the final total closest to $${budget} while not exceeding it. No coupon goes on this one. It ships by ${carrier} to my ${address.label}, charged to my Visa alone.`,
      ),
      ...ordering(drawn, route, products),
      articles: ["Placing an order", "Delivery zones"],
      solve(account, reading) {
        const { terms, knapsack, targetOf } = choicesFor(account, reading);
        const { best, next, count } = knapsack.solve(targetOf(budget));
        const items = best.options.map(({ item }) => item);
        const { action, why } = checkOut(account, route, items, [], terms);
        return {
          actions: [
            CATALOGUE,
            ...products.map(({ product_id }) => ({ tool: "get_product_details", arguments: { product_id } })),
            action,
          ],
          why: [
            `Of ${count} choices of variants, one comes closest to $${budget}. The next leaves ${usd(next.cost - best.cost)} more unspent.`,
            why,
          ],
        };
      },
    });
  },
};
