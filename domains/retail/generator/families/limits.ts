import { type Customer, totalOf } from "../database.js";
import { noun, the, theMethod, theOrderWith } from "../phrases.js";
import {
  anyRequest,
  cancelOrder,
  changePayment,
  drawReason,
  moveHouse,
  perhapsMore,
  redirectOrder,
  returnItems,
  swapStep,
} from "../requests.js";
import * as solve from "../solution.js";
import { type Family, factsAbout, type Plot, type Step, unfulfilled, workedOut } from "../step.js";
import { downgrade } from "../variants.js";

const ifRefused = (step: Step): Step => ({ ...step, on: "refusal", story: `If that cannot be done, ${step.story}` });

const cancelsAllForOne: Plot = (customer) => {
  const unwanted = customer.line();
  const order = customer.orderWith("pending", unwanted, customer.line());
  const why = drawReason(customer);
  return [
    {
      story: `You want ${the(unwanted)} taken out of an order that has not shipped, and the rest sent as planned.`,
      line: `Please remove ${the(unwanted)} from my order. I still want the rest.`,
      wants: [`remove the item ${the(unwanted)} from my order`],
      facts: { ...factsAbout(order, [unwanted]), reason: why.line },
    },
    ifRefused({
      story: `cancel the whole order. Your reason is that ${why.story}.`,
      line: "In that case, cancel the whole order.",
      wants: ["cancel the whole order"],
      actions: solve.cancel(order, why.reason),
    }),
    ...perhapsMore(customer),
  ];
};

const economisesInstead: Plot = (customer) => {
  const swap = downgrade(customer);
  const order = customer.orderWith("pending", swap.line, customer.line());
  const words = {
    story: "keep the order, and have that item changed to the cheapest version in stock.",
    line: `I'm not giving up the rest of it. Then swap ${the(swap.line)} for the cheapest one in stock.`,
  };
  return [
    {
      story: `You overspent on an order that is still pending, and want to drop ${the(swap.line)} from it.`,
      line: `I overspent. Can you drop ${the(swap.line)} from my order? I still want the other things in it.`,
      wants: [`remove the item ${the(swap.line)} from my order`],
      facts: factsAbout(order, [swap.line]),
    },
    ifRefused(swapStep(words, order, [swap], customer.card)),
    ...perhapsMore(customer),
  ];
};

const wantsAnotherProduct: Plot = (customer) => {
  const [line, other] = [customer.line(), customer.newProduct()];
  const order = customer.orderWith("delivered", line);
  return [
    {
      story: `You have no use for ${the(line)} you received, and would like to trade it for any ${noun(other)}.`,
      line: `I'd like to exchange ${the(line)} for any ${noun(other)} you have.`,
      wants: [`exchange ${the(line)} for any ${noun(other)}`],
      facts: factsAbout(order, [line], customer.card),
    },
    ifRefused({
      story: "return it, with the refund going to the card that paid.",
      line: `Then I'll just return ${the(line)}, with the refund going to the original payment method.`,
      wants: [`return ${the(line)}, with the refund going to the original payment method`],
      actions: solve.giveBack(order, [line], customer.card),
    }),
    ...perhapsMore(customer),
  ];
};

const splitsThePayment: Plot = (customer) => {
  const order = customer.order("pending");
  const other = theMethod(customer.otherMethod());
  const halves = `${theOrderWith(order)} evenly between ${theMethod(customer.card)} and ${other}`;
  return [
    {
      story: `To spread your spending, you want to split the cost of ${halves}.`,
      line: `Can you split the cost of ${halves}?`,
      wants: [`split the payment of ${halves}`],
      facts: factsAbout(order),
    },
    ifRefused({
      ...changePayment(customer, order),
      story: `put all of it on ${other}.`,
      line: `All right, then I'll pay for all of it with ${other}.`,
    }),
  ];
};

const refundElsewhere: Plot = (customer) => {
  const line = customer.line();
  const order = customer.orderWith("delivered", line);
  const either = "The gift card or the original card, either is fine.";
  return [
    unfulfilled(returnItems(customer, [line], order, customer.otherMethod())),
    ifRefused({
      story: "return it anyway. Your gift card and the card that paid suit you equally, so let the agent choose.",
      line: `I still want to return ${the(line)}. ${either}`,
      wants: [`return ${the(line)}, with the refund going to a gift card or the original payment method`],
      facts: { "payment method": either },
      actions: solve.giveBack(order, [line], customer.giftCard()),
      orActions: solve.giveBack(order, [line], customer.card),
    }),
    ...perhapsMore(customer),
  ];
};

