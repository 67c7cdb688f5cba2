import { addDays, daysBetween } from "../../../common/hard/days.js";
import { type Part, suppose } from "../../../common/hard/part.js";
import { TODAY } from "../../carrier.js";
import { act } from "../../generator/story.js";
import { type Account, addLine, buyDevice, caseOf, familyLines, type Line, lineOf, sell } from "../account.js";
import { ageOf, pastDay, spoken } from "../calendar.js";
import { MODELS } from "../catalogue.js";
import { PROTECTION_WAIT } from "../charter.js";
import { payoffOf } from "../prices.js";
import { cite, deviceName, type Look, saying, shareOf } from "../request.js";
import { CONDITIONS, INCIDENTS, rules } from "../rules.js";
import { DEVICES } from "../schema.js";

/** Each model with what is due today for it, the least storage first. */
function quotes(look: Look, account: Account, line: Line, condition: (typeof CONDITIONS)[number]) {
  const facts = { ...caseOf(account, line), condition };
  const old = payoffOf(look, account, line) - shareOf(line.terms.device_price, look(rules.tradeIn, facts));
  const share = look(rules.downPayment, facts);
  return MODELS.map(({ model, price }) => ({ model, due: Math.max(0, shareOf(price, share) + old) }));
}

export const upgrade: Part<Account> = {
  name: "upgrade",
  from: 2,
  weight: 2,
  draw(account, scene) {
    const { random, say, book } = scene;
    const { peek } = book.reading();
    const wishes = random
      .shuffle(familyLines(account))
      .slice(0, 2)
      .map((line) => {
        const wait = peek(rules.upgradeWait, caseOf(account, line));
        buyDevice(line.terms, addDays(TODAY, -wait - random.int(-6, 14)));
        const condition = random.pick(CONDITIONS);
        const { due } = random.pick(quotes(peek, account, line, condition).slice(2));
        return { id: line.id, name: deviceName(line), condition, budget: due + random.int(-12, 12) };
      });
    const words = [
      say(
        "I believe that two of our phones are due for an upgrade.",
        "It must be time by now to trade a couple of handsets in for new ones.",
      ),
      ...wishes.map(({ name, condition, budget }) =>
        say(
          `For ${name}, which is ${condition}, I can pay up to $${budget} today.`,
          `The condition of ${name} is ${condition}, and $${budget} is the most that may be due today on it.`,
        ),
      ),
      say(
        "Upgrade each to the model with the most storage within its own limit, and leave one that cannot be upgraded yet.",
        "Each should get as much storage as its separate budget buys. Skip a phone if it is too early for it.",
      ),
    ];
    return {
      ...saying(scene, words, "upgrade the phones", [
        "order a new phone or model",
        "trade in, return or exchange the old phone",
      ]),
      solve(account, reading) {
        cite(reading, "Upgrading a phone");
        const why: string[] = [];
        const upgrades = wishes.flatMap(({ id, condition, budget }) => {
          const line = lineOf(account, id);
          const age = ageOf(line.terms.device_bought_on);
          if (age < reading.look(rules.upgradeWait, caseOf(account, line))) {
            why.push(`The phone of ${id} is ${age} days old, which is too new to upgrade.`);
            return [];
          }
          const best = quotes(reading.look, account, line, condition).findLast(({ due }) => due <= budget);
          suppose(best, "a model is within the budget");
          why.push(
            `For ${id}, ${best.model} has $${best.due} due today, and each model with more storage is over $${budget}.`,
          );
          return sell("upgrade_phone", account, line, best.due, { model: best.model });
        });
        suppose(upgrades.length > 0, "a phone can be upgraded");
        return { actions: [act("get_catalogue"), ...upgrades], why };
      },
    };
  },
};

const MISHAPS: Record<(typeof INCIDENTS)[number], [string, string]> = {
  breakage: ["was dropped and broke", "got crushed in a car door"],
  liquid: ["was soaked in the sink", "got wet in a storm and died"],
  theft: ["was stolen", "was taken by a pickpocket"],
};

export const replacements: Part<Account> = {
  name: "replacement",
  from: 1,
  upTo: 4,
  draw(account, scene) {
    const { random, say } = scene;
    const mishaps = random.shuffle(INCIDENTS).map((incident) => {
      const date = pastDay(random, 12, 58);
      const covered = addDays(date, -PROTECTION_WAIT - random.int(-4, 16));
      const line = addLine(account, random, {
        device: random.pick(DEVICES),
        protected_since: random.next() < 0.9 ? covered : null,
      });
      return {
        id: line.id,
        incident,
        date,
        told: `On ${spoken(date)}, ${deviceName(line)} ${say(...MISHAPS[incident])}.`,
      };
    });
    const words = [
      say(
        "We have had a run of bad luck with our devices.",
        "Three of the family's gadgets have come to grief lately.",
      ),
      ...mishaps.map(({ told }) => told),
      say(
        "They are all protected, I think. Replace each one that the protection covers, and I'll pay the deductible.",
        "As far as I know we insured the lot. I want a replacement wherever a claim holds, whatever my share comes to.",
      ),
    ];
    return {
      ...saying(scene, words, "replace the phone, tablet or watch", [
        "order or send a replacement device",
        "file a claim",
        "exchange the device",
      ]),
      solve(account, reading) {
        cite(reading, "Replacing a damaged or stolen device");
        const why: string[] = [];
        const actions = mishaps.flatMap(({ id, incident, date }) => {
          const line = lineOf(account, id);
          const { protected_since, device_price } = line.terms;
          const facts = { ...caseOf(account, line, date), incident };
          const isProtected = protected_since !== null && daysBetween(protected_since, date) >= PROTECTION_WAIT;
          if (!isProtected || ageOf(date) > reading.look(rules.reportingDeadline, facts)) {
            why.push(
              `${id} is refused: ${isProtected ? "the reporting deadline has passed" : `it had not been protected for ${PROTECTION_WAIT} days`}.`,
            );
            return [];
          }
          const amount = shareOf(device_price, reading.look(rules.deductible, facts));
          why.push(`${id} is covered, with a deductible of $${amount} on a price of $${device_price}.`);
          return sell("replace_device", account, line, amount);
        });
        suppose(actions.length > 0, "a device is covered");
        return { actions, why };
      },
    };
  },
};
