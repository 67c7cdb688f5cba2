import { type Part, suppose } from "../../../common/hard/part.js";
import { addDays, TODAY } from "../../rules.js";
import { dateName } from "../../words.js";
import { type Account, tierOn, type Voucher } from "../account.js";
import { retried, scaled } from "../draws.js";
import { type Look, lastDayOf } from "../prices.js";
import { asking, read } from "../request.js";
import { rules } from "../rules.js";
import { oldVouchers } from "../wallet.js";

/** The vouchers that would lapse before `target`, and that an extension carries to it. */
function extensionsOf(look: Look, account: Account, vouchers: readonly Voucher[], target: string) {
  return vouchers
    .filter(({ isSpent, extendedTo }) => !isSpent && !extendedTo)
    .flatMap((voucher) => {
      const lapses = lastDayOf(look, voucher);
      if (lapses < TODAY || lapses >= target) return [];
      const length = look(rules.extensionLength, { kind: voucher.kind, tier: tierOn(account), date: TODAY });
      const until = addDays(lapses, length);
      return until >= target ? { voucher, lapses, until } : [];
    });
}

export const extendVouchers: Part<Account> = {
  name: "extend-vouchers",
  from: 2,
  // Its vouchers would join those that `book-trips` has weighed up.
  upTo: 2,
  weight: 4,
  draw(account, scene) {
    const { random, say, book } = scene;
    const target = addDays(TODAY, random.int(40, 85));
    const added = retried(() => {
      const drawn = oldVouchers(account, scene, scaled(scene, 3, 12));
      const { length } = extensionsOf(book.reading().peek, account, [...account.vouchers, ...drawn], target);
      suppose(length >= 1 && length <= 3, "one to three vouchers need extending");
      return drawn;
    });
    account.vouchers.push(...added);
    const day = dateName(target);
    const words = [
      say(
        `I plan to make a big booking on ${day}, with the vouchers that I hold at this moment, including any from today. Extend each one that would expire before that day, but only if the extension makes it valid on that day. Leave the others alone.`,
        `On ${day} I will be paying for a family holiday. Of all the vouchers that are on my account as of now, some may run out too soon. Where extending one would make the difference between its being good on that date and not, please do so, and touch no other.`,
      ),
    ];
    return {
      ...asking(scene, words, [{ want: "extend my vouchers", accepts: ["update the expiry date or validity"] }]),
      solve(account, reading) {
        const due = extensionsOf(reading.look, account, account.vouchers, target);
        suppose(due.length > 0, "a voucher needs extending");
        for (const { voucher, until } of due) voucher.extendedTo = until;
        return {
          actions: [
            read("list_vouchers", account),
            ...due.map(({ voucher, until }) => ({
              tool: "extend_voucher",
              arguments: { voucher_id: voucher.id, last_valid_day: until },
            })),
          ],
          why: [
            ...due.map(
              ({ voucher, lapses, until }) => `${voucher.id} is valid until ${lapses}, and extended until ${until}.`,
            ),
            `Every other voucher is spent, expired, extended already, valid on ${target} or out of reach of it.`,
          ],
        };
      },
    };
  },
};
