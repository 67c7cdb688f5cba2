import type { Random } from "../../../../src/define.js";
import { addDays } from "../../../common/hard/days.js";
import { type Caller, type Scene, suppose } from "../../../common/hard/part.js";
import { inventAddress, inventDigits, type Address as Postal } from "../../../common/people.js";
import { DAYS, STATES, TIERS, TODAY, ZONES } from "../terms.js";
import { type Account, type Address, spellOn } from "./account.js";
import { addOrder, until } from "./orders.js";
import { storeOf } from "./store.js";

const zoneOf = ({ state }: Postal) => ZONES.find((zone) => STATES[zone].includes(state)) ?? "East";

function inventTiers(random: Random, switches: number): Account["tiers"] {
  let tier = random.pick(TIERS);
  const tiers: Account["tiers"] = [{ since: addDays(TODAY, -DAYS - random.int(30, 700)), tier }];
  const span = Math.floor((DAYS - 20) / switches);
  for (let left = switches; left > 0; left--) {
    tier = random.pick(TIERS.filter((other) => other !== tier));
    tiers.push({ since: addDays(TODAY, -(left - 1) * span - random.int(10, span)), tier });
  }
  return tiers;
}

function inventAccount({ random, level }: Scene): Account {
  const { shop } = storeOf(random);
  const person = shop.newPerson();
  const saved = (label: string, postal: Postal): Address => {
    const { address1, address2, city, state } = postal;
    return {
      id: `address_${shop.newDigits(7)}`,
      label,
      street: `${address1}, ${address2}`,
      city,
      state,
      zone: zoneOf(postal),
    };
  };
  const home = saved("home", person.address);
  const labels = random.shuffle(["office", "cabin", "studio"]);
  const away = ZONES.filter((zone) => zone !== home.zone).map((zone, at) =>
    saved(
      labels[at] ?? "office",
      until(
        "an address is in the zone",
        () => inventAddress(random),
        (postal) => zoneOf(postal) === zone,
      ),
    ),
  );
  return {
    person,
    tiers: inventTiers(random, Math.ceil(level / 2)),
    home,
    away,
    card: { id: `credit_card_${shop.newDigits(7)}`, type: "credit card", lastFour: inventDigits(random, 4) },
    paypal: { id: `paypal_${shop.newDigits(7)}`, type: "PayPal" },
    gift: { id: `gift_card_${shop.newDigits(7)}`, type: "gift card" },
    balance: random.int(500, 6000),
    points: random.int(12_000, 19_000),
    coupons: [],
    orders: [],
    searches: 0,
  };
}

export function newCaller(scene: Scene): Caller<Account> {
  const { random, say } = scene;
  const account = inventAccount(scene);
  addOrder(account, scene);
  const { id, firstName, lastName, email, address } = account.person;
  const name = `${firstName} ${lastName}`;
  // Often a tier that they have left.
  const believed = spellOn(account, addDays(TODAY, -random.int(0, DAYS))).tier;
  return {
    id,
    account,
    story: say(
      `You are ${name}, zip code ${address.zip}, and your account is under ${email}. As far as you recall, you are in the ${believed} tier.`,
      `Your name is ${name}. You sign in with ${email} and live in zip ${address.zip}. If asked about membership, say you think it is ${believed}.`,
    ),
    facts: {
      name,
      email,
      "zip code": address.zip,
      "membership tier": say(`As far as I recall, I'm in the ${believed} tier.`, `I think it is ${believed}.`),
    },
    actions: [
      { tool: "find_user_id_by_email", arguments: { email } },
      { tool: "get_user_details", arguments: { user_id: id } },
    ],
    more() {
      suppose(account.searches >= Math.min(2, scene.level - 2), "level 3 has a search, and those above it two");
      return { forbiddenCalls: [{ tool: "transfer_to_human_agents" }] };
    },
  };
}
