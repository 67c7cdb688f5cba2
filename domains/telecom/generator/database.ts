import type { Random, SeedRows } from "../../../src/define.js";
import { inventDigits, peopleFrom } from "../../common/people.js";
import { DEFAULT_APN, DEFAULT_APPS, DEFAULT_COVERAGE } from "../handset.js";
import {
  type Bill,
  type billItems,
  type Customer,
  type devices,
  type Line,
  METHOD_TYPES,
  ONLY_ROW,
  type Plan,
  type schema,
  TECHNOLOGIES,
} from "../schema.js";

type Device = typeof devices.$inferSelect;
type DeviceType = keyof typeof MODELS;

/** A line with the rows around it. */
export interface Subscription {
  line: Line;
  plan: Plan;
  device: Device;
}

/** One customer's rows. A task edits its own account before the seed is drawn up. */
export interface Account {
  customer: Customer;
  subscriptions: Subscription[];
  /** The subscription of the phone that the customer calls about. */
  own: Subscription;
  /** Oldest first. */
  bills: Bill[];
}

const MODELS = {
  phone: ["Wren 7", "Wren 8 Plus", "Corvid S3", "Halcyon Mini", "Tern Fold"],
  tablet: ["Slate 11", "Folio Air"],
  watch: ["Tick 4", "Pulseband 2"],
  router: ["Nomad Hub", "Porchlight 5G"],
};

const PLAN_SHAPES = [
  { name: "Pocket", gb: 3, monthly: 22, perGb: [7, 8, 9] },
  { name: "Everyday", gb: 8, monthly: 34, perGb: [5.5, 6, 6.5] },
  { name: "Commuter", gb: 12, monthly: 43, perGb: [4.2, 4.4, 4.8] },
  { name: "Streamer", gb: 25, monthly: 58, perGb: [3.2, 3.4, 3.6] },
  { name: "Household", gb: 40, monthly: 76, perGb: [2.4, 2.6, 2.8] },
  { name: "Studio", gb: 80, monthly: 97, perGb: [1.2, 1.6, 1.8] },
];

/** A month's bill is issued as the month begins and falls due on the 15th. February's has until the 28th. */
const PERIODS = [
  { month: "2024-12", lastDay: 31, dueDay: 15, status: "Paid" },
  { month: "2025-01", lastDay: 31, dueDay: 15, status: "Paid" },
  { month: "2025-02", lastDay: 28, dueDay: 28, status: "Issued" },
] as const;

export const roundTo = (places: number, amount: number): number => Number(amount.toFixed(places));

/** Invents a carrier's accounts one at a time. */
export class Carrier {
  private readonly plans: Plan[];
  private readonly accounts: Account[] = [];
  private readonly items: (typeof billItems.$inferSelect)[] = [];
  private readonly taken = new Set<string>();
  private readonly nextPerson;

  constructor(private readonly random: Random) {
    this.nextPerson = peopleFrom(random);
    this.plans = PLAN_SHAPES.map(({ name, gb, monthly, perGb }) => ({
      plan_id: this.id("P"),
      name: `${name} ${gb} GB`,
      data_limit_gb: gb,
      price_per_month: monthly + random.int(0, 7) / 2,
      data_refueling_price_per_gb: random.pick(perGb),
    }));
  }

  /** An account in good standing, with the caller's phone and at least one line for each of `otherDevices`. */
  open(otherDevices: readonly DeviceType[] = []): Account {
    const { random } = this;
    const customer_id = this.id("C");
    const extraPhones = Array.from({ length: random.int(0, otherDevices.length > 0 ? 1 : 2) }, () => "phone" as const);
    const own = this.subscription(customer_id, "phone");
    const others = [...otherDevices, ...extraPhones].map((type) => this.subscription(customer_id, type));
    const subscriptions = random.shuffle([own, ...others]);
    const customer = this.customer(customer_id, random.next() < 0.7 ? own.line.phone_number : this.phoneNumber());
    const account = { customer, subscriptions, own, bills: this.bills(customer_id, subscriptions) };
    this.accounts.push(account);
    return account;
  }

