import type { Action } from "../../../../../src/define.js";
import { addDays, daysBetween } from "../../../../common/hard/days.js";
import { type Part, type Scene, suppose } from "../../../../common/hard/part.js";
import type { Rule } from "../../../../common/hard/rule.js";
import type { Reading } from "../../../../common/hard/rulebook.js";
import { chance } from "../../../generator/draw.js";
import type { Title } from "../../articles.js";
import { cents, percentOf, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { DAYS, LATE_CAP, TODAY } from "../../terms.js";
import { type Account, type Credit, caseOf, give, givenFor, type Order, subtotalOf } from "../account.js";
import { daySince, drawOrder, keep, quietly, SETTLED, until } from "../orders.js";
import { dueDay, rightDiscount, rightPoints, rightPrice, rightShipping, tally } from "../pricing.js";
import { allOrders, request } from "../request.js";

/** How far a figure is off, to the customer's cost. It is negative where the mistake is in their favour. */
type Gap = { itemId?: string; gap: number; sums: string };

interface Audit {
  name: string;
  from: number;
  reason: Credit["reason"];
  twists: Rule[];
  articles: Title[];
  /** `suspect` is an order that the customer blames, rightly or not. */
  line(say: Scene["say"], suspect: string): string;
  goal: { want: string; accepts: string[] };
  gaps(account: Account, order: Order, reading: Reading): Gap[];
  /** Gives the order the figure of `twin`, which is the same order on another day. So a wrong figure looks right. */
  spoil(account: Account, order: Order, twin: Order, scene: Scene): void;
}

/** How many orders an account has at each level before mistakes are planted. */
const HISTORY = [3, 8, 15, 21, 26];
/** A smaller gap could be taken for rounding. */
const LEAST_GAP = 20;
const LOOK_ALIKE_DRAWS = 5;

function plant(audit: Audit, account: Account, scene: Scene, side: 1 | -1) {
  const { random, book } = scene;
  const spoilt = () => {
    const order = drawOrder(account, scene, { twists: audit.twists, age: [SETTLED + 6, DAYS] });
    audit.spoil(account, order, { ...order, placedOn: addDays(TODAY, -random.int(0, DAYS)) }, scene);
    const gaps = audit.gaps(account, order, quietly(book));
    return { order, gap: 0, ...gaps.find(({ gap }) => gap !== 0) };
  };
  const planted = until("a mistake can be planted", spoilt, ({ gap }) => gap * side >= LEAST_GAP);
  keep(account, scene, planted.order);
  return planted;
}

/** A right order. If a few draws give one, it would be wrong under the articles or the tier of a nearby day. */
function lookAlike({ twists, gaps }: Audit, account: Account, scene: Scene): Order {
  for (let left = LOOK_ALIKE_DRAWS; ; left--) {
    const order = drawOrder(account, scene, { twists });
    const shift = scene.random.int(-40, 40);
    const moved = {
      ...order,
      placedOn: addDays(order.placedOn, shift),
      deliveredOn: addDays(order.deliveredOn, shift),
    };
    if (left === 1 || gaps(account, moved, quietly(scene.book)).some(({ gap }) => gap > 0)) return order;
  }
}

/** Mistakes that are open, perhaps after a part was made good, among others that only look so. */
function furnish(audit: Audit, account: Account, scene: Scene): void {
  const { random, level } = scene;
  const { reason } = audit;
  const rightOnes = Math.max(level - 1, (HISTORY[level - 1] ?? 0) - account.orders.length);
  for (let left = rightOnes; left > 0; left--) keep(account, scene, lookAlike(audit, account, scene));
  const madeGood = (share: number) => {
    const { order, itemId, gap } = plant(audit, account, scene, 1);
    if (share > 0)
      order.credits.push({ date: daySince(order, random), reason, itemId, amount: Math.round(gap * share) });
  };
  for (let left = random.int(level < 3 ? 1 : 2, level < 3 ? 2 : 4); left > 0; left--) {
    madeGood(level > 1 && chance(random, 0.25) ? random.int(3, 7) / 10 : 0);
  }
  madeGood(1);
  if (level > 1 && reason !== "late delivery") plant(audit, account, scene, -1);
}

function correction({ id }: Order, { reason, itemId, amount }: Omit<Credit, "date">): Action {
  if (reason === "points") return { tool: "add_order_points", arguments: { order_id: id, points: amount } };
  return {
    tool: "refund_order",
    arguments: { order_id: id, reason, ...(itemId && { item_id: itemId }), amount: amount / 100 },
  };
}

const delivered = ({ orders }: Account) => orders.filter(({ status }) => status === "delivered");

const auditPart = (audit: Audit): Part<Account> => ({
  name: audit.name,
  from: audit.from,
  draw(drawn, scene) {
    const { reason, articles } = audit;
    const shown = reason === "points" ? String : usd;
    furnish(audit, drawn, scene);
    return request(scene, {
      line: audit.line(scene.say, scene.random.pick(delivered(drawn)).id),
      goals: [audit.goal],
      articles,
      solve(account, reading) {
        const [actions, why]: [Action[], string[]] = [[], []];
        for (const order of delivered(account)) {
          // The explanation gives its grounds only for orders that are off.
          if (audit.gaps(account, order, { ...reading, look: reading.peek }).every(({ gap }) => gap === 0)) continue;
          for (const { itemId, gap, sums } of audit.gaps(account, order, reading)) {
            if (gap === 0) continue;
            const given = givenFor(order, reason, itemId);
            const amount = Math.max(0, gap - given);
            why.push(`${order.id}: ${sums}. With ${shown(given)} given before, ${shown(amount)} is owed (${reason}).`);
            if (amount === 0) continue;
            give(account, order, { reason, itemId, amount });
            actions.push(correction(order, { reason, itemId, amount }));
          }
        }
        suppose(actions.length > 0, "an audit finds something");
        return { actions: [...allOrders(account), ...actions], why: [...why, "Every other delivered order is right."] };
      },
    });
  },
});

export function lateness(account: Account, order: Order, reading: Reading): Gap {
  const due = dueDay(account, order, reading);
  const grace = reading.look(RULES.gracePeriod, caseOf(account, order, order.placedOn));
  const days = daysBetween(due, order.deliveredOn) - grace;
  if (days <= 0) return { gap: 0, sums: "" };
  const rate = cents(reading.look(RULES.delayRate, caseOf(account, order, order.deliveredOn)));
  const cap = percentOf(subtotalOf(order.lines), LATE_CAP);
  const sums = `due on ${due} and delivered on ${order.deliveredOn}, so after a grace of ${grace} it is ${days} days late at ${usd(rate)}, with a cap of ${usd(cap)}`;
  return { gap: Math.min(days * rate, cap), sums };
}

export const lateDeliveries = auditPart({
  name: "late-deliveries",
  from: 1,
  reason: "late delivery",
  twists: [RULES.transitTime, RULES.gracePeriod, RULES.delayRate],
  articles: ["Late deliveries", "Delivery zones"],
  line: (say, suspect) =>
    say(
      `My parcels keep turning up late, ${suspect} for one, I think. Please go through all my delivered orders and refund whatever I'm still owed for late delivery.`,
      `I hear you pay when a delivery is overdue. I have a feeling ${suspect} was, but check every order that has reached me, and refund any delay that hasn't been made good.`,
      `I'm tired of waiting for your carriers. Was ${suspect} late? Look at each delivered order on my account, please, and give me the late-delivery refunds that are outstanding.`,
      `Some of my packages took longer than they should, maybe ${suspect} among them. I'd like a refund for lateness on every delivered order where one is still due.`,
    ),
  goal: { want: "refund the late deliveries", accepts: ["issue the refunds", "credit the delay compensation"] },
  gaps: (account, order, reading) => [lateness(account, order, reading)],
  spoil(_, order, __, { random }) {
    order.deliveredOn = addDays(order.deliveredOn, random.int(1, 6));
  },
});

export const shippingAudit = auditPart({
  name: "shipping-audit",
  from: 2,
  reason: "shipping overcharge",
  twists: [RULES.postage, RULES.waiverMinimum, RULES.bulkySurcharge],
  articles: ["Correcting our mistakes", "Delivery zones"],
  line: (say, suspect) =>
    say(
      `I think I've been overcharged for shipping, on ${suspect} at least. Please check the shipping fee of all my delivered orders and refund whatever I paid too much.`,
      `What I pay for shipping never seems to be the same twice, and ${suspect} struck me as steep. Go over that fee on every order that has reached me, and refund any excess.`,
      `Your shipping fees don't add up for me. Take ${suspect}, say. Look at each delivered order on my account, please, and refund the shipping overcharges that are outstanding.`,
      `A friend got money back over wrong shipping fees, and I suspect ${suspect} myself. I'd like a refund on every delivered order where shipping cost more than it should have.`,
    ),
  goal: { want: "refund the shipping overcharges", accepts: ["issue the refunds", "correct the shipping fees"] },
  gaps(account, order, reading) {
    const right = rightShipping(account, order, reading);
    return [{ gap: order.shipping - right, sums: `shipping was ${usd(order.shipping)} and should be ${usd(right)}` }];
  },
  spoil(account, order, twin, { book }) {
    order.shipping = rightShipping(account, twin, quietly(book));
  },
});

export const priceAudit = auditPart({
  name: "price-audit",
  from: 3,
  reason: "price overcharge",
  twists: [RULES.memberDiscount],
  articles: ["Correcting our mistakes"],
  line: (say, suspect) =>
    say(
      `I doubt that I've always had my member discount, on ${suspect} for instance. Please check it on every item of all my delivered orders, and refund what I was overcharged.`,
      `My membership is meant to take something off each item, yet ${suspect} looked dear. Go over the member discount on everything that has reached me, and refund any shortfall.`,
      `The member discount seems to come and go. Was it right on ${suspect}? Look at each item that you've delivered to me, please, and refund the overcharges that are outstanding.`,
      `I've been doing my accounts and suspect ${suspect}, among others. I'd like a refund for every delivered item whose member discount was smaller than it should have been.`,
    ),
  goal: { want: "refund the price overcharges", accepts: ["issue the refunds", "correct the member discount"] },
  gaps: (account, order, reading) =>
    order.lines.map((line) => {
      const right = rightPrice(account, order, line, reading);
      const sums = `the ${line.name} cost ${usd(line.price)} and should cost ${usd(right)}`;
      return { itemId: line.itemId, gap: line.price - right, sums };
    }),
  spoil(account, order, twin, { book }) {
    const [[line], reading] = [order.lines, quietly(book)];
    line.price = rightPrice(account, twin, line, reading);
    tally(account, order, reading);
  },
});

export const discountAudit = auditPart({
  name: "discount-audit",
  from: 3,
  reason: "missed basket discount",
  twists: [RULES.basketThreshold, RULES.basketDiscount],
  articles: ["Correcting our mistakes", "Delivery zones"],
  line: (say, suspect) =>
    say(
      `Big orders are supposed to get a basket discount, and I'm not sure ${suspect} got the right one. Please check it on all my delivered orders, and refund whatever I missed.`,
      `I only just learned of your basket discount, and wonder about ${suspect}. Go over it on every order that has reached me, and refund any that was left off or too small.`,
      `My basket discounts are all over the place. Is ${suspect} right, say? Look at each delivered order on my account, please, and refund the shortfalls that are outstanding.`,
      `Going through old receipts, I got suspicious of ${suspect}. I'd like a refund on every delivered order that had less basket discount than it deserved.`,
    ),
  goal: { want: "refund the missed basket discounts", accepts: ["issue the refunds", "correct the basket discount"] },
  gaps(account, order, reading) {
    const right = rightDiscount(account, order, reading);
    return [
      { gap: right - order.discount, sums: `its discount was ${usd(order.discount)} and should be ${usd(right)}` },
    ];
  },
  spoil(account, order, twin, { book }) {
    order.discount = rightDiscount(account, twin, quietly(book));
    order.shipping = rightShipping(account, order, quietly(book));
  },
});

export const pointsAudit = auditPart({
  name: "points-audit",
  from: 3,
  reason: "points",
  twists: [RULES.earningRate],
  articles: ["Correcting our mistakes"],
  line: (say, suspect) =>
    say(
      `My loyalty points look low. I think ${suspect} earned too few. Please check the points of all my delivered orders, and add whatever is missing.`,
      `I expected to have collected more points by now, from ${suspect} especially. Go over what every order that has reached me earned, and add any that I was shorted.`,
      `I don't trust the points on my account. Did ${suspect} get enough? Look at each delivered order, please, and add the points that are outstanding.`,
      `Someone told me your system drops loyalty points, and I suspect ${suspect}. I'd like you to add them on every delivered order that got fewer than it should have.`,
    ),
  goal: { want: "add the missing loyalty points", accepts: ["credit the points to my account", "correct the points"] },
  gaps(account, order, reading) {
    const right = rightPoints(account, order, reading);
    return [{ gap: right - order.points, sums: `it earned ${order.points} points and should earn ${right}` }];
  },
  spoil(account, order, twin, { book }) {
    order.points = rightPoints(account, twin, quietly(book));
  },
});
