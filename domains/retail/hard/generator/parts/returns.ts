import { daysBetween } from "../../../../common/hard/days.js";
import { type Part, type Scene, suppose } from "../../../../common/hard/part.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { sum } from "../../../../common/sum.js";
import { chance } from "../../../generator/draw.js";
import type { Title } from "../../articles.js";
import { cents, percentOf, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { DAYS, TODAY } from "../../terms.js";
import { type Account, caseOf, held, lineCase, type Order, subtotalOf } from "../account.js";
import { Knapsack } from "../knapsack.js";
import { addOrder, daySince, quietly, SETTLED, type Spec, until } from "../orders.js";
import { allOrders, listed, request, the } from "../request.js";
import { type Candidate, freeLabelsLeft, lastReturnDay, quoter, sendBack } from "../returning.js";
import { variantsOf } from "../store.js";
import { subsetsOf } from "../subsets.js";

const ARTICLES: Title[] = ["Returning items", "Delivery zones"];
const RECENT: Spec = { age: [SETTLED, 48], twists: [RULES.returnWindow, RULES.restockingFee, RULES.labelFee] };
const THIS_YEAR = daysBetween(`${TODAY.slice(0, 4)}-01-01`, TODAY);

/** Earlier returns, which leave one free label or none. Last year's does not count. */
function useLabels(account: Account, scene: Scene, spare?: number): void {
  if (account.orders.some(({ returns }) => returns.length > 0)) return;
  const { random, book, level } = scene;
  const reading = quietly(book);
  const returned = (age: [number, number]) => {
    const order = addOrder(
      account,
      scene,
      { age, size: 1 },
      ({ discount, lines }) => discount === 0 && lines[0].price > 2000,
    );
    const [date, [line]] = [daySince(order, random), order.lines];
    const left = reading.look(RULES.freeLabels, caseOf(account, order, date)) - used;
    line.returnedOn = date;
    order.returns.push({ date, freeLabel: left > 0 });
    const label = left > 0 ? 0 : cents(reading.look(RULES.labelFee, caseOf(account, order, date)));
    order.credits.push({ date, reason: "return", amount: line.price - label });
  };
  let used = 0;
  if (level > 1) returned([THIS_YEAR + 21, DAYS]);
  for (const wanted = freeLabelsLeft(account, reading) - (spare ?? random.pick([0, 1, 1])); used < wanted; used++) {
    returned([THIS_YEAR - 50 * used - 25, THIS_YEAR - 50 * used]);
  }
}

const openLines = (account: Account, order: Order, reading: Reading) =>
  order.lines.filter((line) => lastReturnDay(account, order, line, reading) >= TODAY);

/** An earlier refund on one item, which lowers its net price. */
function dent(account: Account, order: Order, { random, book }: Scene): void {
  const line = random.pick(order.lines);
  const share = quietly(book).look(RULES.damageShare, lineCase(account, order, line, order.deliveredOn));
  order.credits.push({
    date: daySince(order, random),
    reason: "damage",
    itemId: line.itemId,
    amount: percentOf(line.price, share),
  });
}

const candidatesIn = (order: Order, { random }: Scene, opened = 0.6): Candidate[] =>
  random.shuffle(order.lines).map((line) => ({ order, line, isOpened: chance(random, opened) }));

function described(candidates: readonly Candidate[], { say }: Scene): string {
  const state = ({ line, isOpened }: Candidate) =>
    `${the(line)} (${isOpened ? say("opened", "I've opened it") : say("still sealed", "never opened")})`;
  const orders = [...new Set(candidates.map(({ order }) => order))];
  return orders
    .map((order) => `${listed(candidates.filter((one) => one.order === order).map(state))} from order ${order.id}`)
    .join("; ");
}

/** The candidates as the account now has them, less those whose window has closed. */
function eligible(account: Account, candidates: readonly Candidate[], reading: Reading) {
  const judged = candidates.map((candidate) => {
    const order = held(account, candidate.order);
    const line = order.lines.find(({ itemId }) => itemId === candidate.line.itemId);
    suppose(line && !line.returnedOn, "the customer still has the item");
    return { ...candidate, order, line, lastDay: lastReturnDay(account, order, line, reading) };
  });
  return {
    open: judged.filter(({ lastDay }) => lastDay >= TODAY),
    why: judged.map(
      ({ order, line, lastDay }) => `The last day to return the ${line.name} of ${order.id} is ${lastDay}.`,
    ),
  };
}

const returning = (candidates: readonly Candidate[]) => (account: Account, reading: Reading) => {
  const { open, why } = eligible(account, candidates, reading);
  const sent = sendBack(account, open, reading);
  return { actions: [...allOrders(account), ...sent.actions], why: [...why, ...sent.why] };
};

const goalsFor = (candidates: readonly Candidate[]) =>
  candidates.map(({ order, line }) => `return ${the(line)} from order ${order.id}`);

export const plainReturn: Part<Account> = {
  name: "return",
  from: 1,
  draw(account, scene) {
    const { random, say, book, level } = scene;
    const reading = quietly(book);
    useLabels(account, scene);
    const isPartlyOpen = (order: Order) => openLines(account, order, reading).length >= 2;
    const touched = account.orders.find(
      (order) => order.id === account.touched && openLines(account, order, reading)[0],
    );
    const first = addOrder(account, scene, { ...RECENT, size: random.int(3, 4) }, isPartlyOpen);
    if (level > 1 && chance(random, 0.5)) dent(account, first, scene);
    const second =
      touched ?? addOrder(account, scene, { ...RECENT, size: 2 }, ({ placedOn }) => placedOn !== first.placedOn);
    const going = [...candidatesIn(first, scene).slice(1), ...candidatesIn(second, scene).slice(0, touched ? 3 : 1)];
    const items = described(going, scene);
    return request(scene, {
      line: say(
        `I'd like to return ${items}. I believe returns cost me nothing. Whatever can't go back I'll keep, and the rest should go whatever the fees.`,
        `A few things have to go back for a refund: ${items}. I'm fairly sure they all came last week. If any is too late, return the others, even at a cost.`,
      ),
      orders: [first, second],
      goals: goalsFor(going),
      articles: ARTICLES,
      solve: returning(going),
    });
  },
};

export const secondThoughts: Part<Account> = {
  name: "second-thoughts",
  from: 2,
  draw(account, scene) {
    const { say, book } = scene;
    const reading = quietly(book);
    useLabels(account, scene);
    const fits = (order: Order) => order.discount > 0 && openLines(account, order, reading).length === 4;
    const order = addOrder(account, scene, { ...RECENT, age: [SETTLED, 30], size: 4 }, fits);
    const [kept, unsealed, other, added] = candidatesIn(order, scene);
    suppose(kept && unsealed && other && added, "the order has four items");
    const items = described([kept, { ...unsealed, isOpened: false }, other], scene);
    const going = [{ ...unsealed, isOpened: true }, other, added];
    return request(scene, {
      line: say(`Please return ${items}.`, `I've decided against ${items}, so set up a return.`),
      secondThought: say(
        `Wait, don't do it yet. I'll keep ${the(kept.line)}, and return ${described([added], scene)} in its place, with the other two. And I see now that ${the(unsealed.line)} has been opened.`,
        `Hold on, not like that. Leave ${the(kept.line)} with me, and return the other two plus ${described([added], scene)}. Also, it turns out my partner opened ${the(unsealed.line)}.`,
      ),
      orders: [order],
      goals: goalsFor(going),
      articles: ARTICLES,
      solve: returning(going),
    });
  },
};

/** Products close in price, so that many sets of them come to about the same. */
const isMidPriced: Spec["among"] = (product) => variantsOf(product).every(({ price }) => price >= 40 && price <= 145);

/** For each order, every set of its items that could go back, with the prices given up and the refund. */
function returnsFrom(account: Account, open: readonly Candidate[], reading: Reading) {
  return [...new Set(open.map(({ order }) => order))].map((order) => {
    const own = open.filter((one) => one.order === order);
    const quote = quoter(account, order, false, reading);
    return subsetsOf(own, own.length).map((going) => ({
      going,
      cost: subtotalOf(going.map(({ line }) => line)),
      gain: going.length > 0 ? quote(going).refund : 0,
    }));
  });
}

export const bestReturn: Part<Account> = {
  name: "best-return",
  from: 3,
  draw(drawn, scene) {
    const { random, say, book, level } = scene;
    const drawing = quietly(book);
    // If an earlier return has left a free label, it uses that label too.
    useLabels(drawn, scene, 0);
    const orders: Order[] = [];
    for (const size of [5, 5, 5, level < 4 ? 3 : 5]) {
      const fits = (order: Order) =>
        openLines(drawn, order, drawing).length >= size - 1 &&
        orders.every(({ placedOn }) => placedOn !== order.placedOn);
      orders.push(addOrder(drawn, scene, { ...RECENT, age: [SETTLED, 26], size, among: isMidPriced }, fits));
    }
    dent(drawn, random.pick(orders), scene);
    const candidates = orders.flatMap((order) => candidatesIn(order, scene, 0.12));
    const groups = returnsFrom(drawn, eligible(drawn, candidates, drawing).open, drawing);
    const most = sum(groups.map((group) => Math.max(...group.map(({ gain }) => gain)))) / 100;
    const knapsack = new Knapsack(groups);
    const target = until(
      "one set of items is best, and takes a search",
      () => random.int(Math.round(0.4 * most), Math.round(0.7 * most)),
      (dollars) => knapsack.needsSearch(cents(dollars), cents(3)),
      40,
    );
    const items = described(candidates, scene);
    return request(scene, {
      line: say(
        `Money is tight, and I need refunds of at least $${target} in all, after every deduction, from returning some of these things: ${items}. Any payment method counts. Of all the sets that raise that much, return the one whose item prices, as shown on the orders, add up to the least, to the cent.`,
        `I have to get $${target} or more back, once all fees are counted and wherever it is paid, by sending back part of this: ${items}. I want to give up as little as possible, measured by the sum of the prices that my orders show for the items that go. Work out exactly which set that is, and return it.`,
      ),
      orders,
      goals: goalsFor(candidates),
      articles: ARTICLES,
      solve(account, reading) {
        suppose(freeLabelsLeft(account, reading) <= 0, "no free label is left");
        const { open, why } = eligible(account, candidates, reading);
        const { best, next, count } = new Knapsack(returnsFrom(account, open, reading)).solve(cents(target));
        const going = best.options.flatMap(({ going }) => going);
        const prices = listed(going.map(({ line }) => usd(line.price)));
        const verdict = `Of ${count} sets, the best that refunds $${target} or more has prices of ${prices}. It gives up ${usd(best.cost)} for ${usd(best.gain)}, and the next gives up ${usd(next.cost)}.`;
        const sent = sendBack(account, going, reading);
        return { actions: [...allOrders(account), ...sent.actions], why: [...why, verdict, ...sent.why] };
      },
    });
  },
};
