import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, ToolError } from "../../../../src/define.js";
import { paymentMethodsOf } from "../../records.js";
import { TODAY } from "../../rules.js";
import { found, voucherRecord } from "../records.js";
import { mileage, payments, refunds, type VoucherKind, voucherId, vouchers } from "../schema.js";

export const usd = (what: string) => z.int().nonnegative().describe(`${what}, in whole dollars. It is not checked.`);

export const bill = (what: string) => ({
  amount_usd: usd(what),
  payment_id: z
    .string()
    .optional()
    .describe("The id of the card on the profile that pays. Needed unless the amount is 0."),
});

interface Bill {
  amount_usd: number;
  payment_id?: string;
}

export function checkCard(db: Db, userId: string, id: string | undefined): string {
  const cards = paymentMethodsOf(db, userId).map((method) => method.id);
  if (id && cards.includes(id)) return id;
  throw new ToolError(`payment_id must be a card of ${userId}: ${cards.join(" or ")}.`);
}

export function recordPayment(db: Db, payment: typeof payments.$inferInsert): void {
  db.insert(payments)
    .values(payment)
    .onConflictDoUpdate({
      target: [payments.reference, payments.purpose, payments.methodId],
      set: { amount: sql`${payments.amount} + ${payment.amount}` },
    })
    .run();
}

export function chargeCard(db: Db, userId: string, reference: string, purpose: string, due: Bill): void {
  if (due.amount_usd === 0) return;
  recordPayment(db, { reference, purpose, methodId: checkCard(db, userId, due.payment_id), amount: due.amount_usd });
}

export function refundCard(db: Db, refund: typeof refunds.$inferInsert): void {
  if (refund.amount === 0) return;
  db.insert(refunds)
    .values(refund)
    .onConflictDoUpdate({
      target: [refunds.reference, refunds.methodId],
      set: { amount: sql`${refunds.amount} + ${refund.amount}` },
    })
    .run();
}

export const voucherRow = (db: Db, id: string) =>
  found(db.select().from(vouchers).where(eq(vouchers.id, id)).get(), "voucher", id);

/** A second call adds to the voucher. */
export function grantVoucher(db: Db, userId: string, kind: VoucherKind, reference: string, amount: number) {
  const id = voucherId(kind, reference);
  db.insert(vouchers)
    .values({ id, userId, kind, reference, amount, issuedOn: TODAY })
    .onConflictDoUpdate({ target: vouchers.id, set: { amount: sql`${vouchers.amount} + ${amount}` } })
    .run();
  return voucherRecord(voucherRow(db, id));
}

export function moveMiles(db: Db, userId: string, miles: number, statusMiles = 0) {
  const mine = eq(mileage.userId, userId);
  const held = found(db.select().from(mileage).where(mine).get(), "loyalty account", userId);
  if (held.miles + miles < 0) throw new ToolError(`${userId} has only ${held.miles} miles to spend.`);
  const after = { miles: held.miles + miles, statusMiles: held.statusMiles + statusMiles };
  db.update(mileage).set(after).where(mine).run();
  return { user_id: userId, miles_to_spend: after.miles, status_miles: after.statusMiles };
}
