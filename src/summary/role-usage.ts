import { addUsage, NO_USAGE, type Usage } from "../base/usage.js";
import type { ModelRole } from "../settings/schema.js";
import type { Outline } from "../store/outline.js";

/** A reader's calls count as the user's. */
export type RoleUsage = Record<Exclude<ModelRole, "reader">, Usage>;

export const noRoleUsage = (): RoleUsage => ({ agent: NO_USAGE, user: NO_USAGE, judge: NO_USAGE, stop: NO_USAGE });

export function withUsageOf({ spent, judgeUsage }: Outline, { agent, user, judge, stop }: RoleUsage): RoleUsage {
  return {
    agent: addUsage(agent, spent.agent),
    user: addUsage(user, spent.user),
    judge: addUsage(judge, judgeUsage),
    stop: addUsage(stop, spent.controller),
  };
}

/** US dollars, or null when a price is unknown. */
export const costOfAll = (usage: RoleUsage): number | null => Object.values(usage).reduce(addUsage).cost;
