import { type Part, suppose, theLeast } from "../../../common/hard/part.js";
import { TODAY } from "../../carrier.js";
import { act } from "../../generator/story.js";
import { type Account, caseOf, familyLines, type Line, lineOf, planOn, sell, tierOn } from "../account.js";
import { type AddOn, EXTRA_GB, FAMILIES, FEATURES, type Feature, PLANS, type Plan } from "../catalogue.js";
import { cite, deviceName, type Look, listed, saying, shareOf } from "../request.js";
import { rules } from "../rules.js";

interface Choice {
  plan: Plan;
  addOns: AddOn[];
  /** Before any group saving. */
  cost: number;
}

const DATA_ADD_ONS: AddOn[][] = [[], ["extra_5gb"], ["extra_12gb"], ["extra_5gb", "extra_12gb"]];
const RECENT = ["2024-11", "2024-12", "2025-01"];
const FEATURE_NAMES = { hotspot: "a hotspot", voicemail_text: "voicemail as text" };

const busiestMonth = ({ usage }: Line) => Math.max(...RECENT.map((month) => usage[month] ?? 0));

function priced(look: Look, account: Account, plan: Plan, addOns: AddOn[]): Choice {
  const facts = { family: plan.family, tier: tierOn(account), date: TODAY };
  const extras = addOns.reduce((sum, addOn) => sum + look(rules.addOnPrice, { ...facts, addOn }), 0);
  return {
    plan,
    addOns,
    cost: plan.list_price - shareOf(plan.list_price, look(rules.loyaltyDiscount, facts)) + extras,
  };
}

/** The two cheapest of each family. The group saving goes by family alone, and the second shows a tie. */
function choicesFor(look: Look, account: Account, gb: number, features: readonly Feature[]): Choice[] {
  return FAMILIES.flatMap((family) =>
    PLANS.filter((plan) => plan.family === family)
      .flatMap((plan) =>
        DATA_ADD_ONS.filter((extra) => extra.reduce((sum, one) => sum + (EXTRA_GB[one] ?? 0), plan.data_gb) >= gb).map(
          (extra) => priced(look, account, plan, [...features.filter((one) => !plan.includes.includes(one)), ...extra]),
        ),
      )
      .sort((a, b) => a.cost - b.cost)
      .slice(0, 2),
  );
}

export const bestPlans: Part<Account> = {
  name: "best-plans",
  from: 2,
  weight: 3,
  draw(account, scene) {
    const { random, say, level } = scene;
    const needs = random
      .shuffle(familyLines(account))
      .slice(0, level > 2 ? 3 : 2)
      .map((line) => ({
        id: line.id,
        name: deviceName(line),
        features: FEATURES.filter(() => random.next() < 0.5),
      }));
    const names = listed(needs.map(({ name }) => name));
    const words = [
      say(
        `I want the account's total monthly cost as low as it can be. You may change the plans and add-ons of ${names}, and of no other line.`,
        `Please get what the whole account costs each month down to the minimum, by changing plans and add-ons on just ${names}.`,
      ),
      say(
        "Each of those needs at least as much monthly data as it used in its own busiest month from November to January.",
        "None of them may end up with less data a month than the most that it got through in November, December or January.",
      ),
      ...needs.flatMap(({ name, features }) => {
        const wanted = listed(features.map((feature) => FEATURE_NAMES[feature]));
        return wanted ? say(`For ${name} we need ${wanted}.`, `On ${name}, ${wanted} must be there.`) : [];
      }),
      say(
        "No other feature matters, and I don't mind one-time fees.",
        "Further features and any fee for switching are of no concern.",
      ),
    ];
    return {
      ...saying(scene, words, "change the plans of my lines", [
        "add add-ons, a hotspot, voicemail and extra data",
        "switch, move, upgrade or downgrade a line or phone",
      ]),
      solve(account, reading) {
        cite(reading, "What an account costs each month");
        const { look, peek } = reading;
        const others = account.lines
          .filter(({ id, row }) => row.status !== "Closed" && needs.every((need) => need.id !== id))
          .map((line) => priced(peek, account, planOn(line), []));
        const groups = FAMILIES.map((family) => {
          const facts = { family, tier: tierOn(account), date: TODAY };
          return { family, size: look(rules.groupSize, facts), saving: look(rules.groupSaving, facts) };
        });
        const totalOf = (chosen: readonly Choice[]) => {
          const all = [...others, ...chosen];
          const saved = groups.reduce((sum, { family, size, saving }) => {
            const count = all.filter(({ plan }) => plan.family === family).length;
            return sum + (count >= size ? count * saving : 0);
          }, 0);
          return all.reduce((sum, { cost }) => sum + cost, -saved);
        };
        const combinations = needs.reduce<(Choice & { line: Line })[][]>(
          (before, { id, features }) => {
            const line = lineOf(account, id);
            const choices = choicesFor(peek, account, busiestMonth(line), features);
            return before.flatMap((chosen) => choices.map((choice) => [...chosen, { ...choice, line }]));
          },
          [[]],
        );
        const best = theLeast(combinations, totalOf);
        const why = [`The account costs $${totalOf(best)} a month with these choices, and more with any others.`];
        const changes = best.flatMap(({ line, plan, addOns }) => {
          const { cost } = priced(look, account, plan, addOns);
          why.push(
            `${line.id} needs ${busiestMonth(line)} GB: ${listed([plan.plan_id, ...addOns])}, at $${cost} before any group saving.`,
          );
          if (plan.plan_id === planOn(line).plan_id && addOns.length === 0) return [];
          line.plans.push({ since: TODAY, plan });
          const fee = look(rules.switchingFee, caseOf(account, line));
          return sell("change_plan", account, line, fee, { plan_id: plan.plan_id, add_ons: addOns });
        });
        suppose(changes.length > 0, "a plan changes");
        return { actions: [act("get_catalogue"), ...changes], why };
      },
    };
  },
};
