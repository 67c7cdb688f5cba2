import type { Action, Random } from "../../../src/define.js";
import { MAX_REFUEL_GB } from "../carrier.js";
import type { Bill } from "../schema.js";
import { type Account, roundTo, type Subscription } from "./database.js";
import { act, idsOf, read } from "./story.js";

/** The carrier's part of a solution, and the amounts that the policy has the agent state. */
export interface Remedy {
  actions: Action[];
  amounts: number[];
}

/** Leaves January's bill overdue. December's may be overdue too, or disputed and so not to be collected. */
export function fallBehind({ bills: [december, january] }: Account, random: Random): Bill[] {
  if (!december || !january) throw new RangeError("An account needs two past bills.");
  december.status = random.pick(["Paid", "Overdue", "Disputed"] as const);
  january.status = "Overdue";
  return [december, january].filter(({ status }) => status === "Overdue");
}

export function collect({ customer: { customer_id } }: Account, overdue: readonly Bill[]): Remedy {
  const payments = overdue.flatMap(({ bill_id }) => [
    act("send_payment_request", { customer_id, bill_id }),
    act("make_payment"),
  ]);
  return {
    actions: [act("get_bills_for_customer", { customer_id }), ...payments],
    amounts: overdue.map(({ total_due }) => total_due),
  };
}

export function suspend({ line }: Subscription): void {
  line.status = "Suspended";
  line.suspension_start_date = "2025-02-18";
}

/** As much of `wantedGb` as the policy still allows on this line. */
export function refuel(subscription: Subscription, wantedGb: number): Remedy {
  const { line, plan } = subscription;
  const gb_amount = Math.min(wantedGb, MAX_REFUEL_GB - line.data_refueling_gb);
  return {
    actions: [
      act("get_data_usage", idsOf(subscription)),
      read(plan.plan_id),
      act("refuel_data", { ...idsOf(subscription), gb_amount }),
    ],
    amounts: [roundTo(2, gb_amount * plan.data_refueling_price_per_gb)],
  };
}
