import { addDays } from "../../../../common/hard/days.js";
import { type Part, type Scene, suppose, theLeast } from "../../../../common/hard/part.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { cents, percentOf, sum, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { CARRIERS, TODAY } from "../../terms.js";
import { type Account, type Address, type Coupon, spellOn } from "../account.js";
import { type Choice, checkouts, type Terms } from "../checkout.js";
import { quietly, until } from "../orders.js";
import { listed, request, spokenDay, the } from "../request.js";
import { type Product, storeOf, variantsOf } from "../store.js";

/** A product, in any variant that has this value of an option. */
type Need = { product: Product; option: string; value: string };

const fitting = ({ product, option, value }: Need) =>
  variantsOf(product).filter(({ available, options }) => available && options[option] === value);

function drawNeeds({ random }: Scene): Need[] {
  const range = storeOf(random).products.filter(
    (product) => !product.bulky && variantsOf(product).every(({ price }) => price > 40 && price < 150),
  );
  const needs = random.shuffle(range).flatMap((product) => {
    const [[option = "", value = ""] = []] = Object.entries(random.pick(variantsOf(product)).options);
    return fitting({ product, option, value }).length > 1 ? [{ product, option, value }] : [];
  });
  suppose(needs.length >= 3, "three products leave a choice");
  return needs.slice(0, 3);
}

function picksFor(account: Account, need: Need, { look }: Reading): Choice[] {
  const { category } = need.product;
  const share = look(RULES.memberDiscount, { tier: spellOn(account, TODAY).tier, category, date: TODAY });
  return fitting(need).map(({ item_id, price }) => ({
    itemId: item_id,
    category,
    price: cents(price) - percentOf(cents(price), share),
  }));
}

function termsFor(account: Account, { zone }: Address, { look }: Reading): Terms {
  const facts = { tier: spellOn(account, TODAY).tier, zone, date: TODAY };
  return {
    threshold: cents(look(RULES.basketThreshold, facts)),
    discount: cents(look(RULES.basketDiscount, facts)),
    couponLimit: look(RULES.couponLimit, facts),
    routes: CARRIERS.map((carrier) => ({
      carrier,
      days: look(RULES.transitTime, { ...facts, carrier }),
      postage: cents(look(RULES.postage, { ...facts, carrier })),
      waiverMinimum: cents(look(RULES.waiverMinimum, { ...facts, carrier })),
    })),
  };
}

/** Two dollar coupons need a little more than the cheapest basket, so that a dearer variant may pay for itself. */
function drawCoupons({ random, level }: Scene, needs: readonly Need[], cheapest: number): Coupon[] {
  const coupon = (off: number, more: Partial<Coupon> = {}): Coupon => ({
    code: `SAVE${storeOf(random).shop.newDigits(7)}`,
    off,
    category: null,
    minimum: 10 * random.int(3, Math.floor(cheapest / 1000)),
    stackable: true,
    expiresOn: addDays(TODAY, random.pick([0, 0, 9, 30, 75])),
    used: false,
    ...more,
  });
  const above = (least: number, most: number) => ({ minimum: Math.ceil(cheapest / 100) + random.int(least, most) });
  const onCategory = () => coupon(random.int(10, 30), { category: random.pick(needs).product.category });
  return [
    coupon(random.int(14, 26), above(1, 10)),
    coupon(random.int(20, 36), above(11, 32)),
    coupon(random.int(6, 14)),
    coupon(random.int(26, 44), { stackable: false }),
    coupon(random.int(25, 40), random.pick([{ expiresOn: addDays(TODAY, -1) }, { used: true }])),
    ...Array.from({ length: level < 5 ? 2 : 3 }, onCategory),
  ];
}

