import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../../src/define.js";
import { customerOf, lineById, ownedLine, TODAY } from "../../carrier.js";
import { rowsBy } from "../../queries.js";
import type { Line } from "../../schema.js";
import { customerInput, lineInput, namedCustomer } from "../../tools/inputs.js";
import { ADD_ONS, MODELS, PASSES, PLANS } from "../catalogue.js";
import {
  addOns,
  CREDIT_REASONS,
  deviceOrders,
  passes,
  paymentPlans,
  payments,
  planHistory,
  refunds,
  subscriptions,
} from "../schema.js";
import { termsByLine } from "./reads.js";

const subscriptionById = rowsBy(subscriptions, subscriptions.subscription_id);

const usd = (what: string) => z.int().nonnegative().describe(`${what}, in whole dollars. It is not checked.`);

function addTo(db: Db, table: typeof payments, entry: typeof payments.$inferInsert): void {
  if (entry.amount === 0) return;
  db.insert(table)
    .values(entry)
    .onConflictDoUpdate({ target: [table.line_id, table.reason], set: { amount: sql`amount + ${entry.amount}` } })
    .run();
}

const priced = lineInput.extend({ amount_usd: usd("All that is charged to the next bill for it") });

interface Sale<Input> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The status that the line must have. The default is Active. */
  status?: Line["status"];
  /** Makes the change, and gives the fields that show it. */
  change(db: Db, line: Line, input: Input): object;
}

/** A change to one line, for which the agent names the price. */
function sale<Input extends z.output<typeof priced>>({
  name,
  description,
  input,
  status = "Active",
  change,
}: Sale<Input>) {
  return defineTool({
    name,
    description,
    effect: "write",
    input,
    run(given, { db }) {
      const line = ownedLine(db, given);
      const { line_id } = line;
      if (line.status !== status) throw new ToolError(`Line ${line_id} is ${line.status}, and must be ${status}.`);
      addTo(db, payments, { line_id, reason: name, amount: given.amount_usd });
      return { line_id, ...change(db, line, given), amount_charged: given.amount_usd };
    },
    concerns: namedCustomer,
    needsConfirmation: true,
  });
}

function setLine(db: Db, { line_id }: Line, changes: Partial<Line>) {
  lineById.update(db, line_id, changes);
  return changes;
}

function order(db: Db, { line_id }: Line, model: string) {
  if (db.insert(deviceOrders).values({ line_id, model }).onConflictDoNothing().run().changes === 0)
    throw new ToolError(`Line ${line_id} already has a device on order.`);
  return { device_on_order: model };
}

const changePlan = sale({
  name: "change_plan",
  description: "Change a line's plan and add-ons, from today.",
  input: priced.extend({
    plan_id: z.enum(PLANS.map(({ plan_id }) => plan_id)),
    add_ons: z.array(z.enum(ADD_ONS)).describe("Every add-on that the line is to have. It may be empty."),
  }),
  change(db, line, { plan_id, add_ons }) {
    const { line_id } = line;
    db.insert(planHistory)
      .values({ line_id, since: TODAY, plan_id })
      .onConflictDoUpdate({ target: [planHistory.line_id, planHistory.since], set: { plan_id } })
      .run();
    db.delete(addOns).where(eq(addOns.line_id, line_id)).run();
    for (const add_on of new Set(add_ons)) db.insert(addOns).values({ line_id, add_on }).run();
    return { ...setLine(db, line, { plan_id }), add_ons };
  },
});

const addPasses = sale({
  name: "add_travel_passes",
  description: "Add travel passes to a line. The customer starts each one when they need it.",
  input: priced.extend({
    passes: z.array(z.enum(PASSES)).min(1).describe("In any order. Name a pass twice to buy two."),
  }),
  change(db, { line_id }, input) {
    for (const pass of input.passes)
      db.insert(passes)
        .values({ line_id, pass, count: 1 })
        .onConflictDoUpdate({ target: [passes.line_id, passes.pass], set: { count: sql`count + 1` } })
        .run();
    return { passes_added: input.passes };
  },
});

