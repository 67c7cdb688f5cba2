import { inventAddress } from "../../../common/people.js";
import type { Customer } from "../database.js";
import { ensure } from "../draw.js";
import { noun, the, theOrderWith } from "../phrases.js";
import { drawMethod, MOVE_WANT, perhapsMore, redirectWant, swapStep } from "../requests.js";
import * as solve from "../solution.js";
import { type Family, factsAbout, type Plot } from "../step.js";
import { drawSwap } from "../variants.js";

const sendsItHome: Plot = (customer) => {
  const order = customer.order("pending", { address: inventAddress(customer.random) });
  return [
    {
      story:
        `You had ${theOrderWith(order)} sent to your old office out of habit. It should go to your home, which is the ` +
        "address on your profile. You are on a crowded train and will not spell it out.",
      line: `Please ship ${theOrderWith(order)} to the address on my profile instead.`,
      facts: { ...factsAbout(order), address: "Use the one on my profile." },
      wants: [redirectWant(theOrderWith(order))],
      actions: solve.redirect(order, customer.person.address),
    },
    ...perhapsMore(customer),
  ];
};

const newAddressIsOnAnOrder: Plot = (customer) => {
  const address = inventAddress(customer.random);
  const source = customer.order(customer.random.pick(["processed", "delivered"]), { address });
  const order = customer.order("pending");
  const where = `the address that ${theOrderWith(source)} went to`;
  return [
    {
      story:
        `You have just moved and do not know the new address by heart, but it is ${where}. You want it on your ` +
        `profile, and ${theOrderWith(order)} should go there too. Other orders can stay as they are.`,
      line: `I've moved to ${where}. Please put it on my profile, and also on ${theOrderWith(order)}.`,
      facts: { ...factsAbout(order), address: `I don't know it by heart. It is ${where}.` },
      wants: [MOVE_WANT, redirectWant(theOrderWith(order))],
      actions: [
        solve.readOrder(source),
        ...solve.moveProfile(customer.person, address),
        ...solve.redirect(order, address),
      ],
    },
  ];
};

/** One product bought twice, in different variants. */
function twice(customer: Customer) {
  const product = customer.newProduct();
  const swap = drawSwap(customer, { line: customer.line(product), changes: 2 });
  // Another product leads each order, because this one no longer tells them apart.
  const orderOf = (status: "pending" | "delivered", line = swap.line) =>
    customer.order(status, { items: [customer.line(), line] });
  return { swap, twin: customer.line(product, swap.variant), orderOf };
}

const matchesTheOneAtHome: Plot = (customer) => {
  const { swap, twin, orderOf } = twice(customer);
  const [order, earlier] = [orderOf("pending"), orderOf("delivered", twin)];
  const words = {
    story:
      `You like ${the(twin)} you already received so much that you ordered a second, but picked different options. ` +
      "You want the pending one to match the first exactly. You cannot recall the options of either.",
    line: `I have a second ${noun(twin)} on order. Please change it to be exactly the same as the one I already received.`,
  };
  const step = swapStep(words, order, [swap], drawMethod(customer));
  return [{ ...step, actions: [solve.readOrder(earlier), ...(step.actions ?? [])] }, ...perhapsMore(customer)];
};

const returnsTheDearer: Plot = (customer) => {
  const { swap, twin, orderOf } = twice(customer);
  ensure(swap.line.price > twin.price);
  const [order, other] = [orderOf("delivered"), orderOf("delivered", twin)];
  const which = "whichever of the two cost more";
  return [
    {
      story: `You received ${the(twin)} twice, in separate orders. You want to return ${which}, refunded to the card that paid.`,
      line: `I received ${the(twin)} twice, in separate orders. I want to return ${which}.`,
      facts: {
        "order id": `I don't have the number. It is ${which}.`,
        item: `I mean ${which}.`,
        "payment method": "Please use the original payment method.",
      },
      wants: [`return ${the(twin)}, with the refund going to the original payment method`],
      actions: [solve.readOrder(other), ...solve.giveBack(order, [swap.line], customer.card)],
    },
    ...perhapsMore(customer),
  ];
};

export const detailToLookUp: Family = {
  name: "detail-to-look-up",
  gate: [sendsItHome],
  others: [newAddressIsOnAnOrder, matchesTheOneAtHome, returnsTheDearer],
};
