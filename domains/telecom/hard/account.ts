import type { Action, JsonObject, Random, TaskInput } from "../../../src/define.js";
import { addDays } from "../../common/hard/days.js";
import { inventName } from "../../common/people.js";
import { TODAY } from "../carrier.js";
import type { Bill, Customer, lines } from "../schema.js";
import { ageOf, pastDay } from "./calendar.js";
import { PLANS, type Plan } from "./catalogue.js";
import type { lineTerms, outages, pastCharges, repairs, subscriptions, TIERS } from "./schema.js";
import { CHANNELS } from "./schema.js";

export type Charge = typeof pastCharges.$inferInsert;
export type Outage = typeof outages.$inferSelect;
export type Subscription = typeof subscriptions.$inferSelect;
type Terms = typeof lineTerms.$inferSelect;

export interface Line {
  id: string;
  row: Omit<typeof lines.$inferInsert, "plan_id">;
  terms: Terms;
  /** Oldest first. */
  plans: { since: string; plan: Plan }[];
  /** GB by month. Only the lines that an account starts with have any, and only they have past charges. */
  usage: Record<string, number>;
}

export interface Account {
  customer: Customer;
  /** Oldest first. */
  tiers: { since: string; tier: (typeof TIERS)[number] }[];
  /** The first is the caller's own. */
  lines: Line[];
  bills: Bill[];
  charges: Charge[];
  outages: Outage[];
  subscriptions: Subscription[];
  repairs: (typeof repairs.$inferSelect)[];
  /** The steps that put faults into the phones. */
  setup: NonNullable<TaskInput["setup"]>;
  /** What the conversation has charged so far, less what it has credited. */
  net: number;
}

const INSTALMENTS = 24;

/** The id of the account's row with this position in its table. */
export const idOf = ({ customer }: Account, prefix: string, position: number): string =>
  `${prefix}${customer.customer_id.slice(1)}${String(position).padStart(3, "0")}`;

export const numberOf = (serial: number, position: number): string =>
  `555${2_000_000 + (((serial * 20 + position) * 7919) % 7_000_003)}`.replace(/(...)(...)/, "$1-$2-");

export function buyDevice(terms: Terms, date: string): void {
  terms.device_bought_on = date;
  terms.instalments_left = INSTALMENTS - Math.floor(ageOf(date) / 30);
}

function newUser(account: Account, random: Random): string {
  const { firstName } = inventName(random);
  return account.lines.some(({ terms }) => terms.nickname === firstName) ? newUser(account, random) : firstName;
}

/** Adds a line whose user has no other, so that their name singles it out. */
export function addLine(account: Account, random: Random, given: Partial<Terms> = {}): Line {
  const { customer_id } = account.customer;
  const id = idOf(account, "L", account.lines.length);
  const since = given.contract_start_date ?? pastDay(random, 110, 480);
  const device_instalment = (given.device ?? "phone") === "phone" ? random.int(18, 44) : random.int(9, 27);
  const plan = random.pick(PLANS);
  const line: Line = {
    id,
    row: {
      line_id: id,
      customer_id,
      phone_number: numberOf(Number(customer_id.slice(1)), account.lines.length),
      status: "Active",
      roaming_enabled: random.next() < 0.5,
      contract_end_date: addDays(since, 730),
      data_used_gb: random.int(1, Math.min(5, plan.data_gb - 1)),
    },
    terms: {
      line_id: id,
      nickname: newUser(account, random),
      device: "phone",
      sales_channel: random.pick(CHANNELS),
      contract_start_date: since,
      device_bought_on: since,
      device_price: device_instalment * INSTALMENTS,
      device_instalment,
      instalments_left: 0,
      protected_since: random.next() < 0.3 ? since : null,
      pause_days_used: 0,
      paused_through: null,
      ...given,
    },
    plans: [{ since, plan }],
    usage: {},
  };
  buyDevice(line.terms, since);
  account.lines.push(line);
  return line;
}

export function addBill(account: Account, month: "01" | "02", status: Bill["status"], total_due: number): Bill {
  const bill: Bill = {
    bill_id: idOf(account, "B", account.bills.length),
    customer_id: account.customer.customer_id,
    ...(month === "01"
      ? { period_start: "2024-12-01", period_end: "2024-12-31", due_date: "2025-01-15" }
      : { period_start: "2025-01-01", period_end: "2025-01-31", due_date: "2025-02-28" }),
    issue_date: `2025-${month}-01`,
    total_due,
    status,
  };
  account.bills.push(bill);
  return bill;
}

/** A line that a part drew, as a copy of the account has it. */
export function lineOf({ lines }: Account, id: string): Line {
  const line = lines.find((candidate) => candidate.id === id);
  if (!line) throw new RangeError(`The account has no line ${id}.`);
  return line;
}

export const mainLines = ({ lines }: Account): Line[] => lines.filter(({ usage }) => Object.keys(usage).length > 0);

/** The main lines but the caller's own, which people call "my phone" and not by its nickname. */
export const familyLines = (account: Account): Line[] => mainLines(account).slice(1);

function heldOn<Period extends { since: string }>(periods: readonly Period[], date: string): Period {
  const period = periods.findLast(({ since }) => since <= date);
  if (!period) throw new RangeError(`Nothing is on record for ${date}.`);
  return period;
}

export const planOn = ({ plans }: Line, date = TODAY): Plan => heldOn(plans, date).plan;
export const tierOn = ({ tiers }: Account, date = TODAY) => heldOn(tiers, date).tier;

/** What the rules ask about a line on the date that decides them. */
export const caseOf = (account: Account, line: Line, date = TODAY) => ({
  date,
  tier: tierOn(account, date),
  family: planOn(line, date).family,
  channel: line.terms.sales_channel,
  device: line.terms.device,
});

export type Facts = ReturnType<typeof caseOf>;

export const call = (tool: string, { customer }: Account, more: JsonObject = {}): Action => ({
  tool,
  arguments: { customer_id: customer.customer_id, ...more },
});

/** A call that charges a line, which the account then remembers. */
export function sell(tool: string, account: Account, line: Line, amount_usd: number, more: JsonObject = {}): Action {
  account.net += amount_usd;
  return call(tool, account, { line_id: line.id, ...more, amount_usd });
}

/** One credit for each line that is owed anything. */
export function credits(account: Account, reason: string, owed: readonly { line_id: string; due: number }[]): Action[] {
  return account.lines.flatMap(({ id }) => {
    const amount_usd = owed.reduce((sum, { line_id, due }) => sum + (line_id === id ? due : 0), 0);
    account.net -= amount_usd;
    return amount_usd > 0 ? call("issue_credit", account, { line_id: id, reason, amount_usd }) : [];
  });
}
