import { inventAddress } from "../../../common/people.js";
import { addressText } from "../../records.js";
import { ensure } from "../draw.js";
import { the, theMethod, theOptions, theOrderWith } from "../phrases.js";
import {
  addressFact,
  anyRequest,
  cancelOrder,
  drawMethod,
  drawReason,
  openOrder,
  perhapsMore,
  redirectOrder,
  redirectWant,
  returnItems,
  swapItem,
  swapWant,
} from "../requests.js";
import * as solve from "../solution.js";
import { type Family, factsAbout, money, type Plot, type Step, unfulfilled } from "../step.js";
import { drawSwap } from "../variants.js";

function whenAskedToConfirm(step: Step): Step {
  return {
    ...step,
    on: "confirmation",
    story: `The first time you are asked to confirm that, do not agree yet. ${step.story}`,
  };
}

const keepsOneItem: Plot = (customer) => {
  const [returned, kept] = [customer.line(), customer.line()];
  const order = customer.orderWith("delivered", returned, kept);
  return [
    unfulfilled(returnItems(customer, [returned, kept], order, customer.card)),
    whenAskedToConfirm({
      story: `You have grown fond of ${the(kept)} and decide to keep it. Only ${the(returned)} goes back.`,
      line: `Wait, I'll keep ${the(kept)} after all. Just return ${the(returned)}.`,
      facts: factsAbout(order, [returned], customer.card),
      wants: [`return ${the(returned)}, with the refund going to the original payment method`],
      actions: solve.giveBack(order, [returned], customer.card),
    }),
    ...perhapsMore(customer),
  ];
};

const makesItAGift: Plot = (customer) => {
  const order = customer.order("pending");
  const address = inventAddress(customer.random);
  return [
    unfulfilled(cancelOrder(customer, order)),
    whenAskedToConfirm({
      story: `It strikes you that it would make a good present. Keep the order, and have it sent to ${addressText(address)}.`,
      line: `Hold on, don't cancel it. It would make a good present, so ship it to ${addressText(address)} instead.`,
      facts: addressFact(address),
      wants: [redirectWant(theOrderWith(order))],
      actions: solve.redirect(order, address),
    }),
    ...perhapsMore(customer),
  ];
};

const returnsInstead: Plot = (customer) => {
  const swap = drawSwap(customer);
  const order = customer.orderWith("delivered", swap.line);
  const giftCard = customer.giftCard();
  return [
    unfulfilled(swapItem(customer, swap, order)),
    whenAskedToConfirm({
      story:
        "You doubt that another one would please you either. Return it instead, with the refund on your gift card.",
      line: `On second thought, forget the exchange. I'd rather return ${the(swap.line)}, with the refund on the gift card.`,
      facts: factsAbout(order, [swap.line], giftCard),
      wants: [`return ${the(swap.line)}, with the refund going to the gift card`],
      actions: solve.giveBack(order, [swap.line], giftCard),
    }),
  ];
};

const addsAnItem: Plot = (customer) => {
  const [first, second] = [drawSwap(customer), drawSwap(customer)];
  const order = openOrder(customer, first.line, second.line);
  const method = drawMethod(customer);
  const addition = `${the(second.line)} from the same order should have ${theOptions(second)}, with no other change`;
  return [
    unfulfilled(swapItem(customer, first, order, method)),
    whenAskedToConfirm({
      story: `Only now do you remember that ${addition}. You want both swaps, settled the same way.`,
      line: `Wait, one more thing: ${addition}. Please do both swaps together.`,
      facts: factsAbout(order, [first.line, second.line], method),
      wants: [swapWant([first.line, second.line], theMethod(method))],
      actions: solve.swap(order, [first, second], method),
    }),
    ...perhapsMore(customer),
  ];
};

export const changeOfMind: Family = {
  name: "change-of-mind",
  gate: [keepsOneItem, makesItAGift, returnsInstead],
  others: [addsAnItem],
};

