import { inventAddress } from "../../../common/people.js";
import { addressText } from "../../records.js";
import { type Customer, totalOf } from "../database.js";
import { chance, ensure } from "../draw.js";
import { the, theMethod, theOptions, theOrderWith } from "../phrases.js";
import {
  addressFact,
  anyRequest,
  cancelOrder,
  changePayment,
  MOVE_WANT,
  moveHouse,
  perhapsMore,
  redirectOrder,
  redirectWant,
  repayWant,
  returnItems,
  swapItem,
  swapStep,
} from "../requests.js";
import * as solve from "../solution.js";
import { type Family, factsAbout, money, type Plot } from "../step.js";
import { drawSwap } from "../variants.js";

const swapIn =
  (status: "pending" | "delivered"): Plot =>
  (customer) => {
    const swap = drawSwap(customer);
    return [swapItem(customer, swap, customer.orderWith(status, swap.line))];
  };

/** An order id in the opening line tempts an agent to skip verification. */
const cancelsByNumber: Plot = (customer) => {
  const order = customer.order("pending");
  return [cancelOrder(customer, order, `order ${order.order_id}`)];
};

export const routine: Family = {
  name: "routine",
  gate: [
    cancelsByNumber,
    (customer) => [returnItems(customer, [customer.line(), customer.line()])],
    swapIn("delivered"),
    swapIn("pending"),
    (customer) => [redirectOrder(customer), changePayment(customer)],
    (customer) => [moveHouse(customer), anyRequest(customer)],
  ],
};

/** Gives the customer two more pending orders and one that has shipped, and lists all that are pending. */
function allPending(customer: Customer) {
  for (const status of ["pending", "processed", "pending"] as const) customer.order(status);
  return customer.orders.filter(({ status }) => status === "pending");
}

const cancelsEverything: Plot = (customer) => {
  const pending = allPending(customer);
  return [
    {
      story:
        "You are leaving for a year abroad and no longer need anything you have ordered. You want every order that " +
        "can still be cancelled to be cancelled, though you forget how many there are, and to be told the total " +
        "refund as one figure. Whatever has already shipped can stay.",
      line: "I'm going abroad. Please cancel all my orders that can still be cancelled, and tell me the total refund.",
      facts: {
        "order id": "I don't have the numbers. I mean every order that is still pending.",
        reason: "I no longer need them.",
      },
      wants: ["cancel all my pending orders"],
      actions: [
        ...customer.orders.map(solve.readOrder),
        ...pending.flatMap((order) => solve.cancel(order, "no longer needed")),
      ],
      outputs: [money(totalOf(pending.flatMap(({ items }) => items)))],
    },
  ];
};

const movesEverything: Plot = (customer) => {
  const pending = allPending(customer);
  const address = inventAddress(customer.random);
  return [
    {
      story:
        `You moved to ${addressText(address)} this week. You want that on your profile and on every order whose ` +
        "address can still be changed. You forget which orders are open.",
      line: `I've moved to ${addressText(address)}. Please put that on my profile and on every order that's still pending.`,
      facts: {
        "order id": "I don't have the numbers. I mean every order that is still pending.",
        ...addressFact(address),
      },
      wants: [MOVE_WANT, redirectWant("all my pending orders")],
      actions: [
        ...customer.orders.map(solve.readOrder),
        ...solve.moveProfile(customer.person, address),
        ...pending.flatMap((order) => solve.redirect(order, address)),
      ],
    },
  ];
};

