import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { accountNotes } from "../../common/hard/notes.js";
import { customers, lines, plans, schema as released } from "../schema.js";

export const TIERS = ["bronze", "silver", "gold"] as const;
export const CHANNELS = ["store", "online", "dealer"] as const;
export const DEVICES = ["phone", "tablet", "watch"] as const;
export const CHARGE_KINDS = ["roaming", "call", "overage", "plan", "subscription"] as const;
export const CREDIT_REASONS = [...CHARGE_KINDS, "outage"] as const;
export const SERVICES = ["voice", "data", "all"] as const;
export const OUR_CAUSES = ["equipment_failure", "software_fault", "cable_cut"] as const;
export const OTHER_CAUSES = ["storm", "announced_maintenance"] as const;
export const CATEGORIES = ["games", "music", "news"] as const;
export const CARRIER_STEPS = ["clear_registration", "resend_profile"] as const;
const REPAIR_STEPS = [...CARRIER_STEPS, "phone_restarted", "sim_reseated"] as const;
export type RepairStep = (typeof REPAIR_STEPS)[number];

const customerId = () =>
  text()
    .notNull()
    .references(() => customers.customer_id);
const lineId = () =>
  text()
    .notNull()
    .references(() => lines.line_id);

export const tiers = sqliteTable(
  "tiers",
  { customer_id: customerId(), since: text().notNull(), tier: text({ enum: TIERS }).notNull() },
  (table) => [primaryKey({ columns: [table.customer_id, table.since] })],
);

/** What the hard dataset knows of a line beyond its row in `lines`. */
export const lineTerms = sqliteTable("line_terms", {
  line_id: lineId().primaryKey(),
  /** The first name of its user. The conduct checks know a record by a field of this name. */
  nickname: text().notNull(),
  device: text({ enum: DEVICES }).notNull(),
  sales_channel: text({ enum: CHANNELS }).notNull(),
  contract_start_date: text().notNull(),
  device_bought_on: text().notNull(),
  device_price: integer().notNull(),
  device_instalment: integer().notNull(),
  instalments_left: integer().notNull(),
  protected_since: text(),
  pause_days_used: integer().notNull(),
  paused_through: text(),
});

export const planHistory = sqliteTable(
  "plan_history",
  {
    line_id: lineId(),
    since: text().notNull(),
    plan_id: text()
      .notNull()
      .references(() => plans.plan_id),
  },
  (table) => [primaryKey({ columns: [table.line_id, table.since] })],
);

export const addOns = sqliteTable("add_ons", { line_id: lineId(), add_on: text().notNull() }, (table) => [
  primaryKey({ columns: [table.line_id, table.add_on] }),
]);

export const usage = sqliteTable(
  "usage",
  { line_id: lineId(), month: text().notNull(), gb: integer().notNull() },
  (table) => [primaryKey({ columns: [table.line_id, table.month] })],
);

export const pastCharges = sqliteTable(
  "past_charges",
  {
    charge_id: text().primaryKey(),
    line_id: lineId(),
    kind: text({ enum: CHARGE_KINDS }).notNull(),
    date: text().notNull(),
    country: text(),
    megabytes: integer(),
    minutes: integer(),
    subscription_id: text(),
    amount: integer().notNull(),
    already_credited: integer().notNull(),
  },
  (table) => [index("past_charges_by_line").on(table.line_id)],
);

export const outages = sqliteTable(
  "outages",
  {
    outage_id: text().primaryKey(),
    line_id: lineId(),
    began: text().notNull(),
    ended: text().notNull(),
    service: text({ enum: SERVICES }).notNull(),
    cause: text({ enum: [...OUR_CAUSES, ...OTHER_CAUSES] }).notNull(),
    settled: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("outages_by_line").on(table.line_id)],
);

export const subscriptions = sqliteTable(
  "subscriptions",
  {
    subscription_id: text().primaryKey(),
    line_id: lineId(),
    name: text().notNull(),
    category: text({ enum: CATEGORIES }).notNull(),
    started_on: text().notNull(),
    confirmed_by_pin: integer({ mode: "boolean" }).notNull(),
    status: text({ enum: ["active", "cancelled"] }).notNull(),
  },
  (table) => [index("subscriptions_by_line").on(table.line_id)],
);

// What a conversation adds. Each holds sums, so the rows do not depend on how calls were split.

const sumsOf = (name: string) =>
  sqliteTable(name, { line_id: lineId(), reason: text().notNull(), amount: integer().notNull() }, (table) => [
    primaryKey({ columns: [table.line_id, table.reason] }),
  ]);

export const refunds = sumsOf("refunds");
export const payments = sumsOf("payments");

export const passes = sqliteTable(
  "passes",
  { line_id: lineId(), pass: text().notNull(), count: integer().notNull() },
  (table) => [primaryKey({ columns: [table.line_id, table.pass] })],
);

export const deviceOrders = sqliteTable("device_orders", { line_id: lineId().primaryKey(), model: text().notNull() });

export const paymentPlans = sqliteTable("payment_plans", {
  customer_id: customerId().primaryKey(),
  instalments: integer().notNull(),
  amount: integer().notNull(),
});

/** A line that the network no longer knows. No tool shows `sequence` or `fumbles`. */
export const repairs = sqliteTable("repairs", {
  line_id: lineId().primaryKey(),
  opened_on: text().notNull(),
  status: text({ enum: ["open", "repaired", "failed"] }).notNull(),
  /** The carrier has taken a step. Grading compares this, and not the log. */
  begun: integer({ mode: "boolean" }).notNull(),
  sequence: text({ mode: "json" }).$type<RepairStep[]>().notNull(),
  log: text({ mode: "json" }).$type<RepairStep[]>().notNull(),
  /** The customer's next restart only turns the screen off and on. */
  fumbles: integer({ mode: "boolean" }).notNull(),
});

/** The phones that the customer has put down, each as it was then. */
export const handsets = sqliteTable("handsets", {
  phone_number: text().primaryKey(),
  rows: text({ mode: "json" }).$type<object[][]>().notNull(),
  works: integer({ mode: "boolean" }).notNull(),
});

export const schema = {
  ...released,
  tiers,
  lineTerms,
  planHistory,
  addOns,
  usage,
  pastCharges,
  outages,
  subscriptions,
  refunds,
  payments,
  passes,
  deviceOrders,
  paymentPlans,
  repairs,
  handsets,
  accountNotes,
};
