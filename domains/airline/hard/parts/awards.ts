import { type Part, type Scene, suppose } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";
import { TODAY } from "../../rules.js";
import { dollars, listed } from "../../words.js";
import type { Account, Award } from "../account.js";
import { retried, scaled, times } from "../draws.js";
import { barOf, NONE, rank, supposeItTakesSearch, worthByHand } from "../plans.js";
import type { Look } from "../prices.js";
import { asking, cite, figure, payer, read } from "../request.js";
import { rules } from "../rules.js";
import { AWARD_KINDS } from "../schema.js";

const PARTNERS = ["Alder", "Brightwater", "Corvid", "Dovetail", "Elmstead", "Foxglove", "Greyling", "Halcyon"];
const EACH = 4;

interface Cost {
  miles: number;
  cash: number;
}
type Priced = Cost & Pick<Award, "id" | "value">;

/** Each partner's awards, with the handling fee in their cash. */
const shelvesOf = (look: Look, awards: readonly Award[]): Priced[][] =>
  PARTNERS.map((name) =>
    awards
      .filter(({ partner }) => partner === name)
      .map(({ id, miles, value, kind, copay }) => ({
        id,
        miles,
        value,
        cash: copay + look(rules.handlingFee, { kind, date: TODAY }),
      })),
  ).filter(({ length }) => length > 0);

/** The choices of at most one award from each shelf that are worth most within the budget, best first. */
export function bestAwards(shelves: readonly Priced[][], budget: Cost) {
  const ranked: { worth: number; awards: Priced[] }[] = [];
  const atMost = shelves.map((_, at) =>
    sum(shelves.slice(at).map((shelf) => Math.max(...shelf.map((one) => one.value)))),
  );
  const taken: Priced[] = [];
  const visit = (at: number, worth: number, miles: number, cash: number): void => {
    if (worth + (atMost[at] ?? 0) <= barOf(ranked)) return;
    const shelf = shelves[at];
    if (!shelf) {
      rank(ranked, { worth, awards: [...taken] });
      return;
    }
    for (const award of shelf) {
      if (award.miles > miles || award.cash > cash) continue;
      taken.push(award);
      visit(at + 1, worth + award.value, miles - award.miles, cash - award.cash);
      taken.pop();
    }
    visit(at + 1, worth, miles, cash);
  };
  visit(0, 0, budget.miles, budget.cash);
  return ranked;
}

function chosenByHand(shelves: readonly Priced[][], budget: Cost): number {
  const moves = shelves.flatMap((shelf, slot) =>
    shelf.map(({ value, miles, cash }, option) => ({
      slot,
      option,
      appeal: [value, value / miles, value / cash, value / (miles / budget.miles + cash / budget.cash)],
    })),
  );
  return worthByHand(moves, (plan) => {
    let [worth, miles, cash] = [0, 0, 0];
    for (let slot = 0; slot < plan.length; slot++) {
      const option = plan[slot] ?? NONE;
      const award = option === NONE ? undefined : shelves[slot]?.[option];
      if (!award) continue;
      worth += award.value;
      miles += award.miles;
      cash += award.cash;
    }
    return miles > budget.miles || cash > budget.cash ? -Infinity : worth;
  });
}

/** An award's value follows its cost closely, so that none can be ruled out at a glance. */
function newAwards(account: Account, scene: Scene, budget: Cost): Award[] {
  const { random, book } = scene;
  const { peek } = book.reading();
  const partners = PARTNERS.slice(0, scaled(scene, 6, 8));
  const shareOfBudget = () => (0.35 + 1.9 * random.next()) / partners.length;
  return partners.flatMap((partner, shelf) =>
    times(EACH, (at) => {
      const kind = AWARD_KINDS[shelf % AWARD_KINDS.length] ?? AWARD_KINDS[0];
      const miles = 50 * Math.round((budget.miles * shareOfBudget()) / 50);
      const copay = Math.round(budget.cash * shareOfBudget());
      const cost = miles / 40 + copay + peek(rules.handlingFee, { kind, date: TODAY });
      return {
        id: `AW${account.serial}${shelf + 1}${at + 1}`,
        userId: account.profile.user_id,
        partner,
        kind,
        miles,
        copay,
        value: Math.round(cost) + random.int(0, 12),
        isRedeemed: false,
      };
    }),
  );
}

export const chooseAwards: Part<Account> = {
  name: "choose-awards",
  from: 3,
  weight: 7,
  draw(account, scene) {
    const { random, say, book } = scene;
    const card = payer(account, scene);
    const budget = { miles: 500 * Math.floor(account.miles / 550), cash: 10 * random.int(60, 95) };
    account.awards = retried(() => {
      const drawn = newAwards(account, scene, budget);
      const shelves = shelvesOf(book.reading().peek, drawn);
      supposeItTakesSearch(bestAwards(shelves, budget), () => chosenByHand(shelves, budget));
      return drawn;
    });
    account.plans++;
    const [miles, cash] = [figure(budget.miles), dollars(budget.cash)];
    const words = [
      say(
        `I want to redeem some of the partner awards that I have been offered. Spend no more than ${miles} miles and no more than ${cash} in money, fees included. Within that, pick the set with the highest total value as listed, to the dollar. What is left of either budget does not matter.`,
        `There are partner awards waiting on my account, and I have set aside ${miles} miles plus ${cash} for them, which must cover every fee too. Get me whichever combination has listed values that add up to the very most. I gain nothing by staying further under those limits.`,
      ),
      card.words,
    ];
    const goal = { want: "redeem partner awards", accepts: ["deduct or spend miles"] };
    return {
      ...asking(scene, words, [goal], card.facts),
      solve(account, reading) {
        cite(reading, "Redeeming partner awards");
        suppose(account.miles >= budget.miles, "the miles have not been spent");
        const [best, next] = bestAwards(shelvesOf(reading.look, account.awards), budget);
        suppose(best && next && best.worth > next.worth, "one set of awards is best");
        const total = (field: keyof Cost) => sum(best.awards.map((award) => award[field]));
        account.miles -= total("miles");
        const redeemed = {
          user_id: account.profile.user_id,
          award_ids: best.awards.map(({ id }) => id),
          miles: total("miles"),
          ...card.pays(total("cash")),
        };
        return {
          actions: [read("list_partner_awards", account), { tool: "redeem_awards", arguments: redeemed }],
          why: [
            `The best awards are ${listed(best.awards.map(({ id, value, miles, cash }) => `${id} (worth $${value}, for ${miles} miles and $${cash} with its fee)`))}.`,
            `They are worth $${best.worth}, for ${total("miles")} miles and $${total("cash")}. A search of every set shows that the next best is worth $${next.worth}.`,
          ],
        };
      },
    };
  },
};
