import { sumMoney } from "../../money.js";
import { totalOf } from "../database.js";
import { chance, ensure } from "../draw.js";
import { noun, theMethod, theOrderWith } from "../phrases.js";
import { cancelOrder, perhapsMore, repayWant, returnItems, swapItem, swapWant } from "../requests.js";
import * as solve from "../solution.js";
import { type Family, factsAbout, money, type Plot, workedOut } from "../step.js";
import { drawSwap, inStock, priceDifference } from "../variants.js";

const refundTotal: Plot = (customer) => {
  const lines = [customer.line(), customer.line()];
  const step = returnItems(customer, lines, customer.orderWith("delivered", ...lines, customer.line()));
  return [
    {
      ...step,
      story: `${step.story} You want to be told the refund as one figure.`,
      line: `${step.line} How much is the refund in total?`,
      outputs: [money(totalOf(lines))],
    },
    ...perhapsMore(customer),
  ];
};

const balanceAfterwards: Plot = (customer) => {
  const giftCard = customer.giftCard();
  const order = customer.order("pending", { paidWith: giftCard });
  return [
    cancelOrder(customer, order),
    {
      story: "You paid for it with your gift card, and want to know what the card holds now that it is cancelled.",
      line: "What is the balance on my gift card now?",
      outputs: [money(sumMoney([giftCard.balance, totalOf(order.items)]))],
    },
  ];
};

const yearlySpending: Plot = (customer) => {
  for (const status of ["delivered", "cancelled", "delivered", "processed"] as const) customer.order(status);
  const delivered = customer.orders.filter(({ status }) => status === "delivered");
  return [
    {
      story:
        "You are listing your belongings for an insurer, and need one figure: what you paid for all your orders that " +
        "have been delivered. Orders that are open, on their way or cancelled do not count. Nothing is to be changed.",
      line: "For my insurer I need one figure: what did I pay in total for all my orders that have been delivered?",
      facts: { "order id": "I don't have the numbers. I mean every order that has been delivered." },
      actions: customer.orders.map(solve.readOrder),
      outputs: [workedOut(customer, totalOf(delivered.flatMap(({ items }) => items)))],
    },
  ];
};

/** What an agent may call the versions of a product. */
const KINDS = "versions variants variations options models styles types kinds configurations choices items ones".split(
  " ",
);

const countsTheOptions: Plot = (customer) => {
  const swap = drawSwap(customer);
  const step = swapItem(customer, swap);
  const question = `how many versions of the ${noun(swap.line)} are in stock`;
  return [
    {
      ...step,
      story: `${step.story} You want to be told that difference.`,
      line: `${step.line} Tell me the price difference, too.`,
      outputs: [money(priceDifference([swap]))],
    },
    {
      story: `Out of curiosity, you ask ${question} right now. You want the number, not a list.`,
      line: `Out of curiosity, ${question} right now?`,
      outputs: [{ type: "number", value: inStock(customer, swap.line).length, unit: [...KINDS, noun(swap.line)] }],
    },
  ];
};

export const amountsToReport: Family = {
  name: "amounts-to-report",
  gate: [refundTotal, balanceAfterwards],
  others: [yearlySpending, countsTheOptions],
};

const giftCardIfItCovers: Plot = (customer) => {
  const swap = drawSwap(customer);
  const owed = priceDifference([swap]);
  ensure(owed > 3);
  const giftCard = customer.giftCard();
  const covers = chance(customer.random, 0.5);
  giftCard.balance = sumMoney([owed, (customer.random.int(5, 250) / 100) * (covers ? 1 : -1)]);
  const fallback = customer.otherMethod();
  const order = customer.orderWith(customer.random.pick(["pending", "delivered"]), swap.line);
  const step = swapItem(customer, swap, order, giftCard);
  const rule = `the gift card if it covers the whole difference, and otherwise ${theMethod(fallback)}`;
  return [
    {
      story: `${step.story} You forget its balance; if it falls short, use ${theMethod(fallback)} for all of the difference.`,
      line: `${step.line} If its balance falls short, use ${theMethod(fallback)} for all of it.`,
      facts: { ...step.facts, "payment method": `Please use ${rule}.` },
      wants: [swapWant([swap.line], rule)],
      actions: solve.swap(order, [swap], covers ? giftCard : fallback),
    },
    ...perhapsMore(customer),
  ];
};

/** The customer names the payment first, but only the refund makes it possible. */
const refundPaysForAnother: Plot = (customer) => {
  const giftCard = customer.giftCard();
  const [cancelled, order] = [customer.order("pending", { paidWith: giftCard }), customer.order("pending")];
  const price = totalOf(order.items);
  ensure(giftCard.balance < price && price < totalOf(cancelled.items));
  const cancellation = cancelOrder(customer, cancelled);
  const left = sumMoney([giftCard.balance, totalOf(cancelled.items), -price]);
  return [
    {
      story:
        `You want ${theOrderWith(order)} charged to your gift card instead of your credit card. You open with that, ` +
        `and bring up a second matter in the same message. ${cancellation.story} You want to be told what the gift card holds in the end.`,
      line:
        `I'd like to pay for ${theOrderWith(order)} with the gift card instead. And another thing. ` +
        `${cancellation.line} Then tell me what is left on the gift card.`,
      facts: {
        ...cancellation.facts,
        "order id": `I don't have the numbers. Cancel ${theOrderWith(cancelled)}, and move ${theOrderWith(order)} to the gift card.`,
        "payment method": "Please use the gift card.",
      },
      wants: [repayWant(theOrderWith(order), "the gift card"), ...(cancellation.wants ?? [])],
      actions: [...(cancellation.actions ?? []), ...solve.repay(order, giftCard)],
      outputs: [money(left)],
    },
  ];
};

const coversOnlyOne: Plot = (customer) => {
  const [cheaper, dearer] = [customer.order("pending"), customer.order("pending")];
  const [low, high] = [totalOf(cheaper.items), totalOf(dearer.items)];
  ensure(high - low > 10);
  const giftCard = customer.giftCard();
  giftCard.balance = Math.round((low + high) / 2);
  const both = customer.random.shuffle([cheaper, dearer]).map(theOrderWith).join(" and ");
  return [
    {
      story:
        `You were given a gift card and forget how much is on it. You would like it to pay for ${both}. If it covers ` +
        "only one of them, use it for that one and leave the other as it is.",
      line: `I'd like to pay for ${both} with my gift card. If it covers only one, use it for that one and leave the other.`,
      facts: {
        ...factsAbout(cheaper, cheaper.items, giftCard),
        "order id": `I don't have the numbers. They are ${both}.`,
      },
      wants: [repayWant(both, "the gift card")],
      actions: [solve.readOrder(dearer), ...solve.repay(cheaper, giftCard)],
    },
    ...perhapsMore(customer),
  ];
};

export const giftCardFunds: Family = {
  name: "gift-card-funds",
  others: [giftCardIfItCovers, refundPaysForAnother, coversOnlyOne],
};
