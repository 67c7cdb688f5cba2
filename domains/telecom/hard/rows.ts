import type { SeedRows } from "../../../src/define.js";
import { DEFAULT_APN, DEFAULT_APPS, DEFAULT_COVERAGE } from "../handset.js";
import { ONLY_ROW, TECHNOLOGIES } from "../schema.js";
import { type Account, planOn } from "./account.js";
import { PLANS } from "./catalogue.js";
import type { schema } from "./schema.js";

export function seedOf(accounts: readonly Account[]): SeedRows<typeof schema> {
  const lines = accounts.flatMap(({ lines }) => lines);
  const bills = accounts.flatMap(({ bills }) => bills);
  return {
    plans: PLANS.map(({ plan_id, data_gb, list_price }) => ({
      plan_id,
      name: plan_id,
      data_limit_gb: data_gb,
      price_per_month: list_price,
      // The help centre prices extra data here.
      data_refueling_price_per_gb: 0,
    })),
    customers: accounts.map(({ customer }) => customer),
    tiers: accounts.flatMap(({ customer: { customer_id }, tiers }) => tiers.map((tier) => ({ customer_id, ...tier }))),
    lines: lines.map((line) => ({ ...line.row, plan_id: planOn(line).plan_id })),
    lineTerms: lines.map(({ terms }) => terms),
    planHistory: lines.flatMap(({ id, plans }) =>
      plans.map(({ since, plan }) => ({ line_id: id, since, plan_id: plan.plan_id })),
    ),
    usage: lines.flatMap(({ id, usage }) => Object.entries(usage).map(([month, gb]) => ({ line_id: id, month, gb }))),
    bills,
    billItems: bills.map(({ bill_id, total_due, issue_date }) => ({
      bill_id,
      position: 0,
      description: "All lines, devices and taxes",
      amount: total_due,
      date: issue_date,
      item_type: "Charge",
    })),
    pastCharges: accounts.flatMap(({ charges }) => charges),
    outages: accounts.flatMap(({ outages }) => outages),
    subscriptions: accounts.flatMap(({ subscriptions }) => subscriptions),
    repairs: accounts.flatMap(({ repairs }) => repairs),
    phone: [{ id: ONLY_ROW }],
    apn: [{ id: ONLY_ROW, ...DEFAULT_APN }],
    apps: DEFAULT_APPS,
    surroundings: [{ id: ONLY_ROW }],
    coverage: TECHNOLOGIES.map((technology) => ({ technology, signal: DEFAULT_COVERAGE[technology] })),
  };
}