export const cheapestBasket: Part<Account> = {
  name: "cheapest-basket",
  from: 3,
  draw(drawn, scene) {
    const { random, say, book } = scene;
    const drawing = quietly(book);
    const needs = drawNeeds(scene);
    const leastOf = (need: Need) => Math.min(...picksFor(drawn, need, drawing).map(({ price }) => price));
    const cheapest = sum(needs.map(leastOf));
    const timesTo = (to: Address) =>
      termsFor(drawn, to, drawing)
        .routes.map(({ days }) => days)
        .sort((a, b) => a - b);
    const address = until(
      "the carriers differ in speed",
      () => random.pick([drawn.home, ...drawn.away]),
      (to) => new Set(timesTo(to)).size > 1,
    );
    const allowed = (timesTo(address).at(-1) ?? 0) - 1;
    const waysFor = (account: Account, coupons: readonly Coupon[], reading: Reading) => {
      const terms = termsFor(account, address, reading);
      const routes = terms.routes.filter(({ days }) => days <= allowed);
      return checkouts(
        needs.map((need) => picksFor(account, need, reading)),
        coupons,
        { ...terms, routes },
      );
    };
    const rewardsDearer = (coupons: Coupon[]) =>
      waysFor(drawn, coupons, drawing).reduce((a, b) => (b.total < a.total ? b : a)).subtotal > cheapest;
    drawn.coupons = until(
      "the cheapest variants are not the cheapest order",
      () => drawCoupons(scene, needs, cheapest),
      rewardsDearer,
      6,
    );
    const by = spokenDay(addDays(TODAY, allowed));
    const wanted = listed(needs.map(({ product, option, value }) => `${the(product)} (${option}: ${value})`));
    const { card, gift } = drawn;
    return request(scene, {
      line: say(
        `I want to place a new order for one each of ${wanted}, and nothing else. The other options don't matter. It must reach my ${address.label} address by ${by}, or on that day. Choose the variants, my coupons and the carrier so that the total is as low as it can be, and the faster carrier if two tie. Use up my gift card first, and put the rest on my Visa.`,
        `Order just these for me, a single one apiece: ${wanted}, in any version. Delivery is to my ${address.label}, due ${by} at the latest. All I care about is the smallest possible total, so mix versions, carriers and the coupons I hold as you see fit, with speed breaking a tie. Take what you can from the gift card and charge the remainder to my Visa.`,
      ),
      facts: {
        address: `It's my saved ${address.label} address, in ${address.city}.`,
        "payment method": `My gift card first, and the rest on my Visa ending in ${card.lastFour}.`,
      },
      goals: [
        {
          want: `place a new order for ${listed(needs.map(({ product }) => the(product)))}`,
          accepts: ["book the order", "purchase the items", "apply my coupons"],
        },
      ],
      articles: ["Placing an order", "Coupons", "Delivery zones"],
      solve(account, reading) {
        const all = waysFor(account, account.coupons, reading);
        const best = theLeast(all, ({ total, route }) => total + route.days / 100);
        const fromGift = Math.min(account.balance, best.total);
        account.balance -= fromGift;
        const shares = [[gift.id, fromGift] as const, [card.id, best.total - fromGift] as const].filter(
          ([, share]) => share > 0,
        );
        const order = {
          user_id: account.person.id,
          item_ids: best.items.map(({ itemId }) => itemId),
          coupon_codes: best.coupons.map(({ code }) => code),
          carrier: best.route.carrier,
          address_id: address.id,
          payments: shares.map(([id, share]) => ({ payment_method_id: id, amount: share / 100 })),
        };
        return {
          actions: [
            { tool: "list_all_product_types", arguments: {} },
            ...needs.map(({ product }) => ({
              tool: "get_product_details",
              arguments: { product_id: product.product_id },
            })),
            { tool: "place_order", arguments: order },
          ],
          why: [
            `Of ${all.length} allowed orders, the cheapest has items at ${listed(best.items.map(({ price }) => usd(price)))}.`,
            `Its subtotal of ${usd(best.subtotal)}, less a basket discount of ${usd(best.discount)} and coupons of ${usd(best.saved)}, plus ${usd(best.shipping)} for ${order.carrier}, makes ${usd(best.total)}. The gift card pays ${usd(fromGift)}.`,
          ],
        };
      },
    });
  },
};
