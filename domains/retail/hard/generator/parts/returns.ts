import { daysBetween } from "../../../../common/hard/days.js";
import { type Part, type Scene, suppose, theLeast } from "../../../../common/hard/part.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { chance } from "../../../generator/draw.js";
import type { Title } from "../../articles.js";
import { cents, percentOf, sum, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { DAYS, TODAY } from "../../terms.js";
import { type Account, caseOf, held, lineCase, type Order } from "../account.js";
import { addOrder, daySince, quietly, SETTLED, type Spec } from "../orders.js";
import { allOrders, listed, request, the } from "../request.js";
import { type Candidate, freeLabelsLeft, lastReturnDay, quotes, sendBack } from "../returning.js";
import { variantsOf } from "../store.js";
import { subsetsOf } from "../subsets.js";

const ARTICLES: Title[] = ["Returning items", "Delivery zones"];
const RECENT: Spec = { age: [SETTLED, 48], twists: [RULES.returnWindow, RULES.restockingFee, RULES.labelFee] };
const THIS_YEAR = daysBetween(`${TODAY.slice(0, 4)}-01-01`, TODAY);

/** Earlier returns, which leave one free label or none. Last year's does not count. */
function useLabels(account: Account, scene: Scene): void {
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
  for (const wanted = freeLabelsLeft(account, reading) - random.pick([0, 1, 1]); used < wanted; used++) {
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

const candidatesIn = (order: Order, { random }: Scene): Candidate[] =>
  random.shuffle(order.lines).map((line) => ({ order, line, isOpened: chance(random, 0.6) }));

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

/** Products close in price, so that the deductions decide. */
const isMidPriced: Spec["among"] = (product) => variantsOf(product).every(({ price }) => price >= 55 && price <= 145);

export const bestReturn: Part<Account> = {
  name: "best-return",
  from: 3,
  draw(drawn, scene) {
    const { say, book, level } = scene;
    const [drawing, count] = [quietly(book), level < 5 ? 3 : 4];
    useLabels(drawn, scene);
    const orders: Order[] = [];
    for (const size of [3, 3, 2]) {
      const fits = (order: Order) =>
        openLines(drawn, order, drawing).length >= 2 && orders.every(({ placedOn }) => placedOn !== order.placedOn);
      orders.push(addOrder(drawn, scene, { ...RECENT, size, among: isMidPriced }, fits));
    }
    dent(drawn, scene.random.pick(orders), scene);
    const candidates = orders.flatMap((order) => candidatesIn(order, scene));
    const items = described(candidates, scene);
    return request(scene, {
      line: say(
        `Money is tight, so I'll return exactly ${count} of these things: ${items}. Please pick the ${count} that get me the biggest refund in all, after every deduction, and return those.`,
        `I have to give up ${count} items, no more and no fewer, out of ${items}. Which ones doesn't matter. Return whichever set leaves me with the most money back once all fees are counted.`,
      ),
      orders,
      goals: goalsFor(candidates),
      articles: ARTICLES,
      solve(account, reading) {
        const { open, why } = eligible(account, candidates, reading);
        const choices = subsetsOf(open, count).filter(({ length }) => length === count);
        const refundFor = (going: Candidate[]) => sum(quotes(account, going, reading).map(({ refund }) => refund));
        const best = theLeast(choices, (going) => -refundFor(going));
        const verdict = `Of ${choices.length} choices, the best refunds ${usd(refundFor(best))}.`;
        const sent = sendBack(account, best, reading);
        return { actions: [...allOrders(account), ...sent.actions], why: [...why, verdict, ...sent.why] };
      },
    });
  },
};
