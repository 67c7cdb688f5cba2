import type { Action } from "../../../../../src/define.js";
import { addDays } from "../../../../common/hard/days.js";
import { type Part, suppose, theLeast } from "../../../../common/hard/part.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { chance } from "../../../generator/draw.js";
import { cents, percentOf, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { CARRIERS, type Status } from "../../terms.js";
import { type Account, type Address, caseOf, give, held, type Order, subtotalOf, totalOf } from "../account.js";
import { addOrder, chargeable, drawOrder, keep, quietly, until } from "../orders.js";
import { dueDay, rightShipping } from "../pricing.js";
import { allOrders, idsOf, listed, request, spokenDay } from "../request.js";

/** What the customer does not get back, if the order can be cancelled at all. */
export function lossOn(account: Account, order: Order, { look }: Reading): number | undefined {
  const { status } = order;
  if (status !== "pending" && status !== "packed") return undefined;
  const share = look(RULES.cancellationFee, { ...caseOf(account, order, order.placedOn), status });
  return percentOf(subtotalOf(order.lines), share) + (status === "packed" ? order.shipping : 0);
}

export const cancellation: Part<Account> = {
  name: "cancellation",
  from: 1,
  upTo: 3,
  draw(drawn, scene) {
    const { random, say, book } = scene;
    const statuses: Status[] = ["pending", "packed", random.pick(["pending", "packed"]), "shipped"];
    const orders = random.shuffle(statuses).map((status) => {
      // An order to the home may be redirected, which a gift card might not cover.
      const fits = ({ address, method }: Order) => address !== drawn.home || method !== drawn.gift;
      return addOrder(drawn, scene, { status, twists: [RULES.cancellationFee] }, fits);
    });
    const losses = orders.flatMap((order) => lossOn(drawn, order, quietly(book)) ?? []).sort((a, b) => a - b);
    const [, middle = 0, most = 0] = losses;
    const limit = Math.max(Math.ceil(middle / 100), chance(random, 0.5) ? Math.ceil(most / 100) - 1 : 0);
    return request(scene, {
      line: say(
        `I went overboard with orders ${idsOf(orders)}, and none of them has left you yet, I think. Cancel each one on which I'd lose no more than $${limit} of what I paid for it, and leave the others.`,
        `Please cancel what you can of ${idsOf(orders)}, but an order is only worth cancelling to me if its refund falls short of its total by $${limit} or less. The rest can come as planned.`,
      ),
      orders,
      goals: orders.map(({ id }) => `cancel order ${id}`),
      articles: ["Cancelling an order"],
      solve(account, reading) {
        const [actions, why]: [Action[], string[]] = [[], []];
        for (const order of orders.map((one) => held(account, one))) {
          const loss = lossOn(account, order, reading);
          const outcome =
            loss === undefined ? "cannot be cancelled" : `would lose ${usd(loss)} of ${usd(totalOf(order))}`;
          why.push(`${order.id} is ${order.status} and ${outcome}.`);
          if (loss === undefined || loss > cents(limit)) continue;
          const amount = totalOf(order) - loss;
          order.status = "cancelled";
          give(account, order, { reason: "cancellation", amount });
          actions.push({ tool: "cancel_order", arguments: { order_id: order.id, refund_amount: amount / 100 } });
        }
        suppose(actions.length > 0, "an order is cancelled");
        return { actions, why };
      },
    });
  },
};

function reship(
  account: Account,
  order: Order,
  change: Partial<Pick<Order, "carrier" | "address">>,
  reading: Reading,
): Action {
  const old = order.shipping;
  Object.assign(order, change);
  order.shipping = rightShipping(account, order, reading);
  give(account, order, { reason: "shipping change", amount: old - order.shipping });
  const { id, carrier, address, shipping } = order;
  return {
    tool: "change_order_shipping",
    arguments: { order_id: id, carrier, address_id: address.id, shipping_fee: shipping / 100 },
  };
}

const routesFor = (account: Account, order: Order, reading: Reading) =>
  CARRIERS.map((carrier) => ({
    carrier,
    due: dueDay(account, { ...order, carrier }, reading),
    fee: rightShipping(account, { ...order, carrier }, reading),
  }));

export const deadline: Part<Account> = {
  name: "deadline",
  from: 1,
  upTo: 3,
  draw(drawn, scene) {
    const { random, say, book, level } = scene;
    const drawing = quietly(book);
    const dayFor = (order: Order) => addDays(dueDay(drawn, order, drawing), -1);
    const hasCheapest = (order: Order) => {
      const fees = routesFor(drawn, order, drawing).flatMap(({ due, fee }) => (due <= dayFor(order) ? [fee] : []));
      return fees.filter((fee) => fee === Math.min(...fees)).length === 1;
    };
    const withSlowest = (address: Address) => {
      const order = drawOrder(drawn, scene, { status: "pending", address, method: chargeable(drawn, random) });
      const { carrier, fee } = routesFor(drawn, order, drawing).reduce((a, b) => (b.due > a.due ? b : a));
      return { ...order, carrier, shipping: fee };
    };
    // They go to other addresses than the home, so that no other request moves them.
    const needs = drawn.away.slice(0, level < 3 ? random.int(1, 2) : 2).map((address) => {
      const order = keep(
        drawn,
        scene,
        until("a faster carrier is cheapest", () => withSlowest(address), hasCheapest, 8),
      );
      return { order, by: dayFor(order) };
    });
    const wishes = listed(needs.map(({ order, by }) => `${order.id} ${say("by", "no later than")} ${spokenDay(by)}`));
    return request(scene, {
      line: say(
        `I need to have order ${wishes}. Arriving on the day itself is fine. Change the carrier if need be, to whichever gets it there in time for the lowest shipping fee.`,
        `Timing matters: I must receive ${wishes}, that date included. Among the carriers that would manage it, switch me to the one that charges least, and keep the address.`,
      ),
      orders: needs.map(({ order }) => order),
      goals: needs.map(({ order }) => ({ want: `change the shipping carrier of order ${order.id}`, accepts: [] })),
      articles: ["Changing the carrier or address of an order", "Delivery zones"],
      solve(account, reading) {
        const solved = needs.map(({ order: placed, by }) => {
          const order = held(account, placed);
          const routes = routesFor(account, order, reading);
          const { carrier } = theLeast(
            routes.filter(({ due }) => due <= by),
            ({ fee }) => fee,
          );
          suppose(carrier !== order.carrier, "the carrier changes");
          const table = routes.map((route) => `${route.carrier} on ${route.due} for ${usd(route.fee)}`).join(", ");
          return {
            action: reship(account, order, { carrier }, reading),
            why: `${order.id} would come with ${table}. By ${by}, ${carrier} is cheapest.`,
          };
        });
        return { actions: solved.map(({ action }) => action), why: solved.map(({ why }) => why) };
      },
    });
  },
};

export const redirection: Part<Account> = {
  name: "redirection",
  from: 2,
  upTo: 4,
  draw(drawn, scene) {
    const { random, say } = scene;
    const [address, elsewhere] = random.shuffle(drawn.away);
    suppose(address, "there is another address");
    const twists = [RULES.postage, RULES.bulkySurcharge];
    const add = (status: Status, to = drawn.home, isBulky = false) =>
      addOrder(
        drawn,
        scene,
        { status, address: to, method: chargeable(drawn, random), twists },
        ({ lines }) => !isBulky || lines.some(({ bulky }) => bulky),
      );
    add("pending", drawn.home, true);
    if (chance(random, 0.6)) add("pending");
    add("packed");
    add("pending", elsewhere);
    return request(scene, {
      line: say(
        `Nobody will be at my home for a while. Of the orders that I placed before today, every one that is still headed there should go to my saved ${address.label} address, with the same carrier. I'll accept any difference in shipping. Leave alone any that can't be changed.`,
        `Builders are taking over my home, so change the delivery address to my ${address.label}, which you have on file, on whatever I ordered for the house up to yesterday. Keep each carrier, never mind if shipping costs more, and where it's too late just let it come.`,
      ),
      facts: { address: `It's my saved ${address.label} address, in ${address.city}.` },
      goals: [
        {
          want: `change the shipping address of my orders to the ${address.label}`,
          accepts: ["redirect the orders", "send the orders there"],
        },
      ],
      articles: ["Changing the carrier or address of an order", "Delivery zones"],
      solve(account, reading) {
        const moving = account.orders.filter(
          (order) => order.status === "pending" && order.address.id === account.home.id,
        );
        const actions = moving.map((order) => reship(account, order, { address }, reading));
        const why = moving.map(
          ({ id, shipping }) => `${id} is pending, and shipping it to the ${address.zone} zone costs ${usd(shipping)}.`,
        );
        return {
          actions: [...allOrders(account), ...actions],
          why: [...why, "No other order to the home is pending."],
        };
      },
    });
  },
};
