import { z } from "zod";
import { type Db, defineTool } from "../../../../src/define.js";
import { NOTES_TOOL, notesOf } from "../../../common/hard/notes.js";
import { customerOf, found, linesByCustomer, ownedLine } from "../../carrier.js";
import { rowsBy } from "../../queries.js";
import type { Line } from "../../schema.js";
import { customerInput, lineInput, namedCustomer, noInput } from "../../tools/inputs.js";
import { WEEKDAYS, weekdayOf } from "../calendar.js";
import { MODELS, PLANS } from "../catalogue.js";
import { repairByLine } from "../handsets.js";
import * as tables from "../schema.js";

type LineTable = Extract<(typeof tables.schema)[keyof typeof tables.schema], { line_id: unknown }>;
const byLine = <Table extends LineTable>(table: Table) => rowsBy(table, table.line_id);

export const termsByLine = byLine(tables.lineTerms);
const historyByLine = byLine(tables.planHistory);
const addOnsByLine = byLine(tables.addOns);
const usageByLine = byLine(tables.usage);
const passesByLine = byLine(tables.passes);
const ordersByLine = byLine(tables.deviceOrders);
const refundsByLine = byLine(tables.refunds);
const paymentsByLine = byLine(tables.payments);
const chargesByLine = byLine(tables.pastCharges);
const outagesByLine = byLine(tables.outages);
const subscriptionsByLine = byLine(tables.subscriptions);
const tiersByCustomer = rowsBy(tables.tiers, tables.tiers.customer_id);
const planByCustomer = rowsBy(tables.paymentPlans, tables.paymentPlans.customer_id);

const linesOf = (db: Db, customer: string) => linesByCustomer.all(db, customerOf(db, customer).customer_id);

const onEveryLine = <Row>(db: Db, customer: string, rows: { all(db: Db, line: string): Row[] }) =>
  linesOf(db, customer).flatMap(({ line_id }) => rows.all(db, line_id));

function lineRecord(db: Db, line: Line) {
  const { line_id, phone_number, status, plan_id, roaming_enabled, contract_end_date, suspension_start_date } = line;
  return {
    ...termsByLine.get(db, line_id),
    phone_number,
    status,
    suspension_start_date,
    contract_end_date,
    roaming_enabled,
    plan_id,
    add_ons: addOnsByLine.all(db, line_id).map(({ add_on }) => add_on),
    plan_history: historyByLine.all(db, line_id).map(({ since, plan_id }) => ({ since, plan_id })),
    gb_used_this_month: line.data_used_gb,
    extra_gb_this_month: line.data_refueling_gb,
    gb_used_by_month: Object.fromEntries(usageByLine.all(db, line_id).map(({ month, gb }) => [month, gb])),
    passes: Object.fromEntries(passesByLine.all(db, line_id).map(({ pass, count }) => [pass, count])),
    device_on_order: ordersByLine.get(db, line_id)?.model,
    repair: repairByLine.get(db, line_id)?.status,
  };
}

const getAccount = defineTool({
  name: "get_account",
  description:
    "Get a customer's tiers, each of their lines with its user, device, contract, plans and data use, and what has " +
    "been charged and credited in this conversation.",
  effect: "read",
  input: customerInput,
  run: ({ customer_id }, { db }) => ({
    tier_history: tiersByCustomer.all(db, customer_id).map(({ since, tier }) => ({ since, tier })),
    lines: linesOf(db, customer_id).map((line) => lineRecord(db, line)),
    charged_today: onEveryLine(db, customer_id, paymentsByLine),
    credited_today: onEveryLine(db, customer_id, refundsByLine),
    payment_plan: planByCustomer.get(db, customer_id),
  }),
  concerns: namedCustomer,
});

const getAccountNotes = defineTool({
  ...NOTES_TOOL,
  effect: "read",
  input: customerInput,
  run: ({ customer_id }, { db }) => notesOf(db, customerOf(db, customer_id).customer_id),
  concerns: namedCustomer,
});

const listCharges = defineTool({
  name: "list_charges",
  description: "List the charges of one kind on a customer's past bills, for all their lines, the oldest first.",
  effect: "read",
  input: customerInput.extend({ kind: z.enum(tables.CHARGE_KINDS) }),
  run: ({ customer_id, kind }, { db }) =>
    onEveryLine(db, customer_id, chargesByLine)
      .filter((charge) => charge.kind === kind)
      .sort((a, b) => a.date.localeCompare(b.date))
      .map((charge) => ({
        ...Object.fromEntries(Object.entries(charge).filter(([field, value]) => value !== null && field !== "kind")),
        ...(kind === "call" && { weekday: WEEKDAYS[weekdayOf(charge.date)] }),
      })),
  concerns: namedCustomer,
});

const listOutages = defineTool({
  name: "list_outages",
  description: "List the outages that a customer's lines have had.",
  effect: "read",
  input: customerInput,
  run: ({ customer_id }, { db }) => onEveryLine(db, customer_id, outagesByLine),
  concerns: namedCustomer,
});

const listSubscriptions = defineTool({
  name: "list_subscriptions",
  description: "List the third-party subscriptions that are billed to a customer's lines.",
  effect: "read",
  input: customerInput,
  run: ({ customer_id }, { db }) => onEveryLine(db, customer_id, subscriptionsByLine),
  concerns: namedCustomer,
});

const getCatalogue = defineTool({
  name: "get_catalogue",
  description: "List the plans and the phones that are on sale.",
  effect: "read",
  input: noInput,
  run: () => ({ plans: PLANS, phones: MODELS }),
});

const getRepair = defineTool({
  name: "get_repair",
  description: "Get a line's repair, with the log of the steps that the network has seen, the oldest first.",
  effect: "read",
  input: lineInput,
  run(input, { db }) {
    const { line_id } = ownedLine(db, input);
    const { opened_on, status, log } = found(repairByLine.get(db, line_id), `repair on line ${line_id}`);
    return { line_id, opened_on, status, log };
  },
  concerns: namedCustomer,
});

export const readTools = [
  getAccount,
  getAccountNotes,
  listCharges,
  listOutages,
  listSubscriptions,
  getCatalogue,
  getRepair,
];
