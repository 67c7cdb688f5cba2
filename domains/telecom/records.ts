import type { Db } from "../../src/define.js";
import { billsByCustomer, itemsByBill, linesByCustomer, methodsByCustomer } from "./carrier.js";
import type { Bill, Customer, Line } from "./schema.js";

export function customerRecord(db: Db, customer: Customer) {
  const { customer_id, street, city, state, zip_code } = customer;
  return {
    customer_id,
    full_name: customer.full_name,
    date_of_birth: customer.date_of_birth,
    email: customer.email,
    phone_number: customer.phone_number,
    address: { street, city, state, zip_code },
    account_status: customer.account_status,
    payment_methods: methodsByCustomer
      .all(db, customer_id)
      .map(({ customer_id: _, position: __, ...method }) => method),
    line_ids: linesByCustomer.all(db, customer_id).map((line) => line.line_id),
    bill_ids: billsByCustomer.all(db, customer_id).map((bill) => bill.bill_id),
    created_at: customer.created_at,
    last_extension_date: customer.last_extension_date,
    goodwill_credit_used_this_year: customer.goodwill_credit_used_this_year,
  };
}

export function lineRecord({ customer_id: _, ...line }: Line) {
  return line;
}

export function billRecord(db: Db, { status, ...bill }: Bill) {
  const line_items = itemsByBill.all(db, bill.bill_id).map(({ bill_id: _, position: __, ...item }) => item);
  return { ...bill, line_items, status };
}

/** Some results hold amounts as text with at least one decimal place, such as "15.0". */
export const numericText = (amount: number): string => (Number.isInteger(amount) ? amount.toFixed(1) : String(amount));

export type CustomerRecord = ReturnType<typeof customerRecord>;
export type LineRecord = ReturnType<typeof lineRecord>;
export type BillRecord = ReturnType<typeof billRecord>;
