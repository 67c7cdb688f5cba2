import type { Action } from "../../../src/define.js";
import type { Scene } from "../../common/hard/part.js";
import { addDays, TODAY } from "../rules.js";
import type { Account, Voucher } from "./account.js";
import { chance, daysAgo, times } from "./draws.js";
import { networkOf } from "./network.js";
import { type VoucherKind, voucherId } from "./schema.js";

export const voucherFor = (
  { profile }: Account,
  kind: VoucherKind,
  reference: string,
  amount: number,
  issuedOn = TODAY,
): Voucher => ({
  id: voucherId(kind, reference),
  userId: profile.user_id,
  kind,
  reference,
  amount,
  issuedOn,
  extendedTo: null,
  isSpent: false,
});

/** Adds a voucher to the account, and gives the call that does so. */
export function issue(account: Account, kind: VoucherKind, reference: string, amount: number): Action {
  account.vouchers.push(voucherFor(account, kind, reference, amount));
  return { tool: "issue_voucher", arguments: { kind, record_id: reference, amount_usd: amount } };
}

export const hasVoucher = ({ vouchers }: Account, kind: VoucherKind, reference: string): boolean =>
  vouchers.some(({ id }) => id === voucherId(kind, reference));

/** Vouchers from promotions and from reservations that are over. Some are spent, expired or extended. */
export function oldVouchers(account: Account, scene: Scene, count: number): Voucher[] {
  const { random } = scene;
  return times(count, () => {
    const kind = random.pick(["promotion", "cancellation", "disruption", "fare_drop"] as const);
    const issuedOn = daysAgo(random, 10, 129);
    return {
      ...voucherFor(account, kind, networkOf(scene).newCode(), random.int(28, 190), issuedOn),
      extendedTo: chance(random, 0.12) ? addDays(issuedOn, random.int(151, 170)) : null,
      isSpent: chance(random, 0.12),
    };
  });
}
