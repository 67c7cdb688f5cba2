import { daysBetween } from "../../../../common/hard/days.js";
import { type Part, suppose, theLeast } from "../../../../common/hard/part.js";
import { sum } from "../../../../common/sum.js";
import { cents, percentOf, usd } from "../../cents.js";
import { RULES } from "../../rules.js";
import { CATEGORIES, POINTS_PER_BLOCK, RECENT_SWITCH_DAYS, TIERS, TODAY } from "../../terms.js";
import { type Account, spellOn } from "../account.js";
import { listed, request } from "../request.js";

export const topUp: Part<Account> = {
  name: "top-up",
  from: 1,
  draw(drawn, scene) {
    const { random, say } = scene;
    const target = Math.ceil(drawn.balance / 100) + random.int(30, 90);
    return request(scene, {
      line: say(
        `I want my gift card to hold at least $${target}, counting what is on it by now. Redeem as few of my loyalty points as will get it there.`,
        `There's a present I'm saving for, and my gift card has to reach $${target} or more from where it stands at this moment. Redeem points to top it up, but not one more than necessary.`,
      ),
      question: say("How many points do I have left now?", "What number of points remains on my account after that?"),
      goals: [
        {
          want: "redeem loyalty points",
          accepts: ["add the money to my gift card", "top up my gift card", "convert points"],
        },
      ],
      articles: ["Gift cards"],
      solve(account, { look }) {
        const value = cents(look(RULES.blockValue, { tier: spellOn(account, TODAY).tier, date: TODAY }));
        const blocks = Math.ceil((cents(target) - account.balance) / value);
        const [points, amount] = [blocks * POINTS_PER_BLOCK, blocks * value];
        suppose(blocks > 0 && points < account.points, "points are needed, and there are enough");
        const why = `The gift card holds ${usd(account.balance)}, so $${target} takes ${blocks} blocks at ${usd(value)}.`;
        account.points -= points;
        account.balance += amount;
        return {
          actions: [{ tool: "redeem_points", arguments: { user_id: account.person.id, points, amount: amount / 100 } }],
          outputs: [{ type: "number", value: account.points, unit: ["points", "loyalty points"] }],
          why: [why, `That leaves ${account.points} points.`],
        };
      },
    });
  },
};

export const bestTier: Part<Account> = {
  name: "best-tier",
  from: 2,
  // Above this, a new tier would change the prices that a search was drawn for.
  upTo: 2,
  weight: 2,
  draw(_, scene) {
    const { random, say } = scene;
    const plans = random
      .shuffle(CATEGORIES)
      .slice(0, 3)
      .map((category) => ({ category, spend: 50 * random.int(2, 18) }));
    const spending = listed(plans.map(({ category, spend }) => `$${spend} ${say("on", "in")} ${category}`));
    return request(scene, {
      line: say(
        `I'm done with my present membership tier. I plan to spend, at list prices, ${spending}. Change me to whichever of the other two tiers takes more off that with today's member discount. Nothing else counts, and I'll pay the points that it costs.`,
        `Please switch my membership away from the tier I'm in, whatever the price in points. To choose between the remaining two, go only by the member discount as it stands today: which saves more on list prices of ${spending}?`,
      ),
      goals: [
        {
          want: "change my membership tier",
          accepts: [...TIERS.map((tier) => `switch to ${tier}`), "deduct the points"],
        },
      ],
      articles: ["Changing tier"],
      solve(account, { look }) {
        const present = spellOn(account, TODAY);
        const savings = TIERS.filter((tier) => tier !== present.tier).map((tier) => ({
          tier,
          saved: sum(
            plans.map(({ category, spend }) =>
              percentOf(cents(spend), look(RULES.memberDiscount, { tier, category, date: TODAY })),
            ),
          ),
        }));
        const { tier } = theLeast(savings, ({ saved }) => -saved);
        const days = daysBetween(present.since, TODAY);
        const points = look(RULES.switchPrice, { tier, date: TODAY }) * (days <= RECENT_SWITCH_DAYS ? 2 : 1);
        suppose(points <= account.points, "there are enough points");
        account.points -= points;
        account.tiers.push({ since: TODAY, tier });
        return {
          actions: [{ tool: "change_membership_tier", arguments: { user_id: account.person.id, tier, points } }],
          why: [
            `${listed(savings.map((one) => `${one.tier} would save ${usd(one.saved)}`))}.`,
            `${present.tier} began ${days} days ago, so ${tier} costs ${points} points. It holds for the requests that follow.`,
          ],
        };
      },
    });
  },
};
