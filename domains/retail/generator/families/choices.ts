import { sizeRank } from "../catalogue.js";
import { chance, ensure } from "../draw.js";
import { noun, the, theMethod, theOptions, theOrderWith } from "../phrases.js";
import { drawMethod, openOrder, perhapsMore, returnItems, swapStep, swapWant } from "../requests.js";
import { readProduct } from "../solution.js";
import { type Family, money, type Plot } from "../step.js";
import { downgrade, drawSwap, inStock, priceDifference, swapFor } from "../variants.js";

const secondChoice: Plot = (customer) => {
  const first = drawSwap(customer, { changes: 2, available: chance(customer.random, 0.3) });
  const second = drawSwap(customer, { line: first.line });
  const { line } = first;
  const words = {
    story:
      `You have gone off ${the(line)} you bought. Ideally you would have it with ${theOptions(first)}. If that is ` +
      `out of stock, you will settle for changing just one thing, to ${theOptions(second)}. Whatever you have not ` +
      "mentioned stays as it is now.",
    line:
      `I'd like to swap ${the(line)} for one with ${theOptions(first)}. If that's out of stock, change just one ` +
      `thing, to ${theOptions(second)}. Everything else should stay as it is now.`,
  };
  const chosen = first.variant.available ? first : second;
  return [swapStep(words, openOrder(customer, line), [chosen], drawMethod(customer)), ...perhapsMore(customer)];
};

const whicheverIsInStock: Plot = (customer) => {
  const wishes = customer.random.shuffle([true, false, true].map((available) => drawSwap(customer, { available })));
  const list = wishes.map((swap) => `${the(swap.line)} with ${theOptions(swap)}`).join("; ");
  const order = openOrder(customer, ...wishes.map(({ line }) => line));
  const words = {
    story:
      `You chose badly three times in one order. You would now like: ${list}. Their other options stay the same. ` +
      "Where the exact thing is out of stock, you keep what you chose and take no substitute.",
    line:
      `I want to swap three things from one order, with their other options the same: ${list}. ` +
      "If one is out of stock, leave that item as it is and do the rest.",
  };
  const possible = wishes.filter(({ variant }) => variant.available);
  const method = drawMethod(customer);
  const step = swapStep(words, order, possible, method);
  // The customer does not know which of the three are in stock.
  const wants = [
    swapWant(
      wishes.map(({ line }) => line),
      theMethod(method),
    ),
  ];
  return [{ ...step, wants, actions: step.actions?.toSpliced(1, 0, ...wishes.map(({ line }) => readProduct(line))) }];
};

const exchangeWithinBudget: Plot = (customer) => {
  const swap = drawSwap(customer);
  const extra = priceDifference([swap]);
  ensure(extra > 4);
  const affordable = chance(customer.random, 0.5);
  const limit = affordable ? Math.ceil(extra) + 2 : Math.floor(extra) - 2;
  const order = customer.orderWith("delivered", swap.line);
  const wish = `${the(swap.line)} for the same one with ${theOptions(swap)}`;
  const words = {
    story:
      `You would like to exchange ${wish}, provided it costs no more than $${limit} extra. Otherwise you would ` +
      "rather return it, for a refund to the card that paid.",
    line:
      `I'd like to exchange ${wish}, but only if it costs no more than $${limit} extra. ` +
      "Otherwise I want to return it, for a refund to the card that paid.",
  };
  const step = swapStep(words, order, [swap], customer.card);
  const exchange = { ...step, wants: [...(step.wants ?? []), `return ${the(swap.line)}`] };
  const refund = returnItems(customer, [swap.line], order, customer.card).actions ?? [];
  const returned = { ...exchange, actions: refund.toSpliced(1, 0, readProduct(swap.line)) };
  return [affordable ? exchange : returned, ...perhapsMore(customer)];
};

export const rankedPreference: Family = {
  name: "ranked-preference",
  others: [secondChoice, whicheverIsInStock, exchangeWithinBudget],
};

const topOfTheRange: Plot = (customer) => {
  const line = customer.line();
  const swap = swapFor(line, inStock(customer, line).at(-1));
  ensure(priceDifference([swap]) > 0);
  const words = {
    story:
      `A bonus has come through, and you want to treat yourself: ${the(line)} you bought should become the most ` +
      "expensive one in stock, whatever its options. You want to be told how much more that costs.",
    line: `I'd like to swap ${the(line)} for the most expensive one in stock. How much more does that cost?`,
  };
  const step = swapStep(words, openOrder(customer, line), [swap], drawMethod(customer));
  return [{ ...step, outputs: [money(priceDifference([swap]))] }, ...perhapsMore(customer)];
};

const cheapestOfEverything: Plot = (customer) => {
  const swaps = Array.from({ length: customer.random.int(2, 4) }, () => downgrade(customer));
  const order = customer.order("pending", { items: swaps.map(({ line }) => line) });
  const words = {
    story:
      `A repair bill has landed, and you need to spend less on ${theOrderWith(order)}. You still want everything in ` +
      "it, each in the cheapest version in stock. You want to be told how much you save altogether.",
    line:
      `Please change every item in ${theOrderWith(order)} to the cheapest version in stock, ` +
      "and tell me how much I save altogether.",
  };
  return [{ ...swapStep(words, order, swaps, drawMethod(customer)), outputs: [money(priceDifference(swaps))] }];
};

const largestThatMatches: Plot = (customer) => {
  const line = customer.line();
  const [size, kept = ""] = Object.keys(line.options);
  const matching = inStock(customer, line).filter(({ options }) => options[kept] === line.options[kept]);
  const swap = swapFor(line, matching.toSorted((a, b) => sizeRank(line.name, b) - sizeRank(line.name, a))[0]);
  ensure(sizeRank(line.name, swap.variant) > sizeRank(line.name, line));
  const wish = `the biggest ${size} in stock among those with the same ${kept}`;
  const words = {
    story: `You have realised that ${the(line)} you bought is too modest for your needs. You want to swap it for ${wish}. If that leaves several, you take the cheapest.`,
    line: `My ${noun(line)} isn't enough for my needs. Please swap it for ${wish}. If there are several, I'll take the cheapest.`,
  };
  return [swapStep(words, openOrder(customer, line), [swap], drawMethod(customer)), ...perhapsMore(customer)];
};

export const superlative: Family = {
  name: "superlative",
  gate: [topOfTheRange],
  others: [cheapestOfEverything, largestThatMatches],
};