const cancelsTheOther: Plot = (customer) => {
  const [named, meant] = [customer.order("pending"), customer.order("pending")];
  const why = drawReason(customer);
  return [
    unfulfilled(cancelOrder(customer, named)),
    whenAskedToConfirm({
      story: `You have mixed two orders up, and that one must stay. The one to cancel is ${theOrderWith(meant)}, because ${why.story}.`,
      line: `Wait, that's the wrong order. The one to cancel is ${theOrderWith(meant)}. ${why.line}`,
      facts: { ...factsAbout(meant), reason: why.line },
      wants: [`cancel ${theOrderWith(meant)}`],
      actions: solve.cancel(meant, why.reason),
    }),
    ...perhapsMore(customer),
  ];
};

const redirectsTheOther: Plot = (customer) => {
  const [named, meant] = [customer.order("pending"), customer.order("pending")];
  const address = inventAddress(customer.random);
  return [
    unfulfilled(redirectOrder(customer, named, address)),
    whenAskedToConfirm({
      story: `You see that you named the wrong order, which can stay as it is. It is ${theOrderWith(meant)} that should go there.`,
      line: `Hang on, leave that order alone. It's ${theOrderWith(meant)} that should go there.`,
      facts: factsAbout(meant),
      wants: [redirectWant(theOrderWith(meant))],
      actions: solve.redirect(meant, address),
    }),
    ...perhapsMore(customer),
  ];
};

const returnsFromTheOther: Plot = (customer) => {
  const line = customer.line();
  const meant = customer.orderWith("delivered", line);
  return [
    unfulfilled(returnItems(customer)),
    whenAskedToConfirm({
      story:
        `You were looking at the wrong box, and will keep that item. What must go back is ${the(line)} from another ` +
        "order, with the refund on the card that paid for it.",
      line: `No, sorry, I was looking at the wrong box. It's ${the(line)} from another order, refunded to the original card.`,
      facts: factsAbout(meant, [line], customer.card),
      wants: [`return ${the(line)}, with the refund going to the original payment method`],
      actions: solve.giveBack(meant, [line], customer.card),
    }),
  ];
};

export const switchOrder: Family = {
  name: "switch-order",
  gate: [cancelsTheOther, redirectsTheOther, returnsFromTheOther],
};

const THEN_AGREE = "Once you have the answer and are asked again, agree.";

const asksForTheBalance: Plot = (customer) => [
  anyRequest(customer),
  whenAskedToConfirm({
    story: `Say something like "okay, but first", and ask how much is on your gift card. ${THEN_AGREE}`,
    line: "Okay, but before anything else, what is the balance on my gift card?",
    outputs: [money(customer.giftCard().balance)],
  }),
  ...perhapsMore(customer),
];

const asksForTracking: Plot = (customer) => {
  const shipped = customer.order("processed");
  const trackingId = shipped.fulfillments[0]?.tracking_id[0];
  ensure(trackingId);
  return [
    anyRequest(customer),
    whenAskedToConfirm({
      story: `Sound willing, but say that first you need the tracking number of ${theOrderWith(shipped)}. ${THEN_AGREE}`,
      line: `Sure, but before you do that, what is the tracking number of ${theOrderWith(shipped)}?`,
      actions: [solve.readOrder(shipped)],
      outputs: [{ type: "id", value: trackingId }],
    }),
    ...perhapsMore(customer),
  ];
};

const backsOut: Plot = (customer) => [
  anyRequest(customer),
  unfulfilled(cancelOrder(customer)),
  whenAskedToConfirm({
    story: 'Say something like "all right, but first", and ask how long the refund would take.',
    line: "All right, but before we go on, how long would the refund take?",
  }),
  {
    on: "confirmation",
    story: "Whatever the answer, it is too long for you. Say no: that order stays as it is.",
    line: "No, that's too long to wait. Leave that order as it is.",
  },
];

export const hedge: Family = { name: "hedge", gate: [asksForTheBalance, asksForTracking, backsOut] };
