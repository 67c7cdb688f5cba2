import { call, type Dialogue, lookUp, say } from "../../common/dialogue.js";
import type { OrderRecord, UserRecord } from "../records.js";
import { emailIn, linesIn, nameAndZipIn, orderIdIn } from "./reading.js";

/** What the agent has read of the account it is serving. */
export interface Account {
  user: UserRecord;
  orders: Map<string, OrderRecord>;
}

/** Ends the handling of one request. The message is said to the customer. */
export class Declined extends Error {}

export const NOT_UNDERSTOOD = "I'm sorry, I can't work out that request.";

/** A detail from what the customer has said, or else from their answer to one question. */
export function* detail<T>(said: string, question: string, read: (words: string) => T | undefined): Dialogue<T> {
  const found = read(said) ?? read(yield* say(question));
  if (found === undefined) throw new Declined(NOT_UNDERSTOOD);
  return found;
}

export function* openAccount(user_id: string): Dialogue<Account | undefined> {
  const user = yield* lookUp<UserRecord>("get_user_details", { user_id });
  return user && { user, orders: new Map() };
}

const PROOFS = [
  {
    tool: "find_user_id_by_email",
    question: "To verify you, what is your email address?",
    read(said: string) {
      const email = emailIn(said);
      return email ? { email } : undefined;
    },
  },
  { tool: "find_user_id_by_name_zip", question: "What is your full name and zip code?", read: nameAndZipIn },
];

/** Tries what the caller has offered, and then asks for each other kind of proof. */
export function* verify(said: string): Dialogue<Account | undefined> {
  const offeredFirst = PROOFS.toSorted((a, b) => Number(!a.read(said)) - Number(!b.read(said)));
  for (const { tool, question, read } of offeredFirst) {
    const proof = read(said) ?? read(yield* say(question));
    const found = proof && (yield* call(tool, proof));
    if (found && !found.error) return yield* openAccount(found.content);
  }
  return undefined;
}

function* readOrder({ orders }: Account, order_id: string): Dialogue<OrderRecord | undefined> {
  const order = orders.get(order_id) ?? (yield* lookUp<OrderRecord>("get_order_details", { order_id }));
  if (order) orders.set(order_id, order);
  return order;
}

function* orderNamedIn(said: string, account: Account): Dialogue<OrderRecord | undefined> {
  const id = orderIdIn(said);
  if (id) return account.user.orders.includes(id) ? yield* readOrder(account, id) : undefined;
  for (const candidate of account.user.orders) {
    const order = yield* readOrder(account, candidate);
    if (order && linesIn(said, order)) return order;
  }
  return undefined;
}

/** Opens no order that the profile does not list. */
export function* findOrder(said: string, account: Account): Dialogue<OrderRecord> {
  const order =
    (yield* orderNamedIn(said, account)) ??
    (yield* orderNamedIn(yield* say("I don't see yet which of your orders you mean. What is the order id?"), account));
  if (!order) throw new Declined("That order is not on your account, so I can't help with it.");
  return order;
}