  rows(): SeedRows<typeof schema> {
    const { accounts, random } = this;
    const subscriptions = accounts.flatMap((account) => account.subscriptions);
    return {
      plans: this.plans,
      devices: subscriptions.map(({ device }) => device),
      customers: accounts.map(({ customer }) => customer),
      paymentMethods: accounts.map(({ customer }) => ({
        customer_id: customer.customer_id,
        position: 0,
        method_type: random.pick(METHOD_TYPES),
        account_number_last_4: inventDigits(random, 4),
        expiration_date: `0${random.int(1, 9)}/${random.int(2026, 2029)}`,
      })),
      lines: subscriptions.map(({ line }) => line),
      bills: accounts.flatMap((account) => account.bills),
      billItems: this.items,
      phone: [{ id: ONLY_ROW }],
      apn: [{ id: ONLY_ROW, ...DEFAULT_APN }],
      apps: DEFAULT_APPS,
      surroundings: [{ id: ONLY_ROW }],
      coverage: TECHNOLOGIES.map((technology) => ({ technology, signal: DEFAULT_COVERAGE[technology] })),
    };
  }

  private unique(invent: () => string): string {
    let value = invent();
    while (this.taken.has(value)) value = invent();
    this.taken.add(value);
    return value;
  }

  private id(initial: string): string {
    return this.unique(() => initial + inventDigits(this.random, 6));
  }

  private phoneNumber(): string {
    return this.unique(() => `555-${this.random.int(200, 989)}-${inventDigits(this.random, 4)}`);
  }

  private date(firstYear: number, lastYear: number): string {
    const twoDigits = (most: number) => String(this.random.int(1, most)).padStart(2, "0");
    return `${this.random.int(firstYear, lastYear)}-${twoDigits(12)}-${twoDigits(28)}`;
  }

  private customer(customer_id: string, phone_number: string): Customer {
    const { firstName, lastName, email, address } = this.nextPerson();
    const full_name = `${firstName} ${lastName}`;
    // A name and a birth date must lead to one account.
    const date_of_birth = this.unique(() => `${this.date(1948, 2003)} ${full_name}`).slice(0, 10);
    return {
      customer_id,
      full_name,
      date_of_birth,
      email,
      phone_number,
      street: address.address1,
      city: address.city,
      state: address.state,
      zip_code: address.zip,
      account_status: "Active",
      created_at: `${this.date(2021, 2022)} 10:00:00`,
      last_extension_date: null,
      goodwill_credit_used_this_year: 0,
    };
  }

  private subscription(customer_id: string, device_type: DeviceType): Subscription {
    const { random } = this;
    const plan = random.pick(this.plans);
    const device: Device = {
      device_id: this.id("D"),
      device_type,
      model: random.pick(MODELS[device_type]),
      imei: inventDigits(random, 15),
      is_esim_capable: random.next() < 0.7,
      activated: true,
      activation_date: `${this.date(2023, 2023)} 12:00:00`,
      last_esim_transfer_date: null,
    };
    const line: Line = {
      line_id: this.id("L"),
      customer_id,
      phone_number: this.phoneNumber(),
      status: "Active",
      plan_id: plan.plan_id,
      device_id: device.device_id,
      data_used_gb: roundTo(1, plan.data_limit_gb * (0.1 + 0.8 * random.next())),
      data_refueling_gb: 0,
      roaming_enabled: random.next() < 0.3,
      contract_end_date: this.date(2026, 2027),
      last_plan_change_date: null,
      last_sim_replacement_date: null,
      suspension_start_date: null,
    };
    return { line, plan, device };
  }

  private bills(customer_id: string, subscriptions: readonly Subscription[]): Bill[] {
    const planCharges = subscriptions.reduce((sum, { plan }) => sum + plan.price_per_month, 0);
    const bills = PERIODS.map(({ month, lastDay, dueDay, status }): Bill => {
      const [bill_id, date] = [this.id("B"), `${month}-01`];
      const total_due = roundTo(2, planCharges * (1.06 + this.random.next() / 20));
      this.items.push({
        bill_id,
        position: 0,
        description: "Plans and taxes",
        amount: total_due,
        date,
        item_type: "Plan",
      });
      const period = { period_start: date, period_end: `${month}-${lastDay}`, issue_date: date };
      return { bill_id, customer_id, ...period, total_due, due_date: `${month}-${dueDay}`, status };
    });
    if (this.random.next() < 0.5) return bills;
    const march = { period_start: "2025-03-01", period_end: "2025-03-31", issue_date: "2025-03-01" };
    return [
      ...bills,
      { bill_id: this.id("B"), customer_id, ...march, total_due: 0, due_date: "2025-03-15", status: "Draft" },
    ];
  }
}
