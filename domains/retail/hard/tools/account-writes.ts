import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../../src/define.js";
import { sumMoney } from "../../money.js";
import { methodsOfUser } from "../../queries.js";
import { userId } from "../../tools/inputs.js";
import { couponsOfUser, tiersOfUser } from "../queries.js";
import { memberRecord, memberRow, variantRow } from "../records.js";
import { coupons, newOrderPayments, newOrders, tiers } from "../schema.js";
import { TIERS, TODAY } from "../terms.js";
import { ASK_FIRST, addressId, carrier, itemId, money, points } from "./inputs.js";
import { debit, movePoints, requireAddress } from "./ledger.js";

const accountWrite = {
  effect: "write",
  needsConfirmation: true,
  concerns: ({ user_id }: { user_id: string }) => user_id,
} as const;

function standingOf(db: Db, id: string) {
  const { user_id, points, tiers, payment_methods } = memberRecord(db, id);
  return { user_id, points, tiers, payment_methods };
}

const redeemPoints = defineTool({
  ...accountWrite,
  name: "redeem_points",
  description: `Redeem loyalty points, and add or credit the amount that you give to the customer's gift card. ${ASK_FIRST}`,
  input: z.strictObject({
    user_id: userId,
    points: points("How many to redeem."),
    amount: money("What they are worth.").positive(),
  }),
  run({ user_id, points, amount }, { db }) {
    movePoints(db, user_id, -points);
    const methods = methodsOfUser(db).all({ id: user_id });
    const gift = methods.find(({ source }) => source === "gift_card");
    if (!gift) throw new ToolError("The customer has no gift card.");
    debit(db, user_id, gift.id, -amount);
    return standingOf(db, user_id);
  },
});

const changeMembershipTier = defineTool({
  ...accountWrite,
  name: "change_membership_tier",
  description: `Change a customer's membership tier from today, and deduct the points that you give. ${ASK_FIRST}`,
  input: z.strictObject({ user_id: userId, tier: z.enum(TIERS), points: points("What the change costs.") }),
  run({ user_id, tier, points }, { db }) {
    movePoints(db, user_id, -points);
    const present = tiersOfUser(db).all({ id: user_id }).at(-1);
    if (present?.tier === tier) throw new ToolError(`The customer is already in the ${tier} tier.`);
    if (present?.since === TODAY) throw new ToolError("The tier has already been changed today.");
    db.insert(tiers).values({ userId: user_id, since: TODAY, tier }).run();
    return standingOf(db, user_id);
  },
});

function useCoupon(db: Db, userId: string, code: string): void {
  const owned = couponsOfUser(db).all({ id: userId });
  if (!owned.some((coupon) => coupon.code === code && !coupon.used)) {
    throw new ToolError(`"${code}" is not an unused coupon of this customer.`);
  }
  db.update(coupons).set({ used: true }).where(eq(coupons.code, code)).run();
}

const payment = z.strictObject({ payment_method_id: z.string(), amount: money("This method's share.").positive() });

const placeOrder = defineTool({
  ...accountWrite,
  name: "place_order",
  description: `Place a new order to purchase items, apply its coupons, and charge the amounts that you give. ${ASK_FIRST}`,
  input: z.strictObject({
    user_id: userId,
    item_ids: z.array(itemId).min(1).describe("Available variants, once for each unit."),
    coupon_codes: z.array(z.string()),
    carrier,
    address_id: addressId,
    payments: z
      .array(payment)
      .min(1)
      .refine((all) => new Set(all.map((one) => one.payment_method_id)).size === all.length, "name each method once")
      .describe("They add up to the order's total. Leave out a method that pays nothing."),
  }),
  run({ payments, ...order }, { db, nextId }) {
    const { userId } = memberRow(db, order.user_id);
    requireAddress(db, userId, order.address_id);
    for (const id of order.item_ids) {
      if (!variantRow(db, id).available) throw new ToolError(`Item "${id}" is not available.`);
    }
    for (const code of order.coupon_codes) useCoupon(db, userId, code);
    const id = `#N${10_000_000 + nextId()}`;
    db.insert(newOrders)
      .values({ id, userId, carrier: order.carrier, addressId: order.address_id, itemIds: order.item_ids.toSorted() })
      .run();
    for (const { payment_method_id: paymentMethodId, amount } of payments) {
      debit(db, userId, paymentMethodId, amount);
      db.insert(newOrderPayments)
        .values({ orderId: id, paymentMethodId, amount: sumMoney([amount]) })
        .run();
    }
    return {
      order_id: id,
      status: "placed",
      ...order,
      payments,
      total: sumMoney(payments.map(({ amount }) => amount)),
    };
  },
});

export const accountWrites = [redeemPoints, changeMembershipTier, placeOrder];
