import type { Solution } from "../../common/hard/part.js";
import { TODAY } from "../rules.js";
import { type Account, tierOn } from "./account.js";
import type { Look } from "./prices.js";
import { rules } from "./rules.js";

/** The tier that a member can reach today, and what it takes. */
export function nextTier(look: Look, account: Account) {
  const tier = tierOn(account);
  if (tier === "gold" || account.tiers.some(({ since }) => since === TODAY)) return undefined;
  const threshold = look(rules.promotionThreshold, { tier, date: TODAY });
  return { threshold, tier: tier === "regular" ? "silver" : "gold" } as const;
}

/** Credits miles, with the promotion that they may bring. */
export function credit(look: Look, account: Account, miles: number): Solution {
  const { user_id } = account.profile;
  account.miles += miles;
  account.statusMiles += miles;
  const actions: Solution["actions"] = [{ tool: "credit_miles", arguments: { user_id, miles } }];
  const why = [`A credit of ${miles} miles brings the status miles to ${account.statusMiles}.`];
  const next = nextTier(look, account);
  if (next && account.statusMiles >= next.threshold) {
    why.push(`That reaches the promotion threshold, so the member is ${next.tier} from today.`);
    actions.push({ tool: "update_tier", arguments: { user_id, tier: next.tier } });
    account.tiers.push({ since: TODAY, tier: next.tier });
  }
  return { actions, why };
}
