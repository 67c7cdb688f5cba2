import { type Part, type Solution, suppose, theLeast, theOnly } from "../../../../common/hard/part.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { sizeRank } from "../../../generator/catalogue.js";
import { cents, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { TODAY } from "../../terms.js";
import { type Account, give, held, lineCase, netPrice, type Order } from "../account.js";
import { addOrder, chargeable, lineOf, quietly, SETTLED } from "../orders.js";
import { rightPrice } from "../pricing.js";
import { request, the } from "../request.js";
import { lastReturnDay } from "../returning.js";
import { type Product, storeOf, variantsOf } from "../store.js";

const LARGEST = 3;

/** The bigger variants of an order's first item that keep its second option, each with what the exchange costs. */
function offersFor(account: Account, order: Order, products: readonly Product[], reading: Reading) {
  const [line] = order.lines;
  const product = theOnly(products, ({ name }) => name === line.name);
  const own = theOnly(variantsOf(product), ({ item_id }) => item_id === line.itemId);
  const [[measure = ""] = [], [option = "", value] = []] = Object.entries(own.options);
  const fee = cents(reading.look(RULES.exchangeFee, lineCase(account, order, line, TODAY)));
  const offers = variantsOf(product)
    .filter(({ available, options }) => available && options[option] === value)
    .filter((variant) => sizeRank(line.name, variant) > sizeRank(line.name, own))
    .map((variant) => {
      const price = rightPrice(account, { ...order, placedOn: TODAY }, lineOf(product, variant, TODAY), reading);
      const cost = price + fee - netPrice(order, line);
      return { itemId: variant.item_id, rank: sizeRank(line.name, variant), price, cost };
    });
  return { product, measure, option, fee, offers };
}

export const exchange: Part<Account> = {
  name: "exchange",
  from: 1,
  upTo: 4,
  draw(drawn, scene) {
    const { random, say, book } = scene;
    const [{ products }, drawing] = [storeOf(random), quietly(book)];
    const leastFor = (order: Order, size: number) => {
      const { offers } = offersFor(drawn, order, products, drawing);
      return Math.min(...offers.filter(({ rank }) => rank === size).map(({ cost }) => cost));
    };
    // The largest size costs more than the middle one, so the budget decides between them.
    const fits = (order: Order) =>
      lastReturnDay(drawn, order, order.lines[0], drawing) >= TODAY &&
      leastFor(order, LARGEST) < Infinity &&
      leastFor(order, LARGEST) > Math.max(leastFor(order, LARGEST - 1), 500) + 100;
    const spec = { age: [SETTLED, 24] as [number, number], size: 2, method: chargeable(drawn, random) };
    const bought = addOrder(drawn, scene, spec, fits);
    const [line, other = line] = bought.lines;
    const budget = Math.floor(leastFor(bought, LARGEST) / 100) + random.int(0, 1);
    const { product, measure, option } = offersFor(drawn, bought, products, drawing);
    const wish = random.pick(products.filter(({ name }) => bought.lines.every((one) => one.name !== name)));
    return request(scene, {
      line: say(
        `On order ${bought.id}, ${the(line)} is too small. Exchange it for the largest ${measure} that I can get with the same ${option}, paying no more than $${budget} on top, fees included. If several have that ${measure}, take the cheapest. I'd also swap ${the(other)} for ${the(wish)} you sell, and if that can't be an exchange I'll keep it.`,
        `I need a bigger version, by ${measure}, of ${the(line)} in ${bought.id}, but its ${option} must stay as it is. All told I can spend $${budget} at most on the exchange, so go as big as that allows, and for the lowest price at that ${measure}. Can ${the(other)} be traded for ${the(wish)} too? If not, leave it be.`,
      ),
      orders: [bought],
      goals: [{ want: `exchange ${the(line)} from order ${bought.id}`, accepts: [] }],
      articles: ["Exchanging an item"],
      solve(account, reading): Solution {
        const order = held(account, bought);
        suppose(lastReturnDay(account, order, line, reading) >= TODAY, "the window is open");
        const { offers, fee } = offersFor(account, order, products, reading);
        const affordable = offers.filter(({ cost }) => cost <= cents(budget));
        const largest = affordable.filter(({ rank }) => affordable.every((rival) => rival.rank <= rank));
        const { itemId, price, cost } = theLeast(largest, (offer) => offer.cost);
        const sums = `${usd(price)} plus a fee of ${usd(fee)}, less the net price of ${usd(netPrice(order, line))}`;
        give(account, order, { reason: "exchange", itemId: line.itemId, amount: -cost });
        return {
          actions: [
            { tool: "get_product_details", arguments: { product_id: product.product_id } },
            {
              tool: "exchange_order_item",
              arguments: { order_id: order.id, item_id: line.itemId, new_item_id: itemId, amount: cost / 100 },
            },
          ],
          why: [
            `The bigger variants would cost ${offers.map((offer) => `${usd(offer.cost)} (${offer.itemId})`).join(", ")}.`,
            `Within $${budget} the largest is ${itemId}: ${sums}. The ${other.name} cannot become another product.`,
          ],
        };
      },
    });
  },
};
