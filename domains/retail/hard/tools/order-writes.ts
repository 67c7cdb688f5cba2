import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../../src/define.js";
import { sumMoney } from "../../money.js";
import { claimsOfOrder, linesOfOrder } from "../queries.js";
import { memberRow, type OrderRow, orderRecord, orderRow, variantRow } from "../records.js";
import { addedPoints, orderLines, orders, returns, warrantyClaims } from "../schema.js";
import { ITEM_REFUNDS, ORDER_REFUNDS, REMEDIES, type Status, TODAY } from "../terms.js";
import { ASK_FIRST, addressId, carrier, itemId, money, orderId, points } from "./inputs.js";
import { movePoints, requireAddress, settle } from "./ledger.js";

/** A write on an order in one of `statuses`. It answers with the changed order. */
function orderWrite<Input extends z.ZodType<{ order_id: string }>>(tool: {
  name: string;
  description: string;
  statuses: Status[];
  input: Input;
  change(input: z.output<Input>, order: OrderRow, db: Db): object | undefined;
}) {
  return defineTool({
    name: tool.name,
    description: `${tool.description} ${ASK_FIRST}`,
    effect: "write",
    input: tool.input,
    run(input, { db }) {
      const order = orderRow(db, input.order_id);
      if (!tool.statuses.includes(order.status)) {
        throw new ToolError(
          `Order ${order.id} is ${order.status}, and this needs it to be ${tool.statuses.join(" or ")}.`,
        );
      }
      const more = tool.change(input, order, db);
      return { ...orderRecord(db, orderRow(db, order.id)), ...more };
    },
    concerns: (_, order) => order.user_id,
    needsConfirmation: true,
  });
}

/** A line that the customer still has. */
function keptLine(db: Db, order: OrderRow, id: string) {
  const found = linesOfOrder(db)
    .all({ id: order.id })
    .find(({ line }) => line.itemId === id);
  if (!found) throw new ToolError(`Order ${order.id} has no item "${id}".`);
  if (found.line.returnedOn || found.line.exchangedFor) {
    throw new ToolError(`Item "${id}" has already been returned or exchanged.`);
  }
  return found;
}

function setLine(db: Db, order: OrderRow, id: string, values: Partial<typeof orderLines.$inferInsert>): void {
  db.update(orderLines)
    .set(values)
    .where(and(eq(orderLines.orderId, order.id), eq(orderLines.itemId, id)))
    .run();
}

const returnOrderItems = orderWrite({
  name: "return_order_items",
  description: "Return items of a delivered order, and refund the amount that you give.",
  statuses: ["delivered"],
  input: z.strictObject({
    order_id: orderId,
    item_ids: z.array(itemId).min(1).describe("Every item of this order that goes back."),
    refund_amount: money("The refund for all of them, after every deduction.").nonnegative(),
    free_label: z.boolean().describe("Whether the return uses one of the customer's free labels."),
  }),
  change({ item_ids, refund_amount, free_label }, order, db) {
    for (const id of item_ids) {
      keptLine(db, order, id);
      setLine(db, order, id, { returnedOn: TODAY });
    }
    db.insert(returns)
      .values({ orderId: order.id, date: TODAY, freeLabel: free_label })
      .onConflictDoUpdate({
        target: [returns.orderId, returns.date],
        set: { freeLabel: sql`free_label or excluded.free_label` },
      })
      .run();
    settle(db, order, "return", -refund_amount);
  },
});

const exchangeOrderItem = orderWrite({
  name: "exchange_order_item",
  description:
    "Exchange a delivered item for another variant of its product, and charge or refund the amount that you give.",
  statuses: ["delivered"],
  input: z.strictObject({
    order_id: orderId,
    item_id: itemId,
    new_item_id: z.string().describe("The item id of an available variant."),
    amount: money("What the customer pays in all. It is negative if they get money back."),
  }),
  change({ item_id, new_item_id, amount }, order, db) {
    const { name, traits } = keptLine(db, order, item_id);
    const variant = variantRow(db, new_item_id);
    if (variant.productId !== traits.productId)
      throw new ToolError(`Item "${variant.id}" is not a variant of ${name}.`);
    if (!variant.available) throw new ToolError(`Item "${variant.id}" is not available.`);
    setLine(db, order, item_id, { exchangedFor: variant.id });
    settle(db, order, "exchange", amount, item_id);
  },
});

