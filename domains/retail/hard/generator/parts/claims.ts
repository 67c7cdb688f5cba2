import type { Action } from "../../../../../src/define.js";
import { addDays, daysBetween } from "../../../../common/hard/days.js";
import { type Part, suppose, theLeast, theOnly } from "../../../../common/hard/part.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { chance } from "../../../generator/draw.js";
import { cents, percentOf, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { DAYS, FREE_SERVICE_DAYS, TODAY } from "../../terms.js";
import { type Account, caseOf, give, givenFor, held, type Line, lineCase, netPrice, type Order } from "../account.js";
import { addOrder, chargeable, daySince, quietly, SETTLED, type Spec, salePrice } from "../orders.js";
import { allOrders, idsOf, listed, request, the } from "../request.js";
import { type Product, type Sale, storeOf } from "../store.js";

const lastCoveredDay = (account: Account, order: Order, { look }: Reading) =>
  addDays(order.deliveredOn, look(RULES.warrantyLength, lineCase(account, order, order.lines[0], order.placedOn)));

export const warranty: Part<Account> = {
  name: "warranty",
  from: 1,
  upTo: 4,
  draw(drawn, scene) {
    const { random, say, book, level } = scene;
    const drawing = quietly(book);
    const among: Spec["among"] = ({ name }) =>
      !/Blanket|Rug|Frame|Bookcase|Knife|Oven|Jacket|Bag|Helmet|Hammock|Feeder/.test(name);
    const add = (age: Spec["age"], least: number, most: number) => {
      const spec = { age, among, method: chargeable(drawn, random), twists: [RULES.warrantyLength, RULES.remedy] };
      return addOrder(drawn, scene, spec, (order) => {
        const left = daysBetween(TODAY, lastCoveredDay(drawn, order, drawing));
        return least <= left && left <= most;
      });
    };
    const covered = [add([60, DAYS], 0, 20), add([SETTLED + 20, 75], 0, DAYS)];
    if (level > 1 && chance(random, 0.6)) {
      const order = random.pick(covered);
      const [date, [line]] = [daySince(order, random), order.lines];
      order.claims.push({
        date,
        itemId: line.itemId,
        remedy: drawing.look(RULES.remedy, lineCase(drawn, order, line, date)),
      });
    }
    const orders = random.shuffle([...covered, add([60, DAYS], -20, -1)]);
    const items = listed(orders.map(({ id, lines }) => `${the(lines[0])} from order ${id}`));
    return request(scene, {
      line: say(
        `Three things have stopped working: ${items}. They should all be under warranty. File a claim for each that is. I'd like new ones, but I'll take whatever remedy I'm due and pay any fee.`,
        `I'm having bad luck, since ${items} have all failed in normal use. Please make warranty claims wherever the cover still runs. A replacement would be nice, though any fix will do, charge or no charge.`,
      ),
      orders,
      goals: orders.map(({ id, lines }) => ({
        want: `file a warranty claim for ${the(lines[0])} from order ${id}`,
        accepts: ["repair it", "replace it", "send a replacement", "send a parts kit"],
      })),
      articles: ["Making a warranty claim", "Delivery zones"],
      solve(account, reading) {
        const [actions, why]: [Action[], string[]] = [[], []];
        for (const order of orders.map((one) => held(account, one))) {
          const [[line], lastDay] = [order.lines, lastCoveredDay(account, order, reading)];
          why.push(`The ${line.name} of ${order.id} is covered until ${lastDay}.`);
          if (lastDay < TODAY) continue;
          const isRepeat = order.claims.some(({ itemId }) => itemId === line.itemId);
          const remedy = isRepeat ? "replacement" : reading.look(RULES.remedy, lineCase(account, order, line, TODAY));
          const age = daysBetween(order.deliveredOn, TODAY);
          const fee =
            age <= FREE_SERVICE_DAYS ? 0 : reading.look(RULES.serviceFee, { ...caseOf(account, order, TODAY), remedy });
          why.push(
            `Its ${isRepeat ? "second" : "first"} claim, ${age} days after delivery, gets: ${remedy}, for ${usd(cents(fee))}.`,
          );
          actions.push({
            tool: "file_warranty_claim",
            arguments: { order_id: order.id, item_id: line.itemId, remedy, service_fee: fee },
          });
        }
        suppose(actions.length > 0, "an item is covered");
        return { actions, why };
      },
    });
  },
};

export const damage: Part<Account> = {
  name: "damage",
  from: 1,
  upTo: 3,
  draw(drawn, scene) {
    const { random, say, level } = scene;
    const product = random.pick(
      storeOf(random).products.filter(({ name }) => !/Jacket|Blanket|Rug|Pad|Hammock/.test(name)),
    );
    const [address, elsewhere] = random.shuffle(drawn.away);
    const [method, otherMethod] = random.shuffle([drawn.card, drawn.paypal]);
    suppose(address && method, "there is an address and a way to pay");
    const add = (spec: Spec) =>
      addOrder(drawn, scene, {
        among: (one) => one === product,
        twists: [RULES.damageShare],
        address,
        method,
        ...spec,
      });
    const meant = add({ age: [60, 150] });
    add({ age: [170, DAYS] });
    add({ age: [SETTLED, 55], address: elsewhere });
    if (level > 1) add({ age: [SETTLED, 55], method: otherMethod });
    const paid = method === drawn.card ? say("my Visa", "credit card") : "PayPal";
    const fits = (order: Order) =>
      order.status === "delivered" &&
      order.address.id === address.id &&
      order.method.id === method.id &&
      order.lines.some(({ name }) => name === product.name);
    return request(scene, {
      line: say(
        `I've bought ${the(product)} more than once, and one came scratched. Of those that I paid for with ${paid} and had delivered to my ${address.label}, it was the last to arrive. I'm keeping it, but I'd like a refund for the damage. I was told it's half the price, but I'll take what I'm due.`,
        `You have sent me ${the(product)} several times. One had a dent out of the box: the most recently delivered among those that went to my ${address.label} and were paid by ${paid}. It works and it stays here. Refund whatever such damage earns, which a neighbour says is 50%.`,
      ),
      goals: [{ want: `refund the damage to ${the(product)}`, accepts: ["issue the refund"] }],
      articles: ["Damaged on arrival"],
      solve(account, reading) {
        const order = theLeast(account.orders.filter(fits), ({ deliveredOn }) => daysBetween(deliveredOn, TODAY));
        suppose(order.id === meant.id, "no other request concerns the item");
        const [line] = order.lines;
        const share = reading.look(RULES.damageShare, lineCase(account, order, line, order.deliveredOn));
        const amount = percentOf(netPrice(order, line), share);
        const why = `The order that fits is ${order.id}, and ${share}% of ${usd(netPrice(order, line))} is ${usd(amount)}.`;
        give(account, order, { reason: "damage", itemId: line.itemId, amount });
        const refund = { order_id: order.id, reason: "damage", item_id: line.itemId, amount: amount / 100 };
        return { actions: [...allOrders(account), { tool: "refund_order", arguments: refund }], why: [why] };
      },
    });
  },
};

export function protectionFor(account: Account, order: Order, line: Line, sales: readonly Sale[], { look }: Reading) {
  if (line.onSale || line.returnedOn || givenFor(order, "price protection", line.itemId) > 0) {
    return { amount: 0, sums: "was bought on sale, returned or protected before" };
  }
  const end = addDays(order.placedOn, look(RULES.protectionPeriod, lineCase(account, order, line, order.placedOn)));
  const prices = sales
    .filter(({ firstDay, lastDay }) => firstDay <= end && lastDay >= order.placedOn)
    .map(({ percentOff }) => salePrice(line.listPrice, percentOff));
  const [net, lowest] = [netPrice(order, line), Math.min(...prices)];
  if (lowest >= net) return { amount: 0, sums: `had no sale below ${usd(net)} by ${end}` };
  const amount = Math.min(net - lowest, cents(look(RULES.protectionCeiling, lineCase(account, order, line, TODAY))));
  return { amount, sums: `fell from a net ${usd(net)} to ${usd(lowest)} by ${end}, and gets ${usd(amount)}` };
}

const salesOf = (products: readonly Product[], line: Line) => theOnly(products, ({ name }) => name === line.name).sales;

export const priceProtection: Part<Account> = {
  name: "price-protection",
  from: 1,
  draw(drawn, scene) {
    const { random, say, book, level } = scene;
    const [{ products }, drawing] = [storeOf(random), quietly(book)];
    const owed = (order: Order) =>
      order.lines
        .map((line) => ({ line, ...protectionFor(drawn, order, line, salesOf(products, line), drawing) }))
        .filter(({ amount }) => amount > 0);
    const add = (age: Spec["age"], count: number) =>
      addOrder(
        drawn,
        scene,
        { age, size: 3, twists: [RULES.protectionPeriod] },
        (order) => owed(order).length === count,
      );
    const recent = add([SETTLED + 4, 40], 1);
    drawn.touched = recent.id;
    const older = Array.from({ length: Math.floor(level / 2) }, (_, at) =>
      add([45, DAYS], at === 0 ? 2 : random.int(0, 1)),
    );
    for (const order of older.slice(0, 1)) {
      for (const { line, amount } of owed(order).slice(0, random.int(0, 1))) {
        const date = addDays(order.placedOn, 41);
        order.credits.push({ date, reason: "price protection", itemId: line.itemId, amount: Math.ceil(amount * 0.8) });
      }
    }
    const orders = random.shuffle([recent, ...older]);
    return request(scene, {
      line: say(
        `I keep seeing things go on sale just after I buy them. Please check every item of ${idsOf(orders)} against your later sales, and refund whatever price protection gives me.`,
        `Didn't you cut your prices soon after I placed ${idsOf(orders)}? For each thing I bought there, I'd like a refund of the drop, as far as I'm entitled to one.`,
      ),
      orders,
      goals: [{ want: "refund the price protection", accepts: ["issue the refunds", "adjust the price"] }],
      articles: ["Price protection"],
      solve(account, reading) {
        const [reads, actions, why]: [Action[], Action[], string[]] = [[], [], []];
        for (const order of orders.map((one) => held(account, one))) {
          for (const line of order.lines) {
            const { amount, sums } = protectionFor(account, order, line, salesOf(products, line), reading);
            why.push(`The ${line.name} of ${order.id} ${sums}.`);
            if (amount === 0) continue;
            const reason = "price protection";
            give(account, order, { reason, itemId: line.itemId, amount });
            reads.push({ tool: "get_price_history", arguments: { item_id: line.itemId } });
            actions.push({
              tool: "refund_order",
              arguments: { order_id: order.id, reason, item_id: line.itemId, amount: amount / 100 },
            });
          }
        }
        suppose(actions.length > 0, "a price has dropped");
        return { actions: [...reads, ...actions], why };
      },
    });
  },
};
