import { describe, expect, test } from "vitest";
import type { JsonObject, SeedRows } from "../../../src/define.js";
import { buildSeed } from "../../../src/env/sqlite/seed.js";
import { SEED_STATE, SqliteWorld } from "../../../src/env/sqlite/world.js";
import { outcomeText } from "../../../src/env/world.js";
import retail from "../index.js";
import { invariants } from "../invariants.js";
import type { RetailSchema } from "../schema.js";

const home = { address1: "48 Heron Lane", address2: "", city: "Boise", country: "USA", state: "ID", zip: "83702" };
const variant = (id: string, price: number, available = true) => {
  const [productId = "", color = ""] = id.split("-");
  return { id, productId, options: { color }, price, available };
};
const lines = [variant("lamp-red", 20.1), variant("lamp-blue", 30.3), variant("mug-red", 10)];
const orderIds = ["#pending", "#delivered"];

const rows: SeedRows<RetailSchema> = {
  products: ["mug", "lamp"].map((id) => ({ id, name: id })),
  variants: [...lines, variant("lamp-gold", 500), variant("mug-blue", 12.5), variant("mug-gold", 9, false)],
  users: ["Ilse", "Hugo"].map((id) => ({ id, firstName: id, lastName: "Kirwan", email: `${id}@example.com`, ...home })),
  paymentMethods: [
    { id: "gift", userId: "Ilse", source: "gift_card", balance: 49 },
    { id: "card", userId: "Ilse", source: "credit_card", brand: "visa", lastFour: "4021" },
    { id: "paypal", userId: "Ilse", source: "paypal" },
    { id: "hugos", userId: "Hugo", source: "paypal" },
  ],
  orders: [
    { id: "#pending", userId: "Ilse", status: "pending", ...home },
    { id: "#delivered", userId: "Ilse", status: "delivered", ...home },
  ],
  orderLines: orderIds.flatMap((orderId) =>
    lines.map(({ id, price }, position) => ({ orderId, position, itemId: id, price })),
  ),
  transactions: [
    { orderId: "#pending", position: 0, type: "payment", amount: 60.4, paymentMethodId: "gift" },
    { orderId: "#delivered", position: 0, type: "payment", amount: 60.4, paymentMethodId: "card" },
  ],
};
const world = new SqliteWorld(retail, buildSeed(retail.schema, rows));

type Call = [name: string, args: JsonObject];

/** The last call's result. The invariants must hold on the way. */
function resultOf(...calls: Call[]) {
  let [state, text] = [SEED_STATE, ""];
  for (const [name, args] of calls) {
    const outcome = world.call(state, "agent", { name, arguments: args });
    [state, text] = [outcome.state, outcomeText(outcome)];
    for (const [rule, holds] of Object.entries(invariants)) expect(world.inspect(state, rule, holds), rule).toBe(true);
  }
  return text.startsWith("{") ? JSON.parse(text) : text;
}

const swapping =
  (name: string, order_id: string) =>
  (item_ids: string[], new_item_ids: string[], payment_method_id = "card"): Call => [
    name,
    { order_id, item_ids, new_item_ids, payment_method_id },
  ];
const change = swapping("modify_pending_order_items", "#pending");
const exchange = swapping("exchange_delivered_order_items", "#delivered");
const giveBack = (item_ids: string[], payment_method_id = "card"): Call => [
  "return_delivered_order_items",
  { order_id: "#delivered", item_ids, payment_method_id },
];
const repay = (id: string): Call => ["modify_pending_order_payment", { order_id: "#pending", payment_method_id: id }];
const cancel: Call = ["cancel_pending_order", { order_id: "#pending", reason: "no longer needed" }];
const profile: Call = ["get_user_details", { user_id: "Ilse" }];

