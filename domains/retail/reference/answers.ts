import { call, type Dialogue } from "../../common/dialogue.js";
import { dollars } from "../money.js";
import { addressText, type OrderRecord } from "../records.js";
import { type Account, findOrder, openAccount } from "./account.js";
import type { PROPOSALS } from "./proposals.js";
import type { Intent } from "./reading.js";

type Answer = string | ((said: string, account: Account) => Dialogue<string>);

export const HANDED_OVER = "You are being transferred to a human agent.";

export function describeOrder({ order_id, status, items, address }: OrderRecord): string {
  const names = items.map(({ name }) => name).join(", ");
  return `Order ${order_id} (${status}) holds: ${names}. Its address is ${addressText(address)}.`;
}

/** The reply to each request that changes no record. */
export const ANSWERS: Record<Exclude<Intent, keyof typeof PROPOSALS>, Answer> = {
  removeItem: "I can't remove single items. A pending order can be cancelled only as a whole.",
  splitPayment: "I can't split a payment between two methods.",
  exception: "I understand, but I can't make exceptions or give discounts.",
  refundTime: "A refund reaches a gift card at once, and any other method in 5 to 7 business days.",
  *balance(_, { user }) {
    const fresh = yield* openAccount(user.user_id);
    const balance = Object.values(fresh?.user.payment_methods ?? {}).find(
      ({ source }) => source === "gift_card",
    )?.balance;
    return typeof balance === "number" ? `Your gift card holds ${dollars(balance)}.` : "You have no gift card.";
  },
  *tracking(said, account) {
    const { order_id, fulfillments } = yield* findOrder(said, account);
    const numbers = fulfillments.flatMap(({ tracking_id }) => tracking_id).join(" and ");
    return numbers ? `The tracking number of order ${order_id} is ${numbers}.` : `Order ${order_id} has not shipped.`;
  },
  *contents(said, account) {
    return describeOrder(yield* findOrder(said, account));
  },
  *handOver(said) {
    yield* call("transfer_to_human_agents", { summary: `The customer says: ${said}` });
    return HANDED_OVER;
  },
};
