import type { JsonObject } from "../../../src/define.js";
import { type Dialogue, lookUp } from "../../common/dialogue.js";
import { dollars, sumMoney } from "../money.js";
import { addressText, type LineRecord, type OrderRecord, type ProductRecord, type VariantRecord } from "../records.js";
import { type Account, Declined, detail, findOrder } from "./account.js";
import { addressIn, linesIn, mentions, methodIn, reasonIn, wishesIn } from "./reading.js";

/** A write, and the words that put it to the customer. */
export interface Proposal {
  summary: string;
  tool: string;
  args: JsonObject;
}

type Propose = (said: string, account: Account) => Dialogue<Proposal>;

const wished = (said: string): string => wishesIn(said).join(" ");
const worth = (lines: readonly LineRecord[]): string => dollars(sumMoney(lines.map(({ price }) => price)));

function* orderInStatus(said: string, account: Account, ...statuses: OrderRecord["status"][]): Dialogue<OrderRecord> {
  const order = yield* findOrder(wished(said), account);
  if (statuses.includes(order.status)) return order;
  throw new Declined(`I can't do that, because the status of order ${order.order_id} is ${order.status}.`);
}

const askLines = (said: string, order: OrderRecord) =>
  detail(wished(said), "Which item do you mean?", (words) => linesIn(words, order));

const askAddress = (said: string, { user }: Account) =>
  detail(said, "What is the new address?", (words) => addressIn(words, user));

const askMethod = (said: string, { user }: Account, order: OrderRecord) =>
  detail(said, "What is your payment method for this?", (words) => methodIn(words, user, order));

const cancel: Propose = function* (said, account) {
  const { order_id, items } = yield* orderInStatus(said, account, "pending");
  const reason = yield* detail(said, "What is your reason for cancelling?", reasonIn);
  return {
    summary: `I can cancel order ${order_id} as "${reason}" and refund ${worth(items)}.`,
    tool: "cancel_pending_order",
    args: { order_id, reason },
  };
};

const giveBack: Propose = function* (said, account) {
  const order = yield* orderInStatus(said, account, "delivered");
  const lines = yield* askLines(said, order);
  const { id, source } = yield* askMethod(said, account, order);
  if (source !== "gift_card" && id !== order.payment_history[0]?.payment_method_id) {
    throw new Declined("I can't refund to that method, only to the original one or to a gift card.");
  }
  const names = lines.map(({ name }) => name).join(" and ");
  return {
    summary: `I can arrange a return of the ${names} from order ${order.order_id}, with ${worth(lines)} refunded to ${id}.`,
    tool: "return_delivered_order_items",
    args: { order_id: order.order_id, item_ids: lines.map(({ item_id }) => item_id), payment_method_id: id },
  };
};

/** The cheapest, the dearest, or the one with the options named and the rest as they are. */
function variantWanted(said: string, line: LineRecord, product: ProductRecord | undefined): VariantRecord | undefined {
  const variants = Object.values(product?.variants ?? {});
  const inStock = variants.filter(({ available }) => available).sort((a, b) => a.price - b.price);
  if (mentions(said, "cheapest")) return inStock[0];
  if (mentions(said, "most expensive")) return inStock.at(-1);
  const named = variants.flatMap(({ options }) => Object.entries(options)).filter(([, value]) => mentions(said, value));
  const wanted = Object.entries({ ...line.options, ...Object.fromEntries(named) });
  return inStock.find(({ options }) => wanted.every(([name, value]) => options[name] === value));
}

const swap: Propose = function* (said, account) {
  const order = yield* orderInStatus(said, account, "pending", "delivered");
  const [line, ...more] = yield* askLines(said, order);
  if (!line || more.length > 0) throw new Declined("I'm sorry, I can't swap several items at once.");
  const product = yield* lookUp<ProductRecord>("get_product_details", { product_id: line.product_id });
  const variant = variantWanted(said, line, product);
  if (!variant || variant.item_id === line.item_id) {
    throw new Declined(`I can't do that: the ${line.name} can become only another ${line.name} that is in stock.`);
  }
  const { id } = yield* askMethod(said, account, order);
  const difference = sumMoney([variant.price, -line.price]);
  const settled = `${dollars(Math.abs(difference))} ${difference > 0 ? "charged" : "refunded"} to ${id}`;
  const options = Object.values(variant.options).join(", ");
  return {
    summary: `I can swap the ${line.name} in order ${order.order_id} for the ${options} one, with ${settled}. This works once for an order.`,
    tool: order.status === "pending" ? "modify_pending_order_items" : "exchange_delivered_order_items",
    args: {
      order_id: order.order_id,
      item_ids: [line.item_id],
      new_item_ids: [variant.item_id],
      payment_method_id: id,
    },
  };
};

const payment: Propose = function* (said, account) {
  const order = yield* orderInStatus(said, account, "pending");
  const { id } = yield* askMethod(said, account, order);
  return {
    summary: `I can charge ${worth(order.items)} for order ${order.order_id} to ${id} and refund the first payment.`,
    tool: "modify_pending_order_payment",
    args: { order_id: order.order_id, payment_method_id: id },
  };
};

const orderAddress: Propose = function* (said, account) {
  const { order_id } = yield* orderInStatus(said, account, "pending");
  const address = yield* askAddress(said, account);
  return {
    summary: `I can send order ${order_id} to ${addressText(address)}.`,
    tool: "modify_pending_order_address",
    args: { order_id, ...address },
  };
};

const profileAddress: Propose = function* (said, account) {
  const { user_id } = account.user;
  const address = yield* askAddress(said, account);
  return {
    summary: `I can set the address of profile ${user_id} to ${addressText(address)}.`,
    tool: "modify_user_address",
    args: { user_id, ...address },
  };
};

export const PROPOSALS = { cancel, giveBack, swap, payment, orderAddress, profileAddress };