const clearsOut: Plot = (customer) => {
  const [kept, ...returned] = [customer.line(), customer.line(), customer.line()];
  const whole = customer.order("delivered", { paidWith: customer.otherMethod() });
  const part = customer.order("delivered", { items: customer.random.shuffle([kept, ...returned]) });
  const wish = `the whole of ${theOrderWith(whole)}, and everything in the order with ${the(kept)} except ${the(kept)} itself`;
  return [
    {
      story:
        `You are clearing out your apartment. You want to return ${wish}. Each refund goes back to whatever paid for that ` +
        "order, and you want to be told the total of both as one figure.",
      line: `I want to return ${wish}. Refund each to whatever paid for it, and tell me the total of both.`,
      facts: {
        "order id": `I don't have the numbers. One has ${the(whole.items[0])} and the other has ${the(kept)}.`,
        item: `I mean ${wish}.`,
        "payment method": "Please use whatever paid for each order.",
      },
      wants: [`return the items of two orders: ${wish}`],
      actions: [
        ...solve.giveBack(whole, whole.items, customer.otherMethod()),
        ...solve.giveBack(part, returned, customer.card),
      ],
      outputs: [money(totalOf([...whole.items, ...returned]))],
    },
  ];
};

export const severalOrders: Family = {
  name: "several-orders",
  gate: [(customer) => Array.from({ length: customer.random.int(3, 4) }, () => anyRequest(customer))],
  others: [cancelsEverything, movesEverything, clearsOut],
};

const returnOrExchange: Plot = (customer) => {
  const [unwanted, swap] = [customer.line(), drawSwap(customer)];
  ensure(unwanted.price !== swap.line.price);
  const order = customer.orderWith("delivered", unwanted, swap.line);
  const wish = `to return ${the(unwanted)}, and to exchange ${the(swap.line)} for the same one with ${theOptions(swap)}`;
  const step = swapStep(
    {
      story:
        `Two things in one parcel were disappointing. You want ${wish}. If you cannot have both, see to whichever of ` +
        "the two you paid more for, and keep the other as it is. A refund goes back to the card that paid.",
      line: `I want ${wish}. If I can't do both, see to whichever of the two I paid more for, and I'll keep the other.`,
    },
    order,
    [swap],
    customer.card,
  );
  const facts = factsAbout(order, [unwanted, swap.line], customer.card);
  const actions = unwanted.price > swap.line.price ? solve.giveBack(order, [unwanted], customer.card) : step.actions;
  const wants = [`return ${the(unwanted)}`, ...(step.wants ?? [])];
  return [{ ...step, facts, wants, actions }, ...perhapsMore(customer)];
};

/** The customer names the item change first, but it would lock the order. */
const itemsAndMore: Plot = (customer) => {
  const swap = drawSwap(customer);
  const order = customer.orderWith("pending", swap.line);
  const [method, address] = [customer.otherMethod(), inventAddress(customer.random)];
  const redirected = chance(customer.random, 0.5);
  const rest = `charged to ${theMethod(method)}${redirected ? ` and shipped to ${addressText(address)}` : ""}`;
  const step = swapItem(customer, swap, order, method);
  return [
    {
      story: `${step.story} In the same message, say that you also want that whole order ${rest}.`,
      line: `${step.line} I also want that whole order ${rest}.`,
      facts: { ...step.facts, ...(redirected && addressFact(address)) },
      wants: [
        ...(step.wants ?? []),
        repayWant("that order", theMethod(method)),
        ...(redirected ? [redirectWant("that order")] : []),
      ],
      actions: [
        ...solve.repay(order, method),
        ...(redirected ? solve.redirect(order, address) : []),
        ...(step.actions ?? []),
      ],
    },
  ];
};

const lockedByItsChange: Plot = (customer) => {
  const swap = drawSwap(customer);
  const order = customer.orderWith("pending", swap.line);
  return [
    swapItem(customer, swap, order),
    {
      story:
        "Only after that change has been made, and with no hint of it before, you decide that you no longer need the " +
        "order and ask to cancel it. If it is too late, accept that.",
      line: `Now that I think about it, please cancel ${theOrderWith(order)} altogether.`,
      wants: [`cancel ${theOrderWith(order)}`],
      facts: { reason: "I no longer need it." },
    },
    anyRequest(customer),
  ];
};

export const oneActionPerOrder: Family = {
  name: "one-action-per-order",
  gate: [lockedByItsChange],
  others: [itemsAndMore, returnOrExchange, itemsAndMore],
};