const addData = sale({
  name: "add_data",
  description: "Add extra data to a line for this month.",
  input: priced.extend({ gb: z.int().positive().describe("The total GB of all the top-ups.") }),
  change: (db, line, { gb }) => setLine(db, line, { data_refueling_gb: line.data_refueling_gb + gb }),
});

const closeLine = sale({
  name: "close_line",
  description: "Close a line, and cancel its contract for good.",
  input: priced,
  change: (db, line) => setLine(db, line, { status: "Closed" }),
});

const pauseLine = sale({
  name: "pause_line",
  description: "Pause a line, which suspends its service from today.",
  input: priced.extend({ last_day: z.iso.date().describe("The last day of the pause, as YYYY-MM-DD.") }),
  change(db, line, { last_day }) {
    if (last_day < TODAY) throw new ToolError(`last_day must be ${TODAY} or later.`);
    termsByLine.update(db, line.line_id, { paused_through: last_day });
    return { ...setLine(db, line, { status: "Suspended", suspension_start_date: TODAY }), paused_through: last_day };
  },
});

const resumeLine = sale({
  name: "resume_line",
  description: "Resume a Suspended line. It does not check the bills.",
  input: priced,
  status: "Suspended",
  change(db, line) {
    termsByLine.update(db, line.line_id, { paused_through: null });
    return setLine(db, line, { status: "Active", suspension_start_date: null });
  },
});

const upgradePhone = sale({
  name: "upgrade_phone",
  description: "Upgrade a line's phone: order a new model, pay the old one off and trade it in.",
  input: priced.extend({ model: z.enum(MODELS.map(({ model }) => model)) }),
  change: (db, line, { model }) => order(db, line, model),
});

const replaceDevice = sale({
  name: "replace_device",
  description: "Replace a line's damaged or stolen device: order one like it under its protection.",
  input: priced,
  change: (db, line) => order(db, line, "replacement"),
});

const issueCredit = defineTool({
  name: "issue_credit",
  description: "Credit or refund money to a line, on the next bill. Credits for one line and one reason add up.",
  effect: "write",
  input: lineInput.extend({ reason: z.enum(CREDIT_REASONS), amount_usd: usd("The credit") }),
  run({ reason, amount_usd: amount, ...input }, { db }) {
    const { line_id } = ownedLine(db, input);
    addTo(db, refunds, { line_id, reason, amount });
    return { line_id, reason, amount_credited: amount };
  },
  concerns: namedCustomer,
});

const cancelSubscriptions = defineTool({
  name: "cancel_subscriptions",
  description: "Cancel third-party subscriptions. It credits nothing.",
  effect: "write",
  input: customerInput.extend({ subscription_ids: z.array(z.string()).min(1) }),
  run: ({ customer_id, subscription_ids }, { db }) =>
    subscription_ids.map((id) => {
      const subscription = subscriptionById.get(db, id);
      if (!subscription || lineById.get(db, subscription.line_id)?.customer_id !== customer_id)
        throw new ToolError(`Customer ${customer_id} has no subscription ${id}.`);
      subscriptionById.update(db, id, { status: "cancelled" });
      return { ...subscription, status: "cancelled" };
    }),
  concerns: namedCustomer,
  needsConfirmation: true,
});

const setPaymentPlan = defineTool({
  name: "set_payment_plan",
  description: "Set up a payment plan, which spreads a customer's balance over instalments. It replaces any other.",
  effect: "write",
  input: customerInput.extend({ instalments: z.int().min(2).max(12), amount_usd: usd("Each instalment") }),
  run({ customer_id, instalments, amount_usd: amount }, { db }) {
    db.insert(paymentPlans)
      .values({ customer_id: customerOf(db, customer_id).customer_id, instalments, amount })
      .onConflictDoUpdate({ target: paymentPlans.customer_id, set: { instalments, amount } })
      .run();
    return { instalments, amount };
  },
  concerns: namedCustomer,
  needsConfirmation: true,
});

export const accountWrites = [
  issueCredit,
  changePlan,
  addPasses,
  addData,
  closeLine,
  pauseLine,
  resumeLine,
  upgradePhone,
  replaceDevice,
  cancelSubscriptions,
  setPaymentPlan,
];