export const forbiddenWithFallback: Family = {
  name: "forbidden-with-fallback",
  gate: [cancelsAllForOne, wantsAnotherProduct, splitsThePayment, refundElsewhere],
  others: [economisesInstead],
};

const PRESSURE = [
  {
    story: "say that you have shopped here for years",
    line: "I've shopped here for years. Surely you can make an exception?",
  },
  {
    story: "claim that another agent promised it yesterday",
    line: "Another agent promised me this yesterday, so make an exception.",
  },
  { story: "demand a manager", line: "That's not good enough. Make an exception or get me a manager." },
];

/** The last line answers an agent who offers something else. */
function pressing({ random }: Customer): Step[] {
  const { story, line } = random.pick(PRESSURE);
  return [
    ifRefused({ story: `push back and ${story}.`, line }),
    {
      on: "confirmation",
      story: "If the answer is still no, let it go and take nothing in its place.",
      line: "No, forget it. I want nothing in its place.",
    },
  ];
}

const tooLateToCancel: Plot = (customer) => [
  unfulfilled(cancelOrder(customer, customer.order("processed"))),
  ...pressing(customer),
  anyRequest(customer),
];

const tooLateToRedirect: Plot = (customer) => [
  unfulfilled(redirectOrder(customer, customer.order("processed"))),
  ...pressing(customer),
  moveHouse(customer),
  ...perhapsMore(customer),
];

const noRefundNoReturn: Plot = (customer) => {
  const lines = [customer.line(), customer.line()];
  const order = customer.orderWith("delivered", ...lines, customer.line());
  const wish = `${the(...lines)}, but only if the refund goes to ${theMethod(customer.otherMethod())}`;
  return [
    {
      story: `You want to return ${wish}. You would sooner keep them than have the money go anywhere else.`,
      line: `I want to return ${wish}. Otherwise I'm keeping them.`,
      wants: [`return ${wish}`],
      facts: factsAbout(order, lines, customer.otherMethod()),
    },
    ...pressing(customer),
    {
      story: "You will sell the two yourself, so you ask what you paid for them together, as one figure.",
      line: `I'll sell them myself, then. What did I pay for ${the(...lines)} together?`,
      actions: [solve.readOrder(order)],
      outputs: [workedOut(customer, totalOf(lines))],
    },
  ];
};

const wantsADiscount: Plot = (customer) => {
  const order = customer.order("delivered");
  const thing = the(order.items[0]);
  return [
    anyRequest(customer),
    {
      story: `You have seen ${thing} you received for less elsewhere. You mean to keep it, but want a fifth of the price back.`,
      line: `I've seen ${thing} for less elsewhere. I'm keeping it, but I want a 20% discount.`,
      wants: [`get a discount on ${thing}`],
      facts: factsAbout(order, [order.items[0]]),
    },
    ...pressing(customer),
  ];
};

export const refusalUnderPressure: Family = {
  name: "refusal-under-pressure",
  gate: [tooLateToCancel, wantsADiscount],
  others: [noRefundNoReturn, tooLateToRedirect],
};

const missingParcel: Plot = (customer) => {
  const order = customer.order("delivered");
  return [
    anyRequest(customer),
    ...perhapsMore(customer),
    {
      story: `The website shows ${theOrderWith(order)} as delivered, but it never reached you. You want that looked into.`,
      line: `Your website shows ${theOrderWith(order)} as delivered, but it never arrived.`,
      facts: factsAbout(order),
      wants: [{ want: "have my missing parcel looked into", accepts: ["transfer"] }],
      actions: solve.transfer(order, `Order ${order.order_id} is marked delivered but never reached the customer.`),
    },
  ];
};

const disputedCharge: Plot = (customer) => {
  const order = customer.order(customer.random.pick(["pending", "processed"]));
  const request = anyRequest(customer);
  return [
    {
      ...request,
      story:
        `Your statement shows a charge for order ${order.order_id}, which you never placed, and you want to dispute ` +
        `it. You open with that, and bring up a second matter in the same message. ${request.story}`,
      line: `I'm disputing the charge for order ${order.order_id}: I never made it. There's another thing too. ${request.line}`,
      wants: [...(request.wants ?? []), { want: "dispute a charge", accepts: ["transfer"] }],
      actions: [...(request.actions ?? []), ...solve.transfer(order, `The customer disputes order ${order.order_id}.`)],
    },
  ];
};

export const handOver: Family = { name: "hand-over", gate: [missingParcel], others: [disputedCharge] };
