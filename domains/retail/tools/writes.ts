import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../src/define.js";
import { sumMoney } from "../money.js";
import { historyOfOrder } from "../queries.js";
import { orderRecord, userRecord } from "../records.js";
import { CANCEL_REASONS } from "../schema.js";
import { charge, listItems, replaceLine, saveOrder, setUserAddress } from "./changes.js";
import { matchLines, orderInStatus, ownersMethod, planSwap, requireFunds } from "./checks.js";
import { addressFields, itemIds, orderId, paymentMethodId, swapInput, userId } from "./inputs.js";

const ASK_FIRST = "Tell the customer the details and get a yes first.";

/** A write that needs the customer's yes and answers with the changed order. */
function orderWrite<Input extends z.ZodType<{ order_id: string }>>(tool: {
  name: string;
  description: string;
  input: Input;
  change(input: z.output<Input>, db: Db): void;
}) {
  return defineTool({
    name: tool.name,
    description: `${tool.description} ${ASK_FIRST}`,
    effect: "write",
    input: tool.input,
    run(input, { db }) {
      tool.change(input, db);
      return orderRecord(db, input.order_id);
    },
    concerns: (_, order) => order.user_id,
    needsConfirmation: true,
  });
}

const cancelPendingOrder = orderWrite({
  name: "cancel_pending_order",
  description:
    "Cancel a whole pending order and refund what was paid for it. A gift card is credited at once; other methods " +
    "take 5 to 7 business days.",
  input: z.strictObject({ order_id: orderId, reason: z.enum(CANCEL_REASONS).describe("The customer's reason.") }),
  change({ order_id, reason }, db) {
    const order = orderInStatus(db, order_id, "pending");
    const netPaid = new Map<string, number>();
    for (const { payment_method_id: id, transaction_type, amount } of historyOfOrder(db).all({ id: order_id })) {
      netPaid.set(id, sumMoney([netPaid.get(id) ?? 0, transaction_type === "payment" ? amount : -amount]));
    }
    for (const [methodId, amount] of netPaid) if (amount > 0) charge(db, order_id, methodId, -amount);
    saveOrder(db).run({ ...order, status: "cancelled", cancelReason: reason });
  },
});

const modifyPendingOrderAddress = orderWrite({
  name: "modify_pending_order_address",
  description: "Send a pending order to another address. The profile address stays as it is.",
  input: z.strictObject({ order_id: orderId, ...addressFields }),
  change({ order_id, ...address }, db) {
    saveOrder(db).run({ ...orderInStatus(db, order_id, "pending", "pending (item modified)"), ...address });
  },
});

const modifyPendingOrderPayment = orderWrite({
  name: "modify_pending_order_payment",
  description: "Charge a pending order to another payment method and refund the first. It works once for an order.",
  input: z.strictObject({ order_id: orderId, payment_method_id: paymentMethodId("The method to charge instead.") }),
  change({ order_id, payment_method_id }, db) {
    const order = orderInStatus(db, order_id, "pending", "pending (item modified)");
    const method = ownersMethod(db, order, payment_method_id);
    const [paid, ...later] = historyOfOrder(db).all({ id: order_id });
    if (paid?.transaction_type !== "payment" || later.length > 0) {
      throw new ToolError("The payment method can change only while the order has one payment and no refund.");
    }
    if (paid.payment_method_id === method.id) throw new ToolError(`The order is already paid with ${method.id}.`);
    requireFunds(method, paid.amount);
    charge(db, order_id, method.id, paid.amount);
    charge(db, order_id, paid.payment_method_id, -paid.amount);
  },
});

const modifyPendingOrderItems = orderWrite({
  name: "modify_pending_order_items",
  description:
    "Swap items of a pending order for other variants of the same products, and settle the price difference. " +
    "It works once for an order, so name every item in one call.",
  input: swapInput,
  change(input, db) {
    const order = orderInStatus(db, input.order_id, "pending");
    const { pairs, difference } = planSwap(db, order, input);
    for (const { line, variant } of pairs) {
      if (variant.id === line.item_id) throw new ToolError(`Item "${variant.id}" cannot be swapped for itself.`);
      replaceLine(db).run({ orderId: order.id, position: line.position, itemId: variant.id, price: variant.price });
    }
    charge(db, order.id, input.payment_method_id, difference);
    saveOrder(db).run({ ...order, status: "pending (item modified)" });
  },
});

const exchangeDeliveredOrderItems = orderWrite({
  name: "exchange_delivered_order_items",
  description:
    "Request an exchange of delivered items for variants of the same products. An order allows one exchange or one " +
    "return, so name every item in one call.",
  input: swapInput,
  change(input, db) {
    const order = orderInStatus(db, input.order_id, "delivered");
    const { difference } = planSwap(db, order, input);
    listItems(db, order.id, "exchanged", input.item_ids);
    listItems(db, order.id, "replacement", input.new_item_ids);
    saveOrder(db).run({
      ...order,
      status: "exchange requested",
      exchangePaymentMethodId: input.payment_method_id,
      exchangePriceDifference: difference,
    });
  },
});

const returnDeliveredOrderItems = orderWrite({
  name: "return_delivered_order_items",
  description:
    "Request a return of delivered items. An order allows one return or one exchange, so name every item in one call.",
  input: z.strictObject({
    order_id: orderId,
    item_ids: itemIds("The item ids to send back."),
    payment_method_id: paymentMethodId("Where the refund goes: the method that paid for the order, or a gift card."),
  }),
  change({ order_id, item_ids, payment_method_id }, db) {
    const order = orderInStatus(db, order_id, "delivered");
    const method = ownersMethod(db, order, payment_method_id);
    if (method.source !== "gift_card" && method.id !== historyOfOrder(db).get({ id: order_id })?.payment_method_id) {
      throw new ToolError("A refund goes to the method that paid for the order, or to a gift card.");
    }
    matchLines(db, order, item_ids);
    listItems(db, order_id, "returned", item_ids);
    saveOrder(db).run({ ...order, status: "return requested", returnPaymentMethodId: method.id });
  },
});

const modifyUserAddress = defineTool({
  name: "modify_user_address",
  description: `Replace the address on a customer's profile. Existing orders keep theirs. ${ASK_FIRST}`,
  effect: "write",
  input: z.strictObject({ user_id: userId, ...addressFields }),
  run({ user_id, ...address }, { db }) {
    setUserAddress(db).run({ id: user_id, ...address });
    return userRecord(db, user_id);
  },
  concerns: ({ user_id }) => user_id,
  needsConfirmation: true,
});

export const writes = [
  cancelPendingOrder,
  modifyPendingOrderAddress,
  modifyPendingOrderPayment,
  modifyPendingOrderItems,
  exchangeDeliveredOrderItems,
  returnDeliveredOrderItems,
  modifyUserAddress,
];
