import { type Part, suppose } from "../../../common/hard/part.js";
import { TODAY } from "../../carrier.js";
import { type Account, addBill, call, tierOn } from "../account.js";
import { cite, type Look, saying, shareOf } from "../request.js";
import { rules } from "../rules.js";

const COUNTS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];

export const paymentPlan: Part<Account> = {
  name: "payment-plan",
  from: 3,
  weight: 2,
  draw(account, scene) {
    const { random, say } = scene;
    const { bill_id, total_due } = addBill(account, "02", "Issued", random.int(700, 1400));
    const budget = 5 * random.int(36, 70);
    const words = say(
      `I can't pay the current bill in one go. Put it on a payment plan, with what we have done so far today, in the fewest instalments that are each no more than $${budget}.`,
      `Money is tight, and $${budget} a month is my ceiling for the latest bill and today's business up to now. Set up the shortest payment plan that respects that.`,
    );
    return {
      ...saying(scene, [words], "set up a payment plan", [
        "spread or split the bill or balance over instalments or installments",
      ]),
      solve(account, reading) {
        cite(reading, "Spreading a bill over instalments");
        const balance = total_due + account.net;
        const each = (look: Look, count: number) => {
          const term = count <= 4 ? "short" : count <= 8 ? "medium" : "long";
          const surcharge = look(rules.financeCharge, { term, tier: tierOn(account), date: TODAY });
          return Math.ceil((balance + shareOf(balance, surcharge)) / count);
        };
        const instalments = COUNTS.find((count) => each(reading.peek, count) <= budget);
        suppose(instalments && balance > budget, "a payment plan is needed, and one fits");
        const amount_usd = each(reading.look, instalments);
        return {
          actions: [
            call("get_bills_for_customer", account),
            call("set_payment_plan", account, { instalments, amount_usd }),
          ],
          why: [
            `${bill_id} is for $${total_due}, and the earlier requests bring the balance to $${balance}. That makes ${instalments} instalments of $${amount_usd}, and fewer would each be over $${budget}.`,
          ],
        };
      },
    };
  },
};
