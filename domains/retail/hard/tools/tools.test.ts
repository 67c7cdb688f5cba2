import { describe, expect, test } from "vitest";
import type { JsonObject, SeedRows } from "../../../../src/define.js";
import { buildSeed } from "../../../../src/env/sqlite/seed.js";
import { SEED_STATE, SqliteWorld } from "../../../../src/env/sqlite/world.js";
import { outcomeText, perform } from "../../../../src/env/world.js";
import domain from "../index.js";
import type { HardSchema } from "../schema.js";

const home = { address1: "48 Heron Lane", address2: "", city: "Boise", country: "USA", state: "ID", zip: "83702" };
const order = {
  userId: "ilse",
  carrier: "Dunlin",
  addressId: "ilse-home",
  basketDiscount: 5,
  shippingFee: 7.25,
  points: 0,
} as const;
const delivered = Array.from({ length: 15 }, (_, at) => `#d${at}`);

const rows: SeedRows<HardSchema> = {
  products: ["lamp", "mug"].map((id) => ({ id, name: id })),
  productTraits: ["lamp", "mug"].map((productId) => ({ productId, category: "kitchen", bulky: false })),
  variants: ["lamp-red", "lamp-blue", "lamp-gold", "mug-red"].map((id) => ({
    id,
    productId: id.split("-")[0]!,
    options: {},
    price: 20.1,
    available: id !== "lamp-gold",
  })),
  sales: [{ productId: "lamp", firstDay: "2025-03-01", lastDay: "2025-03-04", percentOff: 15 }],
  users: ["ilse", "hugo"].map((id) => ({ id, firstName: id, lastName: "Kirwan", email: `${id}@example.com`, ...home })),
  addresses: ["ilse", "hugo"].map((userId) => ({
    id: `${userId}-home`,
    userId,
    label: "home",
    street: "",
    city: "Boise",
    state: "ID",
  })),
  members: [{ userId: "ilse", points: 900 }],
  tiers: [{ userId: "ilse", since: "2024-01-01", tier: "Harbor" }],
  paymentMethods: [
    { id: "gift", userId: "ilse", source: "gift_card", balance: 10 },
    { id: "card", userId: "ilse", source: "credit_card" },
    { id: "hugos", userId: "hugo", source: "paypal" },
  ],
  coupons: [
    { code: "FIVE", userId: "ilse", off: 5, minimum: 0, stackable: true, expiresOn: "2025-08-01", used: false },
  ],
  orders: [
    { ...order, id: "#pending", status: "pending", placedOn: "2025-07-14", paymentMethodId: "card" },
    ...delivered.map((id) => ({
      ...order,
      id,
      status: "delivered" as const,
      placedOn: "2025-06-01",
      deliveredOn: "2025-06-05",
      paymentMethodId: "gift",
    })),
  ],
  orderLines: ["#pending", "#d0", "#d1"].flatMap((orderId) =>
    ["lamp-red", "mug-red"].map((itemId) => ({ orderId, itemId, listPrice: 20.1, onSale: false, price: 19.1 })),
  ),
};
const world = new SqliteWorld({ ...domain, documents: [] }, buildSeed(domain.schema, rows));

type Call = [tool: string, given: JsonObject];

function after(...calls: Call[]) {
  let [state, text, ok] = [SEED_STATE, "", true];
  for (const [tool, given] of calls) {
    expect(ok, text).toBe(true);
    const outcome = perform(world, state, { tool, arguments: given });
    [state, text, ok] = [outcome.state, outcomeText(outcome), outcome.ok];
  }
  return { state, text, result: ok ? JSON.parse(text) : undefined };
}

const profile: Call = ["get_user_details", { user_id: "ilse" }];
const refund = (order_id: string, amount: number, more = {}): Call => [
  "refund_order",
  { order_id, reason: "late delivery", amount, ...more },
];
const giveBack = (item_ids: string[], refund_amount: number, free_label = false): Call => [
  "return_order_items",
  { order_id: "#d0", item_ids, refund_amount, free_label },
];
const reship = (shipping_fee: number, address_id = "ilse-home"): Call => [
  "change_order_shipping",
  { order_id: "#pending", carrier: "Bluecart", address_id, shipping_fee },
];
const exchange = (new_item_id: string, amount = 1): Call => [
  "exchange_order_item",
  { order_id: "#d0", item_id: "lamp-red", new_item_id, amount },
];
const claim: Call = ["file_warranty_claim", { order_id: "#d0", item_id: "lamp-red", remedy: "repair", service_fee: 4 }];
const payments = [
  { payment_method_id: "gift", amount: 10 },
  { payment_method_id: "card", amount: 25.2 },
];
const place = (more = {}): Call => [
  "place_order",
  {
    user_id: "ilse",
    item_ids: ["mug-red", "lamp-red"],
    coupon_codes: ["FIVE"],
    carrier: "Dunlin",
    address_id: "ilse-home",
    payments,
    ...more,
  },
];

