import { sql } from "drizzle-orm";
import { noRowOf, invariants as released } from "../invariants.js";
import { users } from "../schema.js";
import { charges, mileage, tiers } from "./schema.js";

// A cancellation here keeps a penalty, and payments have a table of their own.
const { "a cancelled reservation is refunded in full": _, ...kept } = released;

export const invariants = {
  ...kept,
  "no member owes miles": noRowOf(sql`${mileage} WHERE ${mileage.miles} < 0`),
  "no charge is refunded more than in full": noRowOf(sql`${charges} WHERE ${charges.refunded} > ${charges.amount}`),
  "a profile shows the latest tier": noRowOf(
    sql`${users} WHERE ${users.membership} IS NOT
        (SELECT ${tiers.tier} FROM ${tiers} WHERE ${tiers.userId} = ${users.id} ORDER BY ${tiers.since} DESC LIMIT 1)`,
  ),
};
