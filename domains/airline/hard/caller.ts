import type { Random } from "../../../src/define.js";
import { type Caller, type Scene, suppose } from "../../common/hard/part.js";
import { inventDigits, inventName } from "../../common/people.js";
import { transferToHumanAgents } from "../../common/transfer.js";
import type { Passenger } from "../records.js";
import { MEMBERSHIPS, type Membership } from "../schema.js";
import { fullName } from "../words.js";
import type { Account } from "./account.js";
import { daysAgo, times } from "./draws.js";
import { networkOf } from "./network.js";
import { read } from "./request.js";

const birthday = (random: Random) => daysAgo(random, 21 * 365, 70 * 365);

/** Someone whose first name and birthday nobody on the account has. */
export function newCompanion(random: Random, others: readonly Passenger[]): Passenger {
  const { firstName: first_name, lastName: last_name } = inventName(random);
  const dob = birthday(random);
  if (others.some((other) => other.first_name === first_name || other.dob === dob)) return newCompanion(random, others);
  return { first_name, last_name, dob };
}

function tierHistory({ random, level }: Scene): Account["tiers"] {
  const starts = [daysAgo(random, 500, 900), ...(level > 3 ? [daysAgo(random, 75, 105)] : []), daysAgo(random, 20, 70)];
  let tier: Membership = random.pick([...MEMBERSHIPS, "regular", "silver"]);
  return starts
    .toReversed()
    .map((since) => {
      const period = { since, tier };
      tier = tier === "silver" ? random.pick(["regular", "gold"]) : "silver";
      return period;
    })
    .reverse();
}

export function newCaller(scene: Scene): Caller<Account> {
  const { random, say } = scene;
  const network = networkOf(scene);
  const { id, firstName, lastName, address, email } = network.newPerson();
  const name = { first_name: firstName, last_name: lastName };
  const self = { ...name, dob: birthday(random) };
  const first = newCompanion(random, [self]);
  const account: Account = {
    profile: { user_id: id, name, address, email, dob: self.dob },
    serial: network.newSerial(),
    cards: ["Visa", "Mastercard"].map((brand, at) => ({
      id: `credit_card_${inventDigits(random, 6)}${at}`,
      brand,
      lastFour: `${inventDigits(random, 3)}${at + 3}`,
    })),
    companions: [first, newCompanion(random, [self, first])],
    tiers: tierHistory(scene),
    miles: random.int(24_000, 62_000),
    // Below any promotion threshold.
    statusMiles: random.int(82_000, 99_000),
    waivers: times(random.int(1, 5), () => ({ reference: network.newCode(), date: daysAgo(random, 3, 210) })),
    trips: [],
    flown: [],
    charges: [],
    vouchers: [],
    claims: [],
    awards: [],
    planned: [],
    plans: 0,
    recent: [],
    seats: {},
  };
  const story = say(
    `You are ${fullName(name)}, and your user id is ${id}. You have no reservation codes at hand. You cannot check any figure, so you agree to a proposal that does what you asked, and you accept whatever you are told that you are owed.`,
    `Your name is ${fullName(name)} (user id ${id}), and you remember none of your booking codes. Say yes when the agent offers to do what you came for, trusting their numbers. Anything that the airline says is due to you is welcome.`,
  );
  return {
    id,
    account,
    story,
    facts: {
      "user id": id,
      name: fullName(name),
      "reservation id": "I don't have any codes with me, so please find it on my profile.",
    },
    actions: [read("get_user_details", account), read("get_loyalty_account", account)],
    more() {
      suppose(account.plans >= Math.min(2, scene.level - 2), "level 3 has a plan to search for, and higher ones two");
      return { forbiddenCalls: [{ tool: transferToHumanAgents.name }] };
    },
  };
}