describe("reads", () => {
  test("list orders oldest first, a page at a time, with their totals", () => {
    expect(after(["list_orders", { user_id: "ilse" }]).result).toMatchObject({ pages: 2, orders: { length: 15 } });
    const { orders } = after(["list_orders", { user_id: "ilse", page: 2 }]).result;
    expect(orders).toMatchObject([{ order_id: "#pending", subtotal: 38.2, total: 40.45 }]);
  });

  test("round a sale's percentage before taking it off", () => {
    expect(after(["get_price_history", { item_id: "lamp-red" }]).result.sales[0].sale_price).toBe(17.08);
  });
});

describe("writes", () => {
  test("move the agent's own figures on the gift card and the points", () => {
    const { result } = after(
      refund("#d0", 99.99),
      claim,
      exchange("lamp-blue", -2.5),
      ["add_order_points", { order_id: "#d1", points: 40 }],
      ["redeem_points", { user_id: "ilse", points: 300, amount: 0.01 }],
      ["change_membership_tier", { user_id: "ilse", tier: "Summit", points: 600 }],
      place(),
      profile,
    );
    expect(result).toMatchObject({
      payment_methods: { gift: { balance: 98.5 } },
      points: 40,
      tiers: [{ tier: "Harbor" }, { tier: "Summit", since: "2025-07-15" }],
      coupons: [{ used: true }],
    });
  });

  test("settle only the difference in a shipping fee, and cancel at the new total", () => {
    expect(after(reship(5)).result).toMatchObject({ total: 38.2, adjustments: [{ type: "refund", amount: 2.25 }] });
    expect(after(reship(9), ["cancel_order", { order_id: "#pending", refund_amount: 40 }]).result).toMatchObject({
      status: "cancelled",
      adjustments: [
        { reason: "cancellation", type: "refund", amount: 40 },
        { reason: "shipping change", type: "payment", amount: 1.75 },
      ],
    });
  });

  test.each<[string, Call[], Call[], boolean]>([
    [
      "refunds split and reordered",
      [refund("#d0", 0.3), refund("#d1", 2)],
      [refund("#d1", 2), refund("#d0", 0.1), refund("#d0", 0.2)],
      true,
    ],
    [
      "a return in two calls",
      [giveBack(["lamp-red", "mug-red"], 30, true)],
      [giveBack(["mug-red"], 20, true), giveBack(["lamp-red"], 10)],
      true,
    ],
    ["a shipping fee that is corrected", [reship(5)], [reship(12), reship(5)], true],
    [
      "a new order's lists reversed",
      [place()],
      [place({ item_ids: ["lamp-red", "mug-red"], payments: payments.toReversed() })],
      true,
    ],
    ["a refund on another order", [refund("#d0", 2)], [refund("#d1", 2)], false],
  ])("compare %s", (_, one, other, isSame) => {
    expect(world.same(after(...one, profile).state, after(...other, profile).state, "graded")).toBe(isSame);
  });

  test.each<[string, ...Call[]]>([
    ["is pending, and this needs it to be delivered", refund("#pending", 1)],
    ["needs an item_id", refund("#d0", 1, { reason: "damage" })],
    ["leave out item_id", refund("#d0", 1, { item_id: "mug-red" })],
    ["whole cents", refund("#d0", 1.005)],
    ["already been returned", giveBack(["mug-red"], 1), giveBack(["mug-red"], 1)],
    ["has no item", giveBack(["lamp-blue"], 1)],
    ["not a variant of lamp", exchange("mug-red")],
    ["not available", exchange("lamp-gold")],
    ["does not cover", exchange("lamp-blue", 10.01)],
    ["already been filed", claim, claim],
    ["not a saved address", reship(5, "hugo-home")],
    ["only 900 points", ["redeem_points", { user_id: "ilse", points: 901, amount: 1 }]],
    ["already in the Harbor tier", ["change_membership_tier", { user_id: "ilse", tier: "Harbor", points: 1 }]],
    ["not an unused coupon", place({ coupon_codes: ["FIVE", "FIVE"] })],
    ["not a payment method", place({ payments: [{ payment_method_id: "hugos", amount: 1 }] })],
    ["last page is 2", ["list_orders", { user_id: "ilse", page: 3 }]],
  ])("refuse with: %s", (words, ...calls) => {
    expect(after(...calls).text).toContain(words);
  });
});