describe("where τ²-bench's tools go wrong", () => {
  test("R1: each changed line takes its own variant's price and options", () => {
    expect(resultOf(change(["lamp-red", "mug-red"], ["lamp-gold", "mug-blue"])).items).toMatchObject([
      { item_id: "lamp-gold", price: 500, options: { color: "gold" } },
      { item_id: "lamp-blue", price: 30.3 },
      { item_id: "mug-blue", price: 12.5, options: { color: "blue" } },
    ]);
  });

  test("R2: a price difference is a whole number of cents", () => {
    const { payment_history } = resultOf(change(["lamp-blue"], ["lamp-red"]));
    expect(payment_history[1]).toEqual({ transaction_type: "refund", amount: 10.2, payment_method_id: "card" });
    expect(resultOf(change(["lamp-red"], ["lamp-blue"], "gift"), profile).payment_methods.gift.balance).toBe(38.8);
  });

  test("R3: pairs are matched to lines before any line changes", () => {
    const { items } = resultOf(change(["lamp-red", "lamp-blue"], ["lamp-blue", "lamp-gold"]));
    expect(items).toMatchObject([{ item_id: "lamp-blue" }, { item_id: "lamp-gold" }, { item_id: "mug-red" }]);
  });

  test("R4: cancelling refunds only each method's net payment", () => {
    expect(resultOf(repay("card"), cancel).payment_history.slice(3)).toEqual([
      { transaction_type: "refund", amount: 60.4, payment_method_id: "card" },
    ]);
    expect(resultOf(repay("card"), cancel, profile).payment_methods.gift.balance).toBe(109.4);
  });

  test.each([change([], []), exchange([], []), giveBack([])])("R5: %s refuses an empty list", (name, args) => {
    expect(resultOf([name, args])).toMatch(/^Error: .*name at least one item/);
  });

  test.each(["2 ** 10", "7 // 2", "9**9**9"])("R6: calculate refuses %s", (expression) => {
    expect(resultOf(["calculate", { expression }])).toMatch(/^Error: /);
  });
});

test("callers are found whatever the case of their name or email, under their current zip code", () => {
  const byName = (zip: string): Call => ["find_user_id_by_name_zip", { first_name: "ILSE", last_name: "kirwan", zip }];
  const move: Call = ["modify_user_address", { user_id: "Ilse", ...home, zip: "99201" }];
  expect(resultOf(["find_user_id_by_email", { email: "hugo@EXAMPLE.com" }])).toBe("Hugo");
  expect(resultOf(move, byName("99201"))).toBe("Ilse");
  expect(resultOf(move, byName("83702"))).toMatch(/^Error: No account/);
});

test("an exchange records sorted lists and the difference, and moves no money", () => {
  expect(resultOf(exchange(["mug-red", "lamp-blue"], ["mug-blue", "lamp-red"]))).toMatchObject({
    status: "exchange requested",
    exchange_items: ["lamp-blue", "mug-red"],
    exchange_new_items: ["lamp-red", "mug-blue"],
    exchange_price_difference: -7.7,
    payment_history: [{ amount: 60.4 }],
    return_items: null,
  });
});

test.each<[string, ...Call[]]>([
  ["is not a variant of lamp", change(["lamp-red"], ["mug-blue"])],
  ["is not available", exchange(["mug-red"], ["mug-gold"])],
  ["cannot be swapped for itself", change(["lamp-red"], ["lamp-red"])],
  ["must be equally long", change(["lamp-red"], ["lamp-blue", "lamp-gold"])],
  ["does not cover $479.90", exchange(["lamp-red"], ["lamp-gold"], "gift")],
  ["is named more often", giveBack(["mug-red", "mug-red"])],
  ["or to a gift card", giveBack(["mug-red"], "paypal")],
  ["is not a payment method of this order's owner", repay("hugos")],
  ["is already paid with gift", repay("gift")],
  ["has one payment and no refund", repay("card"), repay("paypal")],
  ['has the status "pending (item modified)"', change(["mug-red"], ["mug-blue"]), cancel],
  ['has the status "return requested"', giveBack(["mug-red"], "gift"), exchange(["lamp-red"], ["lamp-blue"])],
])("refuses with: %s", (refusal, ...calls) => {
  expect(resultOf(...calls)).toContain(refusal);
});

test("each invariant notices the damage it is meant for", () => {
  const damage = [
    { table: "paymentMethods", put: { id: "gift", balance: -1 } },
    { table: "orders", put: { id: "#pending", status: "cancelled" } },
    { table: "transactions", put: { orderId: "#pending", position: 0, paymentMethodId: "hugos" } },
    { table: "orders", put: { id: "#delivered", status: "return requested" } },
  ] as { table: string; put: JsonObject }[];
  const firstBroken = damage.map((step) =>
    Object.values(invariants).findIndex((holds) => !world.inspect(world.start([step]), "invariant", holds)),
  );
  expect(firstBroken).toEqual([0, 1, 2, 3]);
});
