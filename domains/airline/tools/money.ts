import { and, eq, sql } from "drizzle-orm";
import { type Db, prepared, ToolError } from "../../../src/define.js";
import type { Payment, PaymentMethod, Reservation } from "../records.js";
import { paymentMethods, payments } from "../schema.js";

const slot = sql.placeholder;
const isMethod = and(eq(paymentMethods.userId, slot("userId")), eq(paymentMethods.id, slot("id")));

const methodById = prepared((db) => db.select().from(paymentMethods).where(isMethod).prepare());
const deleteMethod = prepared((db) => db.delete(paymentMethods).where(isMethod).prepare());
const debitMethod = prepared((db) =>
  db
    .update(paymentMethods)
    .set({ balance: sql`${paymentMethods.balance} - ${slot("amount")}` })
    .where(isMethod)
    .prepare(),
);
const insertPayment = prepared((db) =>
  db
    .insert(payments)
    .values({
      reservationId: slot("id"),
      position: slot("position"),
      methodId: slot("payment_id"),
      amount: slot("amount"),
    })
    .prepare(),
);

function methodOnProfile(db: Db, userId: string, id: string): PaymentMethod {
  const method = methodById(db).get({ userId, id });
  if (!method) throw new ToolError(`${id} is not on the profile of ${userId}. A certificate pays only once.`);
  return method;
}

function draw(db: Db, { userId, id, source, balance }: PaymentMethod, amount: number): void {
  if (balance !== null && balance < amount) throw new ToolError(`${id} has $${balance} left, but $${amount} is due.`);
  if (source === "certificate") deleteMethod(db).run({ userId, id });
  if (source === "gift_card" && amount !== 0) debitMethod(db).run({ userId, id, amount });
}

/** Takes one payment for a booking. A certificate is used up, however little is drawn from it. */
export function collect(db: Db, userId: string, { payment_id, amount }: Payment): void {
  draw(db, methodOnProfile(db, userId, payment_id), amount);
}

/** Adds entries to a reservation's payment history, after the `recorded` ones it has. */
export function recordPayments(db: Db, id: string, recorded: number, entries: readonly Payment[]): void {
  for (const [at, entry] of entries.entries()) insertPayment(db).run({ id, position: recorded + at, ...entry });
}

/** Charges the cost of a change, or refunds it when it is negative. */
export function settle(db: Db, reservation: Reservation, payment: Payment): void {
  const method = methodOnProfile(db, reservation.user_id, payment.payment_id);
  if (method.source === "certificate") {
    throw new ToolError("A certificate pays only for a new booking. Use a credit card or a gift card.");
  }
  draw(db, method, payment.amount);
  if (payment.amount !== 0)
    recordPayments(db, reservation.reservation_id, reservation.payment_history.length, [payment]);
}
