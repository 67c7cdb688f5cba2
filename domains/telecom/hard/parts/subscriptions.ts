import { addDays } from "../../../common/hard/days.js";
import { type Part, suppose } from "../../../common/hard/part.js";
import { TODAY } from "../../carrier.js";
import { type Account, call, caseOf, credits, idOf, lineOf, mainLines, type Subscription } from "../account.js";
import { ageOf, pastDay } from "../calendar.js";
import { cite, listed, saying } from "../request.js";
import { rules } from "../rules.js";

const SERVICES = Object.entries<Subscription["category"]>({
  "Puzzle Parlour": "games",
  "Dragon Dice": "games",
  "Trivia Tower": "games",
  "Tune Trunk": "music",
  "Chorus Box": "music",
  "Morning Ledger": "news",
  "Sideline Digest": "news",
});

export const stopSubscriptions: Part<Account> = {
  name: "subscriptions",
  from: 1,
  draw(account, scene) {
    const { random, say, level } = scene;
    const lines = random.shuffle(mainLines(account)).slice(0, 2);
    for (const [at, [name, category]] of random
      .shuffle(SERVICES)
      .slice(0, 3 + Math.ceil(level / 2))
      .entries()) {
      const ids = { subscription_id: idOf(account, "S", at), line_id: random.pick(lines).id };
      const [started_on, amount] = [pastDay(random, 55, 140), random.int(3, 13)];
      const confirmed_by_pin = random.next() < 0.45;
      account.subscriptions.push({ ...ids, name, category, started_on, confirmed_by_pin, status: "active" });
      for (let date = started_on; date < TODAY; date = addDays(date, 14)) {
        const [charge_id, already_credited] = [
          idOf(account, "X", account.charges.length),
          random.next() < 0.12 ? amount : 0,
        ];
        account.charges.push({ charge_id, ...ids, kind: "subscription", date, amount, already_credited });
      }
    }
    const kept = random.pick(account.subscriptions).name;
    const words = [
      say(
        "There are third-party subscriptions on our bills, and I am sure that nobody here ever agreed to them.",
        "Outside companies are billing us for subscriptions that I believe none of us signed up for.",
      ),
      say(
        `The exception is ${kept}, which we want to keep. Cancel all the others that you can, and credit what can be credited for them.`,
        `Only ${kept} should stay. Cancel as many of the rest as is allowed, with whatever money back we can get on those.`,
      ),
    ];
    return {
      ...saying(scene, words, "cancel the other subscriptions", ["issue a credit", "refund the charges"]),
      solve(account, reading) {
        cite(reading, "Stopping third-party subscriptions");
        const factsOf = ({ line_id, category }: Subscription, date: string) => ({
          ...caseOf(account, lineOf(account, line_id), date),
          category,
        });
        const stopped = account.subscriptions.filter(
          (one) =>
            one.name !== kept &&
            (!one.confirmed_by_pin ||
              ageOf(one.started_on) >= reading.look(rules.minimumTerm, factsOf(one, one.started_on))),
        );
        suppose(stopped.length > 0, "a subscription can be cancelled");
        const owed = stopped
          .filter(({ confirmed_by_pin }) => !confirmed_by_pin)
          .flatMap((one) =>
            account.charges
              .filter((charge) => charge.subscription_id === one.subscription_id && charge.already_credited === 0)
              .filter(({ date }) => ageOf(date) <= reading.look(rules.disputeWindow, factsOf(one, date))),
          )
          .map((charge) => ({ ...charge, due: charge.amount }));
        const subscription_ids = stopped.map(({ subscription_id }) => subscription_id);
        return {
          actions: [
            call("list_subscriptions", account),
            call("list_charges", account, { kind: "subscription" }),
            call("cancel_subscriptions", account, { subscription_ids }),
            ...credits(account, "subscription", owed),
          ],
          why: [
            `${listed(subscription_ids)} can be cancelled. ${kept} is kept, and any other is within its minimum commitment.`,
            `The charges owed back are: ${listed(owed.map(({ charge_id, due }) => `${charge_id} ($${due})`)) || "none"}.`,
          ],
        };
      },
    };
  },
};
