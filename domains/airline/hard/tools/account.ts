import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../../src/define.js";
import { userRow } from "../../records.js";
import { TODAY } from "../../rules.js";
import { MEMBERSHIPS, users } from "../../schema.js";
import { userId } from "../../tools/arguments.js";
import { found, loyaltyRecord, tripRecord, voucherRecord } from "../records.js";
import { awards, CHARGE_KINDS, claims, pastFlights, tiers, vouchers } from "../schema.js";
import { bill, chargeCard, checkCard, grantVoucher, moveMiles, refundCard, usd, voucherRow } from "./money.js";

const write = { effect: "write", concerns: (_: unknown, result: { user_id: string }) => result.user_id } as const;

const pastFlight = (db: Db, id: string) =>
  found(db.select().from(pastFlights).where(eq(pastFlights.id, id)).get(), "past flight", id);

const creditMiles = defineTool({
  ...write,
  name: "credit_miles",
  description:
    "Add miles to a member's account, for past flights or as an apology. They count as status miles too. It cannot be undone.",
  input: z.strictObject({ user_id: userId, miles: z.int().positive().describe("They are not checked.") }),
  run: ({ user_id, miles }, { db }) => ({ ...moveMiles(db, user_id, miles, miles), miles_credited: miles }),
});

const updateTier = defineTool({
  ...write,
  name: "update_tier",
  description: "Promote a member: set their membership tier and status from today on.",
  input: z.strictObject({ user_id: userId, tier: z.enum(MEMBERSHIPS) }),
  run({ user_id, tier }, { db }) {
    if (userRow(db, user_id).membership === tier) throw new ToolError(`${user_id} is ${tier} already.`);
    db.update(users).set({ membership: tier }).where(eq(users.id, user_id)).run();
    db.insert(tiers)
      .values({ userId: user_id, since: TODAY, tier })
      .onConflictDoUpdate({ target: [tiers.userId, tiers.since], set: { tier } })
      .run();
    return loyaltyRecord(db, user_id);
  },
});

const purchaseMiles = defineTool({
  ...write,
  needsConfirmation: true,
  name: "purchase_miles",
  description: "Buy packs of miles, add them to a member's account and charge a card.",
  input: z.strictObject({
    user_id: userId,
    miles: z.int().positive().describe("The miles of all the packs together."),
    ...bill("The price of all the packs"),
  }),
  run({ user_id, miles, ...due }, { db }) {
    chargeCard(db, user_id, user_id, "miles", due);
    return { ...moveMiles(db, user_id, miles), miles_purchased: miles, ...due };
  },
});

const redeemAwards = defineTool({
  ...write,
  needsConfirmation: true,
  name: "redeem_awards",
  description: "Redeem partner awards, deduct miles from the member's account and charge a card.",
  input: z.strictObject({
    user_id: userId,
    award_ids: z.array(z.string()).min(1),
    miles: z.int().positive().describe("The miles of all the awards together. They are not checked."),
    ...bill("Their copays and fees"),
  }),
  run({ user_id, award_ids, miles, ...due }, { db }) {
    for (const id of award_ids) {
      const award = found(db.select().from(awards).where(eq(awards.id, id)).get(), "award", id);
      if (award.userId !== user_id || award.isRedeemed) throw new ToolError(`${id} is not on offer to ${user_id}.`);
      db.update(awards).set({ isRedeemed: true }).where(eq(awards.id, id)).run();
    }
    chargeCard(db, user_id, user_id, "awards", due);
    return { ...moveMiles(db, user_id, -miles), award_ids, miles_spent: miles, ...due };
  },
});

const refundCharges = defineTool({
  ...write,
  name: "refund_charges",
  description: "Refund to one card what it was overcharged for bags or seats on past flights. It cannot be undone.",
  input: z.strictObject({
    user_id: userId,
    kind: z.enum(CHARGE_KINDS),
    amount_usd: usd("The sum for this card").positive(),
    payment_id: z.string().describe("The id of the card on the profile."),
  }),
  run({ user_id, kind, amount_usd: amount, payment_id }, { db }) {
    refundCard(db, { reference: `${kind} of ${user_id}`, methodId: checkCard(db, user_id, payment_id), amount });
    return { user_id, kind, refund: amount, refund_to: payment_id };
  },
});

const reimburseExpenses = defineTool({
  ...write,
  name: "reimburse_expenses",
  description:
    "Settle a claim for a delayed bag, and refund the expenses and any bag charge to the claim's card. It cannot be undone.",
  input: z.strictObject({ claim_id: z.string(), amount_usd: usd("What to pay now").positive() }),
  run({ claim_id, amount_usd: amount }, { db }) {
    const claim = found(db.select().from(claims).where(eq(claims.id, claim_id)).get(), "claim", claim_id);
    refundCard(db, { reference: claim_id, methodId: claim.methodId, amount });
    return { user_id: claim.userId, claim_id, refund: amount, refund_to: claim.methodId };
  },
});

const issueVoucher = defineTool({
  ...write,
  name: "issue_voucher",
  description: "Issue a voucher as compensation for one past flight or one reservation. It cannot be undone.",
  input: z.strictObject({
    kind: z.enum(["delay", "disruption", "fare_drop"]),
    record_id: z.string().describe("The past flight's id for a delay, and otherwise the reservation's."),
    amount_usd: usd("The voucher's value").positive(),
  }),
  run({ kind, record_id, amount_usd }, { db }) {
    const user_id = kind === "delay" ? pastFlight(db, record_id).userId : tripRecord(db, record_id).user_id;
    return { user_id, ...grantVoucher(db, user_id, kind, record_id, amount_usd) };
  },
});

const extendVoucher = defineTool({
  ...write,
  name: "extend_voucher",
  description: "Extend a voucher: give it a new expiry date.",
  input: z.strictObject({
    voucher_id: z.string(),
    last_valid_day: z.iso.date().describe("As YYYY-MM-DD. It is not checked."),
  }),
  run({ voucher_id, last_valid_day: extendedTo }, { db }) {
    const voucher = voucherRow(db, voucher_id);
    db.update(vouchers).set({ extendedTo }).where(eq(vouchers.id, voucher_id)).run();
    return { user_id: voucher.userId, ...voucherRecord({ ...voucher, extendedTo }) };
  },
});

export const accountTools = [
  creditMiles,
  updateTier,
  purchaseMiles,
  redeemAwards,
  refundCharges,
  reimburseExpenses,
  issueVoucher,
  extendVoucher,
];
