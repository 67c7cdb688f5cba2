import { capitalised } from "../../common/capitalised.js";
import { type Address, inventAddress } from "../../common/people.js";
import { addressText, type LineRecord, type MethodRecord } from "../records.js";
import { CANCEL_REASONS } from "../schema.js";
import type { Customer, Order } from "./database.js";
import { chance } from "./draw.js";
import { noun, the, theMethod, theOptions, theOrderWith } from "./phrases.js";
import * as solve from "./solution.js";
import { factsAbout, type Step } from "./step.js";
import { drawSwap, type Swap } from "./variants.js";

// The plain requests that plots are made of. None of them changes a gift card's balance unless told to.

const REASONS = {
  "no longer needed": [
    { story: "a friend has given you the same as a present and you no longer need it", line: "I no longer need it." },
    { story: "your plans have changed and you have no need for it now", line: "I don't need it any more." },
    { story: "you found what you needed in the attic, so it is no longer needed", line: "It's not needed now." },
  ],
  "ordered by mistake": [
    { story: "you placed it by mistake while comparing prices", line: "I ordered it by mistake." },
    { story: "you meant to save the basket and ordered it by mistake", line: "I placed it by accident." },
    {
      story: "you pressed the wrong button on your phone and ordered it by mistake",
      line: "Ordering it was a mistake.",
    },
  ],
};

export function drawReason({ random }: Customer) {
  const reason = random.pick(CANCEL_REASONS);
  return { reason, ...random.pick(REASONS[reason]) };
}

/** Most customers know an order by what is in it. */
function nameOrder({ random }: Customer, order: Order): string {
  return chance(random, 0.2) ? `order ${order.order_id}` : theOrderWith(order);
}

export function drawMethod(customer: Customer): MethodRecord {
  return chance(customer.random, 0.5) ? customer.card : customer.otherMethod();
}

export function cancelOrder(
  customer: Customer,
  order = customer.order("pending"),
  it = nameOrder(customer, order),
): Step {
  const { pick } = customer.random;
  const why = drawReason(customer);
  const ask = pick([`I'd like to cancel ${it}.`, `Please cancel ${it}.`, `Could you cancel ${it} for me?`]);
  return {
    story: `${pick([`You want to call off ${it}`, `You would like ${it} cancelled`])}, because ${why.story}.`,
    line: chance(customer.random, 0.5) ? ask : `${ask} ${why.line}`,
    facts: { ...factsAbout(order), reason: why.line },
    wants: [`cancel ${it}`],
    actions: solve.cancel(order, why.reason),
  };
}

export function returnItems(
  customer: Customer,
  lines: LineRecord[] = [customer.line()],
  order = customer.orderWith("delivered", ...lines),
  method = chance(customer.random, 0.35) ? customer.giftCard() : customer.card,
): Step {
  const { pick } = customer.random;
  const things = the(...lines);
  const original = isOriginal(order, method);
  const refundTo = original ? "the original payment method" : theMethod(method);
  const motive = pick([
    `You have no room for ${things} that came last week`,
    `You unpacked ${things} and were let down by the quality`,
    `Money is tight this month, and you can do without ${things} you received`,
    `You bought ${things} for plans that have since fallen through`,
  ]);
  const ask = pick([`I want to return ${things}`, `I'd like to send back ${things}`, `Can I return ${things}`]);
  const end = ask.startsWith("Can") ? "?" : ".";
  return {
    story: `${motive}. You want to return ${lines.length > 1 ? "them" : "it"} and have the money go to ${refundTo}.`,
    line: original && chance(customer.random, 0.7) ? ask + end : `${ask}, with the refund going to ${refundTo}${end}`,
    facts: { ...factsAbout(order, lines), "payment method": `Please use ${refundTo}.` },
    wants: [`return ${things}, with the refund going to ${refundTo}`],
    actions: solve.giveBack(order, lines, method),
  };
}

/** A script cannot tell which method paid, so it volunteers any method that an agent would not assume. */
const isOriginal = (order: Order, method: MethodRecord) => order.payment_history[0]?.payment_method_id === method.id;

export const swapWant = (lines: readonly LineRecord[], method: string) =>
  `exchange or change the items ${the(...lines)}, with any difference on ${method}`;

export const redirectWant = (order: string) => `change the shipping address of ${order}`;
export const repayWant = (order: string, method: string) => `change the payment method of ${order} to ${method}`;
export const MOVE_WANT = "change the default address on my profile";

