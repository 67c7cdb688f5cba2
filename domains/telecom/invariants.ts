import { and, count, eq, gt, isNotNull, isNull, or, sql } from "drizzle-orm";
import { type Context, prepared } from "../../src/define.js";
import { billById } from "./carrier.js";
import { requestById, simStatus, thePhone, theSurroundings } from "./handset.js";
import { billItems, bills, lines, ONLY_ROW } from "./schema.js";

const unbalancedBills = prepared((db) =>
  db
    .select({ id: bills.bill_id })
    .from(bills)
    .leftJoin(billItems, eq(billItems.bill_id, bills.bill_id))
    .groupBy(bills.bill_id)
    .having(sql`abs(total(${billItems.amount}) - ${bills.total_due}) > 0.005`)
    .prepare(),
);

const customersAskedTwice = prepared((db) =>
  db
    .select({ id: bills.customer_id })
    .from(bills)
    .where(eq(bills.status, "Awaiting Payment"))
    .groupBy(bills.customer_id)
    .having(gt(count(), 1))
    .prepare(),
);

const misdatedLines = prepared((db) =>
  db
    .select({ id: lines.line_id })
    .from(lines)
    .where(
      or(
        and(eq(lines.status, "Suspended"), isNull(lines.suspension_start_date)),
        and(eq(lines.status, "Active"), isNotNull(lines.suspension_start_date)),
      ),
    )
    .prepare(),
);

export const invariants: Record<string, (context: Context) => boolean> = {
  "a bill's items add up to its total": ({ db }) => !unbalancedBills(db).get(),
  "a customer has at most one bill awaiting payment": ({ db }) => !customersAskedTwice(db).get(),
  "a suspended line has a suspension date, and an active line has none": ({ db }) => !misdatedLines(db).get(),
  "a payment request on the phone is for a bill awaiting payment": ({ db }) => {
    const request = requestById.get(db, ONLY_ROW);
    return !request || billById.get(db, request.bill_id)?.status === "Awaiting Payment";
  },
  "a connected phone has an active line and a working SIM card, and is not in airplane mode": ({ db }) => {
    const phone = thePhone.get(db);
    const able = theSurroundings.get(db).line_active && simStatus(phone) === "active" && !phone.airplane_mode;
    return able || phone.network_connection_status !== "connected";
  },
};
