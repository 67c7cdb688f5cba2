import { eq } from "drizzle-orm";
import { type Context, type Db, prepared } from "../../src/define.js";
import { billById, billsByCustomer, found, lineByPhone, planOf } from "./carrier.js";
import { NO_SERVICE, requestById, thePhone, theSurroundings } from "./handset.js";
import { inserter } from "./queries.js";
import { ONLY_ROW, paymentRequest } from "./schema.js";

const insertRequest = inserter(paymentRequest);
const clearRequest = prepared((db) => db.delete(paymentRequest).where(eq(paymentRequest.id, ONLY_ROW)).prepare());

function syncPayment(db: Db, customer: string | null): void {
  const request = requestById.get(db, ONLY_ROW);
  if (request && !request.paid) return;
  if (request) {
    billById.update(db, request.bill_id, { status: "Paid" });
    clearRequest(db).run();
  }
  const due = customer && billsByCustomer.all(db, customer).find((bill) => bill.status === "Awaiting Payment");
  if (due) insertRequest(db, { id: ONLY_ROW, bill_id: due.bill_id, amount_due: due.total_due, paid: false });
}

/** Carries the state of the caller's line to the phone, and payments back to the carrier. */
export function sync({ db }: Context): void {
  const before = theSurroundings.get(db);
  if (before.phone_number === null) return;
  const line = found(lineByPhone.get(db, before.phone_number), `line with the number ${before.phone_number}`);
  const line_active = line.status === "Active";
  const roaming_allowed = line.roaming_enabled;
  const mobile_data_usage_exceeded = line.data_used_gb >= planOf(db, line).data_limit_gb + line.data_refueling_gb;
  if (
    line_active !== before.line_active ||
    roaming_allowed !== before.roaming_allowed ||
    mobile_data_usage_exceeded !== before.mobile_data_usage_exceeded
  ) {
    theSurroundings.update(db, { line_active, roaming_allowed, mobile_data_usage_exceeded });
  }
  // Service ends with the suspension, but returns only when the phone searches again.
  if (before.line_active && !line_active) thePhone.update(db, NO_SERVICE);
  syncPayment(db, line.customer_id);
}
