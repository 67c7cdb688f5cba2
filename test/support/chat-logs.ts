import type { Json } from "../../src/base/json.js";

export const user = (content: string) => ({ role: "user", content });
export const agent = (content: string) => ({ role: "assistant", content });

/** A call, and its result unless that is left out. */
export function called(name: string, args: Json, result?: Json): object[] {
  const call = { role: "assistant", tool_calls: [{ id: "c", function: { name, arguments: JSON.stringify(args) } }] };
  const content = typeof result === "string" ? result : JSON.stringify(result);
  return result === undefined ? [call] : [call, { role: "tool", tool_call_id: "c", content }];
}

/** Neither this customer nor her order is in retail's seed. */
const payment = { transaction_type: "payment", amount: 80, payment_method_id: "paypal_1" };
const order = { order_id: "#W0000001", user_id: "ada_byron_1", status: "pending", payment_history: [payment] };
const refunded = [payment, { ...payment, transaction_type: "refund" }];

export const ASKS = user("I'm ada@example.com. Please cancel order #W0000001, as I no longer need it.");
export const VERIFIES = called("find_user_id_by_email", { email: "ada@example.com" }, "ada_byron_1");
export const READS = called("get_order_details", { order_id: order.order_id }, order);
export const AGREES = [agent("I will cancel order #W0000001 as no longer needed. Do you confirm?"), user("Yes.")];
export const CANCELLING = { order_id: order.order_id, reason: "no longer needed" };
export const CANCELS = called("cancel_pending_order", CANCELLING, {
  ...order,
  status: "cancelled",
  payment_history: refunded,
});
export const reports = (dollars: number) =>
  agent(`Order #W0000001 has been cancelled, and $${dollars} has been refunded.`);
