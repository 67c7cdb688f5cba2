import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

const DEVICE_TYPES = ["phone", "router", "tablet", "watch", "other"] as const;
export const LINE_STATUSES = ["Active", "Suspended", "Pending Activation", "Closed"] as const;
const ACCOUNT_STATUSES = ["Active", "Suspended", "Pending Verification", "Closed"] as const;
export const METHOD_TYPES = ["Credit Card", "Debit Card", "PayPal"] as const;
const BILL_STATUSES = ["Draft", "Issued", "Awaiting Payment", "Paid", "Overdue", "Disputed"] as const;
export const SIM_STATUSES = ["active", "missing", "locked_pin", "locked_puk"] as const;
const SIGNALS = ["none", "poor", "fair", "good", "excellent"] as const;
export const TECHNOLOGIES = ["2G", "3G", "4G", "5G"] as const;
export const CONNECTION_STATUSES = ["connected", "no_service", "searching", "emergency_only"] as const;
export const NETWORK_MODES = ["4g_5g_preferred", "4g_only", "3g_only", "2g_only"] as const;
export const APN_NAMES = ["internet", "broken"] as const;
const VPN_PERFORMANCES = ["unknown", "poor", "fair", "good", "excellent"] as const;
export const PERMISSIONS = ["sms", "storage", "phone", "network"] as const;

const flag = (initial = false) => integer({ mode: "boolean" }).notNull().default(initial);

// The carrier's side. Columns are named and ordered as in tool results.

export const plans = sqliteTable("plans", {
  plan_id: text().primaryKey(),
  name: text().notNull(),
  data_limit_gb: real().notNull(),
  price_per_month: real().notNull(),
  data_refueling_price_per_gb: real().notNull(),
});

export const devices = sqliteTable("devices", {
  device_id: text().primaryKey(),
  device_type: text({ enum: DEVICE_TYPES }).notNull(),
  model: text().notNull(),
  imei: text(),
  is_esim_capable: flag(),
  activated: flag(),
  activation_date: text(),
  last_esim_transfer_date: text(),
});

export const customers = sqliteTable(
  "customers",
  {
    customer_id: text().primaryKey(),
    full_name: text().notNull(),
    date_of_birth: text().notNull(),
    email: text().notNull(),
    phone_number: text().notNull(),
    street: text().notNull(),
    city: text().notNull(),
    state: text().notNull(),
    zip_code: text().notNull(),
    account_status: text({ enum: ACCOUNT_STATUSES }).notNull().default("Pending Verification"),
    created_at: text().notNull().default("2025-01-01 00:00:00"),
    last_extension_date: text(),
    goodwill_credit_used_this_year: real().notNull().default(0),
  },
  (table) => [index("customers_by_phone").on(table.phone_number), index("customers_by_birth").on(table.date_of_birth)],
);

const customerId = () => text().references(() => customers.customer_id);

export const paymentMethods = sqliteTable(
  "payment_methods",
  {
    customer_id: customerId().notNull(),
    position: integer().notNull(),
    method_type: text({ enum: METHOD_TYPES }).notNull(),
    account_number_last_4: text().notNull(),
    expiration_date: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.customer_id, table.position] })],
);

export const lines = sqliteTable("lines", {
  line_id: text().primaryKey(),
  customer_id: customerId(),
  phone_number: text().notNull().unique(),
  status: text({ enum: LINE_STATUSES }).notNull().default("Pending Activation"),
  plan_id: text()
    .notNull()
    .references(() => plans.plan_id),
  device_id: text().references(() => devices.device_id),
  data_used_gb: real().notNull().default(0),
  data_refueling_gb: real().notNull().default(0),
  roaming_enabled: flag(),
  contract_end_date: text(),
  last_plan_change_date: text(),
  last_sim_replacement_date: text(),
  suspension_start_date: text(),
});

export const bills = sqliteTable("bills", {
  bill_id: text().primaryKey(),
  customer_id: customerId().notNull(),
  period_start: text().notNull(),
  period_end: text().notNull(),
  issue_date: text().notNull(),
  total_due: real().notNull(),
  due_date: text().notNull(),
  status: text({ enum: BILL_STATUSES }).notNull().default("Draft"),
});

const billId = () => text().references(() => bills.bill_id);

export const billItems = sqliteTable(
  "bill_items",
  {
    bill_id: billId().notNull(),
    position: integer().notNull(),
    description: text().notNull(),
    amount: real().notNull(),
    date: text().notNull(),
    item_type: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.bill_id, table.position] })],
);

// The customer's side. An episode has one phone, so a table keyed by `only()` has one row.

export const ONLY_ROW = 1;
const only = () => integer().primaryKey();

export const phone = sqliteTable("phone", {
  id: only(),
  sim_card_status: text({ enum: SIM_STATUSES }).notNull().default("active"),
  sim_card_missing: flag(),
  airplane_mode: flag(),
  network_signal_strength: text({ enum: SIGNALS }).notNull().default("good"),
  network_technology_connected: text({ enum: ["none", ...TECHNOLOGIES] })
    .notNull()
    .default("5G"),
  network_connection_status: text({ enum: CONNECTION_STATUSES }).notNull().default("connected"),
  battery_level: integer().notNull().default(80),
  data_enabled: flag(true),
  roaming_enabled: flag(),
  network_mode_preference: text({ enum: NETWORK_MODES }).notNull().default("4g_5g_preferred"),
  wifi_enabled: flag(),
  wifi_connected: flag(),
  wifi_ssid: text(),
  wifi_signal_strength: text({ enum: SIGNALS }).notNull().default("none"),
  wifi_calling_enabled: flag(),
  wifi_calling_mms_over_wifi: flag(),
  data_saver_mode: flag(),
  vpn_enabled_setting: flag(),
  vpn_connected: flag(),
  vpn_server_address: text().notNull().default("192.168.1.1"),
  vpn_protocol: text().notNull().default("OpenVPN"),
  vpn_performance: text({ enum: VPN_PERFORMANCES }).notNull().default("excellent"),
});

export const apn = sqliteTable("apn", {
  id: only(),
  apn_name: text({ enum: APN_NAMES }).notNull(),
  reset_at_reboot: flag(),
  mms_apn: text(),
  mmsc_url: text(),
  mms_proxy: text(),
  mms_port: integer(),
});

export const apps = sqliteTable("apps", {
  app_name: text().primaryKey(),
  sms: flag(),
  storage: flag(),
  phone: flag(),
  network: flag(),
});

export const surroundings = sqliteTable("surroundings", {
  id: only(),
  name: text(),
  phone_number: text(),
  is_abroad: flag(),
  line_active: flag(true),
  roaming_allowed: flag(),
  mobile_data_usage_exceeded: flag(),
});

export const coverage = sqliteTable("coverage", {
  technology: text({ enum: TECHNOLOGIES }).primaryKey(),
  signal: text({ enum: SIGNALS }).notNull(),
});

export const paymentRequest = sqliteTable("payment_request", {
  id: only(),
  bill_id: billId().notNull(),
  amount_due: real().notNull(),
  paid: flag(),
});

export const phoneTables = { phone, apn, apps, surroundings, coverage, paymentRequest };
export const schema = { plans, devices, customers, paymentMethods, lines, bills, billItems, ...phoneTables };

export type Plan = typeof plans.$inferSelect;
export type Customer = typeof customers.$inferSelect;
export type Line = typeof lines.$inferSelect;
export type Bill = typeof bills.$inferSelect;
export type Phone = typeof phone.$inferSelect;
