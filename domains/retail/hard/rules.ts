import { counted, defineRule, dollars, oneOf, percent } from "../../common/hard/rule.js";
import { CARRIERS, CATEGORIES, POINTS_PER_BLOCK, REMEDIES, TIERS, ZONES } from "./terms.js";

const tier = { name: "tier", values: TIERS };
const category = { name: "category", values: CATEGORIES };
const carrier = { name: "carrier", values: CARRIERS };
const zone = { name: "zone", values: ZONES };
const payment = { name: "payment type", values: ["credit card", "PayPal", "gift card"] } as const;

const PLACED = "the day on which the order was placed";
const DELIVERED = "the day on which the order was delivered";
const ASKED = "the day of the customer's request";

export const RULES = {
  returnWindow: defineRule({
    name: "return window",
    about:
      "An item can be returned or exchanged only during this period, which runs from the day of delivery. Each item " +
      'of an order has its own. The steps are in "Returning items" and "Exchanging an item".',
    datedBy: PLACED,
    quantity: counted(15, 45, "day"),
    by: { category, tier },
  }),
  restockingFee: defineRule({
    name: "restocking fee",
    about:
      "This share of an item's net price is kept when it is returned opened. A sealed item bears none, and nor does " +
      'an exchange. "Returning items" has the other deductions.',
    datedBy: DELIVERED,
    quantity: percent(4, 28),
    by: { category, tier },
  }),
  labelFee: defineRule({
    name: "label fee",
    about:
      "A return needs one label for each order, however many items go back. This is taken off the refund, unless the " +
      "yearly allowance still has a free label.",
    datedBy: ASKED,
    quantity: dollars(4, 15, 0.25),
    by: { zone, tier },
  }),
  freeLabels: defineRule({
    name: "yearly allowance",
    about:
      "This is how many free return labels a customer gets in a calendar year. Every return of theirs that is dated " +
      "in this year and shows a free label counts against it, on any order and under any tier, today's included. " +
      "While one is left it must be used. If one request returns items of several orders, the order that was placed " +
      "first is served first.",
    datedBy: ASKED,
    quantity: counted(1, 3, "free label"),
    by: { tier },
  }),
  exchangeFee: defineRule({
    name: "exchange fee",
    about: 'This is charged for each item that is exchanged. "Exchanging an item" says how to work out the rest.',
    datedBy: ASKED,
    quantity: dollars(3, 18, 0.5),
    by: { category, tier },
  }),
  memberDiscount: defineRule({
    name: "member discount",
    about:
      "This share comes off the list price of each item, which gives the item's price. An item that is bought on " +
      'sale gets none: its price is its list price. If an order shows more, see "Correcting our mistakes".',
    datedBy: PLACED,
    quantity: percent(2, 16),
    by: { tier, category },
  }),
  basketThreshold: defineRule({
    name: "basket threshold",
    about:
      "An order gets the basket discount if its subtotal is this much or more. A return that takes the order below " +
      'it loses the discount, as "Returning items" explains.',
    datedBy: PLACED,
    quantity: dollars(110, 240, 5),
    by: { tier, zone },
  }),
  basketDiscount: defineRule({
    name: "basket discount",
    about:
      "This comes off an order once, if it reaches the basket threshold. It is not shared out among the items. An " +
      'order with a percentage coupon gets none: see "Coupons". If an order shows too little, see "Correcting our mistakes".',
    datedBy: PLACED,
    quantity: dollars(8, 30),
    by: { tier, zone },
  }),
  couponLimit: defineRule({
    name: "coupon limit",
    about: 'One order can use at most this many coupons. "Coupons" says which of them go together.',
    datedBy: PLACED,
    quantity: counted(2, 3, "coupon"),
    by: { tier, zone },
  }),
  postage: defineRule({
    name: "base postage",
    about:
      "An order's shipping fee is this amount, plus the bulky surcharge for each bulky item. The base postage is " +
      "waived if the order reaches the waiver minimum.",
    datedBy: PLACED,
    quantity: dollars(5, 24, 0.25),
    by: { carrier, zone, tier },
  }),
  waiverMinimum: defineRule({
    name: "waiver minimum",
    about:
      "Shipping is free of base postage if the order's subtotal, less its basket discount and any coupons, is this " +
      "much or more. The bulky surcharge is still due.",
    datedBy: PLACED,
    quantity: dollars(120, 380, 5),
    by: { carrier, tier },
  }),
  bulkySurcharge: defineRule({
    name: "bulky surcharge",
    about: "This is added to the shipping fee for each item that is marked bulky, even if the base postage is waived.",
    datedBy: PLACED,
    quantity: dollars(6, 20, 0.5),
    by: { zone, carrier },
  }),
  transitTime: defineRule({
    name: "transit time",
    about:
      "An order is due for delivery this many days after the day on which it was placed, even if its carrier or " +
      'address is changed later. For an order that came after that day, see "Late deliveries".',
    datedBy: PLACED,
    quantity: counted(3, 10, "day"),
    by: { carrier, zone },
  }),
  gracePeriod: defineRule({
    name: "grace period",
    about: 'This many days after an order\'s due day do not count as late. See "Late deliveries".',
    datedBy: PLACED,
    quantity: counted(0, 3, "day"),
    by: { zone, carrier },
  }),
  delayRate: defineRule({
    name: "delay rate",
    about: 'This is refunded for each day that counts as late, up to the cap in "Late deliveries".',
    datedBy: DELIVERED,
    quantity: dollars(1.5, 7, 0.25),
    by: { tier, carrier },
  }),
  protectionPeriod: defineRule({
    name: "protection period",
    about:
      "A sale counts for price protection if any day of it falls in this period, which runs from the day on which " +
      'the order was placed. The steps are in "Price protection".',
    datedBy: PLACED,
    quantity: counted(10, 40, "day"),
    by: { category, tier },
  }),
  protectionCeiling: defineRule({
    name: "protection ceiling",
    about: 'This is the most that is refunded for one item under "Price protection".',
    datedBy: ASKED,
    quantity: dollars(12, 45),
    by: { tier, category },
  }),
  damageShare: defineRule({
    name: "damage share",
    about: 'This share of its net price is refunded for an item that came marked or dented. See "Damaged on arrival".',
    datedBy: DELIVERED,
    quantity: percent(10, 40),
    by: { category, carrier, tier },
  }),
  warrantyLength: defineRule({
    name: "warranty length",
    about: 'An item is covered for this period, which runs from the day of delivery. See "Making a warranty claim".',
    datedBy: PLACED,
    quantity: counted(70, 200, "day", 5),
    by: { category, tier },
  }),
  remedy: defineRule({
    name: "standard remedy",
    about: 'This is what a first warranty claim on an item gets. "Making a warranty claim" covers later ones.',
    datedBy: ASKED,
    quantity: oneOf({ repair: "repair", replacement: "replacement", "parts kit": "parts kit" }),
    by: { category, tier },
  }),
  serviceFee: defineRule({
    name: "service fee",
    about: 'The customer pays this for a warranty claim, except where "Making a warranty claim" waives it.',
    datedBy: ASKED,
    quantity: dollars(4, 25, 0.5),
    by: { remedy: { name: "remedy", values: REMEDIES }, tier, zone },
  }),
  cancellationFee: defineRule({
    name: "cancellation fee",
    about: 'This share of the subtotal is kept when an order is cancelled. "Cancelling an order" has the whole sum.',
    datedBy: PLACED,
    quantity: percent(1, 14),
    by: { status: { name: "order status", values: ["pending", "packed"] }, tier, payment },
  }),
  earningRate: defineRule({
    name: "earning rate",
    about:
      "A delivered order earns loyalty points item by item: drop the cents from the item's price, and multiply by " +
      "this rate. An order that was paid by gift card earns none. Basket discounts, shipping, refunds, returns and " +
      'exchanges make no difference. If an order shows too few, see "Correcting our mistakes".',
    datedBy: PLACED,
    quantity: counted(1, 7, "point"),
    by: { category, tier, zone },
  }),
  blockValue: defineRule({
    name: "block value",
    about:
      `Loyalty points are redeemed in whole blocks of ${POINTS_PER_BLOCK}. Each block adds this much to the ` +
      "customer's gift card.",
    datedBy: ASKED,
    quantity: dollars(1, 2.5, 0.05),
    by: { tier },
  }),
  switchPrice: defineRule({
    name: "switching price",
    about: 'A move to another membership tier costs this many loyalty points. "Changing tier" says when it is more.',
    datedBy: ASKED,
    quantity: counted(600, 2400, "point", 50),
    by: { tier: { name: "new tier", values: TIERS } },
  }),
};
