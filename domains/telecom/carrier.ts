import { type Db, ToolError } from "../../src/define.js";
import { inserter, rowsBy } from "./queries.js";
import { type Bill, billItems, bills, customers, devices, type Line, lines, paymentMethods, plans } from "./schema.js";

export const NOW = "2025-02-25T12:08:00";
export const TODAY = "2025-02-25";
export const CYCLE_END = "2025-02-28";
export const SUSPENSION_FEE = 5;
/** The policy's limit for one line in one cycle. No tool enforces it. */
export const MAX_REFUEL_GB = 2;

export const planById = rowsBy(plans, plans.plan_id);
export const deviceById = rowsBy(devices, devices.device_id);
export const customerById = rowsBy(customers, customers.customer_id);
export const customersByPhone = rowsBy(customers, customers.phone_number);
export const customersByBirth = rowsBy(customers, customers.date_of_birth);
export const methodsByCustomer = rowsBy(paymentMethods, paymentMethods.customer_id);
export const lineById = rowsBy(lines, lines.line_id);
export const lineByPhone = rowsBy(lines, lines.phone_number);
export const linesByDevice = rowsBy(lines, lines.device_id);
export const linesByCustomer = rowsBy(lines, lines.customer_id);
export const billById = rowsBy(bills, bills.bill_id);
export const billsByCustomer = rowsBy(bills, bills.customer_id);
export const itemsByBill = rowsBy(billItems, billItems.bill_id);
export const insertBill = inserter(bills);
const insertItem = inserter(billItems);

export function found<Row>(row: Row | undefined, what: string): Row {
  if (!row) throw new ToolError(`There is no ${what}.`);
  return row;
}

export const customerOf = (db: Db, id: string) => found(customerById.get(db, id), `customer ${id}`);
export const planOf = (db: Db, line: Line) => found(planById.get(db, line.plan_id), `plan ${line.plan_id}`);

export function ownedLine(db: Db, { customer_id, line_id }: { customer_id: string; line_id: string }): Line {
  const line = lineById.get(db, line_id);
  if (line?.customer_id === customer_id) return line;
  customerOf(db, customer_id);
  throw new ToolError(`Customer ${customer_id} has no line ${line_id}.`);
}

/** Adds a charge dated today to the bill's items and total. */
export function charge(db: Db, bill: Bill, description: string, amount: number): void {
  const position = itemsByBill.all(db, bill.bill_id).length;
  insertItem(db, { bill_id: bill.bill_id, position, description, amount, date: TODAY, item_type: "Charge" });
  billById.update(db, bill.bill_id, { total_due: bill.total_due + amount });
}

export const dollars = (amount: number): string => `$${amount.toFixed(2)}`;
