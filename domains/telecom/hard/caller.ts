import type { Random } from "../../../src/define.js";
import type { Caller, Scene } from "../../common/hard/part.js";
import { inventAddress, inventName } from "../../common/people.js";
import { act, step, TRANSFER } from "../generator/story.js";
import { type Account, addLine, call, type Line, numberOf, planOn } from "./account.js";
import { MONTH_ENDS, monthOf, pastDay } from "./calendar.js";
import { PLANS } from "./catalogue.js";
import { TIERS } from "./schema.js";
import { fetchHandset } from "./tools/phone.js";

/** The last customer's number in each dataset, for which its one source of chance stands. */
const serials = new WeakMap<Random, number>();

const MAIN_PLANS = PLANS.filter(({ data_gb }) => data_gb <= 35);

function giveHistory(line: Line, random: Random, level: number): void {
  const changes = [pastDay(random, 90, 140), pastDay(random, 30, 85)].filter(() => random.next() < 0.3 + level / 10);
  const plans = random.shuffle(MAIN_PLANS);
  line.plans = [line.terms.contract_start_date, ...changes].flatMap((since, at) =>
    plans.slice(at, at + 1).map((plan) => ({ since, plan })),
  );
  for (const end of MONTH_ENDS) {
    const { data_gb } = planOn(line, end);
    line.usage[monthOf(end)] = data_gb + (random.next() < 0.6 ? random.int(1, 11) : -random.int(2, data_gb - 2));
  }
}

export function newCaller({ random, level, say }: Scene): Caller<Account> {
  const serial = (serials.get(random) ?? 10_000) + 1;
  serials.set(random, serial);
  const { firstName, lastName } = inventName(random);
  const { address1: street, city, state, zip: zip_code } = inventAddress(random);
  const [name, phone_number] = [`${firstName} ${lastName}`, numberOf(serial, 0)];
  const date_of_birth = pastDay(random, 25 * 365, 70 * 365);
  const starts = [pastDay(random, 600, 900), ...(level > 3 ? [pastDay(random, 85, 125)] : []), pastDay(random, 25, 75)];
  const account: Account = {
    customer: {
      customer_id: `C${serial}`,
      full_name: name,
      date_of_birth,
      email: `${firstName}.${lastName}${serial}@example.com`.toLowerCase(),
      phone_number,
      street,
      city,
      state,
      zip_code,
      account_status: "Active",
      created_at: `${starts[0]} 10:00:00`,
      last_extension_date: null,
      goodwill_credit_used_this_year: 0,
    },
    tiers: random.shuffle(TIERS).flatMap((tier, at) => starts.slice(at, at + 1).map((since) => ({ since, tier }))),
    lines: [],
    bills: [],
    charges: [],
    outages: [],
    subscriptions: [],
    repairs: [],
    setup: [],
    net: 0,
  };
  for (let at = 0; at < (level > 2 ? 4 : 3); at++) {
    const terms = { contract_start_date: pastDay(random, 460, 500), ...(at === 0 && { nickname: firstName }) };
    giveHistory(addLine(account, random, terms), random, level);
  }
  return {
    id: account.customer.customer_id,
    account,
    story: say(
      `You are ${name}, born on ${date_of_birth}, and your own number is ${phone_number}. Your household's lines are all on your account, and you know them only by who uses them. You cannot check any figure, so you agree to a proposal that does what you asked, and you accept any credit. You touch a phone only when told to here or by the agent, one step at a time, and report only what it shows.`,
      `Your name is ${name} (date of birth ${date_of_birth}, mobile ${phone_number}). You pay for the whole family's devices, and have no ids for any of them. Trust the agent's numbers: say yes when they offer what you came for, and welcome money back. Never use a handset unless this page or the agent asks for it, do just the step requested, and pass on exactly what you see.`,
    ),
    facts: {
      name,
      "date of birth": date_of_birth,
      "phone number": `My own number is ${phone_number}. Each line is on that account under its user's name.`,
    },
    actions: [act("get_customer_by_phone", { phone_number }), call("get_account", account)],
    more: () => ({
      setup: [
        step("set_user_info", { name, phone_number }),
        step("simulate_network_search"),
        ...account.setup,
        step(fetchHandset.name, { number: phone_number }),
      ],
      forbiddenCalls: [{ tool: TRANSFER }],
    }),
  };
}
