import { type SQL, sql } from "drizzle-orm";
import type { Context } from "../../../src/define.js";
import { invariants as released } from "../invariants.js";

const none =
  (offenders: SQL) =>
  ({ db }: Context): boolean =>
    db.get<{ found: number }>(sql`select exists (${offenders}) as found`).found === 0;

export const invariants = {
  "no gift card is overdrawn": released["no gift card is overdrawn"],

  "nobody has fewer than no points": none(sql`select 1 from members where points < 0`),

  "money moves only on the method that paid for the order": none(
    sql`select 1 from adjustments a join orders o on o.id = a.order_id where a.payment_method_id != o.payment_method_id`,
  ),

  "an order has a day of delivery exactly when it is delivered": none(
    sql`select 1 from orders where (status = 'delivered') != (delivered_on is not null)`,
  ),

  "a returned item belongs to a return, and was not exchanged": none(
    sql`select 1 from order_lines l where returned_on is not null and (exchanged_for is not null
      or not exists (select 1 from returns r where r.order_id = l.order_id and r.date = l.returned_on))`,
  ),
};
