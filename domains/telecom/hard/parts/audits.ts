import { addDays } from "../../../common/hard/days.js";
import { type Part, type Scene, suppose } from "../../../common/hard/part.js";
import { type Account, type Charge, call, caseOf, credits, idOf, lineOf, mainLines } from "../account.js";
import { MONTH_ENDS, pastDay } from "../calendar.js";
import { COUNTRIES } from "../catalogue.js";
import { callPrice, overagePrice, type Pricing, planPrice, roamingPrice } from "../prices.js";
import { cite, type Look, saying } from "../request.js";

type Use = Pick<Charge, "line_id" | "date" | "country" | "megabytes" | "minutes">;

interface Audit {
  kind: Charge["kind"];
  from: number;
  articles: Parameters<typeof cite>[1][];
  price: Pricing;
  uses(account: Account, scene: Scene): Use[];
  words(say: Scene["say"]): string[];
}

const ALL_COUNTRIES = Object.values(COUNTRIES).flat();

/** Bills every use. A few are too high, and others only look wrong: they are too low, or were put right already. */
function bill(account: Account, scene: Scene, { kind, price, uses }: Audit): void {
  const { random, level, book } = scene;
  const { peek } = book.reading();
  const wronged = random.shuffle(mainLines(account)).slice(0, random.int(level === 1 ? 2 : 1, 2));
  for (const use of uses(account, scene)) {
    const charge = {
      charge_id: idOf(account, "X", account.charges.length),
      kind,
      ...use,
      amount: 0,
      already_credited: 0,
    };
    const line = lineOf(account, use.line_id);
    const right = price(peek, charge, line, caseOf(account, line, use.date));
    // The usual mistake is a price by another day's articles, so a wrong charge does not stand out.
    const stale = price(peek, charge, line, caseOf(account, line, pastDay(random, 1, 145)));
    const error = Math.abs(stale - right) || random.int(1, 6);
    const luck = random.next();
    if (luck < 0.4 && wronged.includes(line)) {
      charge.amount = right + error;
      if (random.next() < 0.2) charge.already_credited = random.int(0, error - 1);
    } else if (luck > 0.9) Object.assign(charge, { amount: right + error, already_credited: error });
    else charge.amount = luck > 0.78 ? right - error : right;
    if (charge.amount > 0) account.charges.push(charge);
  }
}

function auditOf(audit: Audit): Part<Account> {
  const { kind, from, articles, price, words } = audit;
  return {
    name: `${kind}-audit`,
    from,
    weight: 2,
    draw(account, scene) {
      bill(account, scene, audit);
      return {
        ...saying(scene, words(scene.say), `refund what I overpaid in ${kind} charges`, ["issue a credit"]),
        solve(account, reading) {
          cite(reading, "Correcting past charges", ...articles);
          const checked = (look: Look, charge: Charge) => {
            const line = lineOf(account, charge.line_id);
            const right = price(look, charge, line, caseOf(account, line, charge.date));
            return { ...charge, right, due: charge.amount - charge.already_credited - right };
          };
          const wrong = account.charges
            .filter((charge) => charge.kind === kind && checked(reading.peek, charge).due > 0)
            .map((charge) => checked(reading.look, charge));
          suppose(wrong.length > 0, "a charge is too high");
          return {
            actions: [call("list_charges", account, { kind }), ...credits(account, kind, wrong)],
            why: [
              ...wrong.map(
                ({ charge_id, date, right, due, line_id }) =>
                  `${charge_id} of ${date} should have been $${right}, so $${due} is due to ${line_id}.`,
              ),
              `No other ${kind} charge has an excess.`,
            ],
          };
        },
      };
    },
  };
}

const everyMonth = (account: Account): Use[] =>
  mainLines(account).flatMap(({ id }) => MONTH_ENDS.slice(1).map((date) => ({ line_id: id, date })));

export const roamingAudit = auditOf({
  kind: "roaming",
  from: 1,
  articles: ["Pricing a day of roaming", "Zones and their countries", "Countries that changed zone"],
  price: roamingPrice,
  uses: (account, { random, level }) =>
    mainLines(account).flatMap(({ id }) =>
      // Trips start at least two weeks apart, so no line roams twice on a day.
      random
        .shuffle([1, 2, 3, 4, 5, 6, 7, 8])
        .slice(0, Math.ceil((level + 1) / 2) + Number(level === 5))
        .flatMap((slot) => {
          const [start, country] = [pastDay(random, slot * 15 + 15, slot * 15 + 25), random.pick(ALL_COUNTRIES)];
          return Array.from({ length: random.int(2, 3) }, (_, day) => ({
            line_id: id,
            date: addDays(start, day),
            country,
            megabytes: random.int(10, 190) * 10,
          }));
        }),
    ),
  words: (say) => [
    say(
      "We have all been abroad a lot since October, and the roaming on our bills looks steep.",
      "Every trip that this family takes seems to be priced differently for roaming.",
      "I don't trust what you billed us for using our phones overseas.",
      "A friend with the same plan pays far less to roam than we do.",
    ),
    say(
      "Please check each roaming charge on every line, and credit whatever we overpaid.",
      "Would you go through all the days of roaming, whoever's they are, and give back any excess?",
    ),
  ],
});

export const callAudit = auditOf({
  kind: "call",
  from: 1,
  articles: ["Pricing an international call", "Zones and their countries", "Countries that changed zone"],
  price: callPrice,
  uses: (account, { random, level }) =>
    Array.from({ length: 6 + 6 * level }, () => ({
      line_id: random.pick(mainLines(account)).id,
      date: pastDay(random, 26, 145),
      country: random.pick(ALL_COUNTRIES),
      minutes: random.int(4, 58),
    })),
  words: (say) => [
    say(
      "We ring relatives in other countries, and those calls cost more than I expected.",
      "The prices of our calls to foreign numbers make no sense to me.",
      "My bookkeeper thinks that some of our international calls were billed wrongly.",
      "Two overseas calls of about the same length came out very differently.",
    ),
    say(
      "Please check every international call on the account, and credit anything that was too much.",
      "Have a look at each such call from any of our lines, and return the difference where we were overbilled.",
    ),
  ],
});

export const overageAudit = auditOf({
  kind: "overage",
  from: 1,
  articles: ["Pricing a month's overage"],
  price: overagePrice,
  uses: everyMonth,
  words: (say) => [
    say(
      "We keep being billed for going over our data, though I thought that all unused data carried forward.",
      "Month after month there is an overage amount for someone here, and I doubt that it is right.",
    ),
    say(
      "Please check all the overage charges on all our lines, and credit what we should not have paid.",
      "Recalculate each one for the whole family, if you would, and pay back any excess.",
    ),
  ],
});

export const planAudit = auditOf({
  kind: "plan",
  from: 2,
  articles: ["Pricing a past month's plan"],
  price: planPrice,
  uses: everyMonth,
  words: (say) => [
    say(
      "The monthly plan charges on our past bills never match the advertised prices.",
      "I suspect that our discount and the part months have been botched in what we paid for our plans.",
    ),
    say(
      "Please check each past plan charge on every line, and credit what was too much.",
      "Redo the monthly plan amounts for all of us, and refund wherever you took more than you should have.",
    ),
  ],
});