/** Completes the words of a wish to swap items with who pays, the customer's answers and the solution. */
export function swapStep(
  words: Pick<Step, "story" | "line">,
  order: Order,
  swaps: readonly Swap[],
  method: MethodRecord,
): Step {
  const lines = swaps.map(({ line }) => line);
  return {
    story: `${words.story} Any difference in price goes on ${theMethod(method)}.`,
    line: isOriginal(order, method) ? words.line : `${words.line} Any difference goes on ${theMethod(method)}.`,
    facts: factsAbout(order, lines, method),
    wants: [swapWant(lines, theMethod(method))],
    actions: solve.swap(order, swaps, method),
  };
}

export function swapItem(
  customer: Customer,
  swap = drawSwap(customer, { changes: customer.random.int(1, 2) }),
  order = openOrder(customer, swap.line),
  method = drawMethod(customer),
): Step {
  const { pick } = customer.random;
  const [thing, wanted] = [the(swap.line), theOptions(swap)];
  const motive =
    order.status === "pending"
      ? pick([`You have just ordered ${thing} and already have doubts`, `You ordered ${thing} in a hurry last night`])
      : pick([
          `${capitalised(thing)} has arrived and is not what you pictured`,
          `${capitalised(thing)} you received does not suit you`,
        ]);
  const verb = order.status === "pending" ? pick(["change", "swap"]) : pick(["exchange", "swap"]);
  const words = {
    story: `${motive}. You would rather have it with ${wanted}, and otherwise just the same.`,
    line: pick([
      `I'd like to ${verb} ${thing} for one with ${wanted}, everything else the same.`,
      `Could you ${verb} my ${noun(swap.line)} for the same one but with ${wanted}?`,
    ]),
  };
  return swapStep(words, order, [swap], method);
}

/** A pending or a delivered order: one whose items can still be swapped. */
export function openOrder(customer: Customer, ...lines: LineRecord[]): Order {
  return customer.orderWith(customer.random.pick(["pending", "delivered"]), ...lines);
}

export const addressFact = (address: Address) => ({ address: `The address is ${addressText(address)}.` });

export function redirectOrder(
  customer: Customer,
  order = customer.order("pending"),
  address = inventAddress(customer.random),
): Step {
  const { pick } = customer.random;
  const [it, place] = [nameOrder(customer, order), addressText(address)];
  const motive = pick([
    "You will be away from home for a while",
    "Parcels keep vanishing from your porch",
    "Builders have taken over your house",
    "You are looking after a relative for a few weeks",
    "You mean to surprise a friend",
  ]);
  return {
    story: `${motive}, so ${it} should go to ${place}. This is for that order alone.`,
    line: pick([`Please ship ${it} to ${place} instead.`, `I need ${it} delivered to a different address.`]),
    facts: { ...factsAbout(order), ...addressFact(address) },
    wants: [redirectWant(it)],
    actions: solve.redirect(order, address),
  };
}

export function changePayment(
  customer: Customer,
  order = customer.order("pending"),
  method = customer.otherMethod(),
): Step {
  const { pick } = customer.random;
  const it = nameOrder(customer, order);
  const motive = pick([
    "The card you used is close to its limit",
    "You paid with the card you keep for work",
    "The website picked a saved card without your noticing",
    "You share the card you used and want this kept a surprise",
  ]);
  return {
    story: `${motive}, so you want ${it} charged to ${theMethod(method)} instead.`,
    line: pick([
      `I'd like to pay for ${it} with ${theMethod(method)} instead.`,
      `I want to pay for ${it} another way.`,
    ]),
    facts: factsAbout(order, order.items, method),
    wants: [repayWant(it, theMethod(method))],
    actions: solve.repay(order, method),
  };
}

export function moveHouse(customer: Customer, address = inventAddress(customer.random)): Step {
  const place = addressText(address);
  return {
    story: `You are about to move to ${place} and want that on your profile. This is about the profile alone, not about any order.`,
    line: customer.random.pick([
      `Please update the address on my profile to ${place}.`,
      "I'm moving soon, and the address on my profile needs updating.",
    ]),
    facts: addressFact(address),
    wants: [MOVE_WANT],
    actions: solve.moveProfile(customer.person, address),
  };
}

const ORDER_REQUESTS = [cancelOrder, returnItems, swapItem, swapItem, redirectOrder, changePayment];

/** Any plain request, on an order of its own. */
export const anyRequest = (customer: Customer): Step => customer.random.pick(ORDER_REQUESTS)(customer);

/** Up to two further requests. */
export function perhapsMore(customer: Customer): Step[] {
  return Array.from({ length: customer.random.pick([0, 0, 1, 1, 2]) }, () => anyRequest(customer));
}