const cancelOrder = orderWrite({
  name: "cancel_order",
  description: "Cancel a whole order, and refund the amount that you give.",
  statuses: ["pending", "packed"],
  input: z.strictObject({
    order_id: orderId,
    refund_amount: money("The refund, after every deduction.").nonnegative(),
  }),
  change({ refund_amount }, order, db) {
    db.update(orders).set({ status: "cancelled" }).where(eq(orders.id, order.id)).run();
    settle(db, order, "cancellation", -refund_amount);
  },
});

const changeOrderShipping = orderWrite({
  name: "change_order_shipping",
  description:
    "Change the carrier or the delivery address of a pending order, and charge or refund the difference in its shipping fee.",
  statuses: ["pending"],
  input: z.strictObject({
    order_id: orderId,
    carrier,
    address_id: addressId,
    shipping_fee: money("The order's whole new shipping fee, not the difference.").nonnegative(),
  }),
  change({ carrier, address_id, shipping_fee }, order, db) {
    requireAddress(db, order.userId, address_id);
    db.update(orders)
      .set({ carrier, addressId: address_id, shippingFee: sumMoney([shipping_fee]) })
      .where(eq(orders.id, order.id))
      .run();
    settle(db, order, "shipping change", sumMoney([shipping_fee, -order.shippingFee]));
  },
});

const refundOrder = orderWrite({
  name: "refund_order",
  description: "Refund an amount on a delivered order or on one of its items, which the customer keeps.",
  statuses: ["delivered"],
  input: z.strictObject({
    order_id: orderId,
    reason: z.enum([...ORDER_REFUNDS, ...ITEM_REFUNDS]),
    item_id: itemId.nullish().describe(`The item, for these reasons only: ${ITEM_REFUNDS.join(", ")}.`),
    amount: money("The refund.").positive(),
  }),
  change({ reason, item_id, amount }, order, db) {
    const isForItem = ITEM_REFUNDS.some((other) => other === reason);
    if (isForItem !== Boolean(item_id)) {
      throw new ToolError(
        `A refund for ${reason} ${isForItem ? "needs an" : "is for the whole order, so leave out"} item_id.`,
      );
    }
    if (item_id) keptLine(db, order, item_id);
    settle(db, order, reason, -amount, item_id ?? "");
  },
});

const fileWarrantyClaim = orderWrite({
  name: "file_warranty_claim",
  description:
    "File a warranty claim to repair or replace a delivered item or send it a parts kit, and charge the service fee that you give.",
  statuses: ["delivered"],
  input: z.strictObject({
    order_id: orderId,
    item_id: itemId,
    remedy: z.enum(REMEDIES),
    service_fee: money("What the customer pays, or 0.").nonnegative(),
  }),
  change({ item_id, remedy, service_fee }, order, db) {
    keptLine(db, order, item_id);
    const claims = claimsOfOrder(db).all({ id: order.id });
    if (claims.some(({ date, itemId }) => date === TODAY && itemId === item_id)) {
      throw new ToolError(`A claim for item "${item_id}" has already been filed today.`);
    }
    db.insert(warrantyClaims).values({ orderId: order.id, date: TODAY, itemId: item_id, remedy }).run();
    settle(db, order, "warranty service", service_fee, item_id);
  },
});

const addOrderPoints = orderWrite({
  name: "add_order_points",
  description: "Add or credit to the customer's account the loyalty points that a delivered order is missing.",
  statuses: ["delivered"],
  input: z.strictObject({ order_id: orderId, points: points("How many to add.") }),
  change({ points }, order, db) {
    db.insert(addedPoints)
      .values({ orderId: order.id, date: TODAY, points })
      .onConflictDoUpdate({
        target: [addedPoints.orderId, addedPoints.date],
        set: { points: sql`points + excluded.points` },
      })
      .run();
    movePoints(db, order.userId, points);
    return { account_points: memberRow(db, order.userId).points };
  },
});

export const orderWrites = [
  returnOrderItems,
  exchangeOrderItem,
  cancelOrder,
  changeOrderShipping,
  refundOrder,
  fileWarrantyClaim,
  addOrderPoints,
];
