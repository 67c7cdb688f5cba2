import { z } from "zod";
import type { Json } from "../../base/json.js";
import { jsonObject } from "../../env/action.js";
import type { CheckResult } from "../../grade/verdict.js";
import { describeCall } from "../../grade/wording.js";
import type { RewardType } from "../task-schema.js";
import { KIND_OF } from "../tasks.js";

/** A fork may write these in its own way. The reward stands without them. */
const listOf = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).catch([]);
const met = z.boolean();

const rewardSchema = z.object({
  reward_basis: z.array(z.string()).catch([]),
  db_check: z.object({ db_match: met }).optional().catch(undefined),
  env_assertions: listOf({
    met,
    env_assertion: z.object({ func_name: z.string(), arguments: jsonObject, assert_value: met.default(true) }),
  }),
  action_checks: listOf({
    action_match: met,
    action: z.object({ name: z.string(), arguments: jsonObject, compare_args: z.array(z.string()).nullish() }),
  }),
  communicate_checks: listOf({ met, info: z.string() }),
  nl_assertions: listOf({ met, nl_assertion: z.string(), justification: z.string().optional() }),
});

/** The checks that a simulation's `reward_info` reports, which are all the evidence there is without a replay. */
export function recordedChecks(rewardInfo: Json | undefined): CheckResult[] {
  const info = rewardSchema.safeParse(rewardInfo).data;
  if (!info) return [];
  const check = (type: RewardType, name: string, passed: boolean): CheckResult => ({
    kind: KIND_OF[type],
    name,
    passed,
    counts: info.reward_basis.includes(type),
  });
  return [
    ...(info.db_check ? [check("DB", "final state", info.db_check.db_match)] : []),
    ...info.communicate_checks.map(({ info, met }) => check("COMMUNICATE", `says ${JSON.stringify(info)}`, met)),
    ...info.env_assertions.map(({ env_assertion: { func_name, arguments: args, assert_value }, met }) =>
      check("ENV_ASSERTION", `${assert_value ? "" : "not "}${describeCall(func_name, args)}`, met),
    ),
    ...info.action_checks.map(({ action, action_match }) =>
      check(
        "ACTION",
        `calls ${describeCall(action.name, action.arguments, action.compare_args ?? undefined)}`,
        action_match,
      ),
    ),
    ...info.nl_assertions.map(({ nl_assertion, met, justification }) => ({
      ...check("NL_ASSERTION", nl_assertion, met),
      detail: justification,
    })),
  ];
}
