import type { Action, JsonObject } from "../../../src/define.js";
import type { Address, Person } from "../../common/people.js";
import type { LineRecord, MethodRecord } from "../records.js";
import type { CANCEL_REASONS } from "../schema.js";
import type { Order } from "./database.js";
import type { Swap } from "./variants.js";

// Each function gives a call together with the reads that surface its arguments.

export const TRANSFER = "transfer_to_human_agents";

const action = (tool: string, args: JsonObject): Action => ({ tool, arguments: args });
const idsOf = (items: readonly { item_id: string }[]) => items.map(({ item_id }) => item_id);

export const isRead = ({ tool }: Action): boolean => /^(find|get)_/.test(tool);
const readProfile = ({ id }: Person): Action => action("get_user_details", { user_id: id });
export const readOrder = ({ order_id }: Order): Action => action("get_order_details", { order_id });
export const readProduct = ({ product_id }: LineRecord): Action => action("get_product_details", { product_id });

export function verifyByEmail(person: Person): Action[] {
  return [action("find_user_id_by_email", { email: person.email }), readProfile(person)];
}

export function verifyByName(person: Person): Action[] {
  const details = { first_name: person.firstName, last_name: person.lastName, zip: person.address.zip };
  return [action("find_user_id_by_name_zip", details), readProfile(person)];
}

function onOrder(order: Order, tool: string, args: JsonObject, reads: Action[] = []): Action[] {
  return [readOrder(order), ...reads, action(tool, { order_id: order.order_id, ...args })];
}

export function cancel(order: Order, reason: (typeof CANCEL_REASONS)[number]): Action[] {
  return onOrder(order, "cancel_pending_order", { reason });
}

export function redirect(order: Order, address: Address): Action[] {
  return onOrder(order, "modify_pending_order_address", address);
}

export function repay(order: Order, method: MethodRecord): Action[] {
  return onOrder(order, "modify_pending_order_payment", { payment_method_id: method.id });
}

export function giveBack(order: Order, lines: readonly LineRecord[], method: MethodRecord): Action[] {
  return onOrder(order, "return_delivered_order_items", { item_ids: idsOf(lines), payment_method_id: method.id });
}

/** An item change or an exchange, as the order's status has it. */
export function swap(order: Order, swaps: readonly Swap[], method: MethodRecord): Action[] {
  const lines = swaps.map(({ line }) => line);
  return onOrder(
    order,
    order.status === "pending" ? "modify_pending_order_items" : "exchange_delivered_order_items",
    { item_ids: idsOf(lines), new_item_ids: idsOf(swaps.map(({ variant }) => variant)), payment_method_id: method.id },
    lines.map(readProduct),
  );
}

export function moveProfile({ id }: Person, address: Address): Action[] {
  return [action("modify_user_address", { user_id: id, ...address })];
}

export function transfer(order: Order, summary: string): Action[] {
  return [readOrder(order), action(TRANSFER, { summary })];
}
