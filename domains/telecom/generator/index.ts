import type { Generated, Random, TaskInput } from "../../../src/define.js";
import type { schema } from "../schema.js";
import { Carrier } from "./database.js";
import { FAMILIES, type Family } from "./families.js";
import { act, type Case, holds, inTurn, step, TRANSFER } from "./story.js";

const GATE_TASKS_PER_FAMILY = 2;
const MOST_FAULTS_IN_A_SHORT_CASE = 4;

const PERSONAS = [
  "You are an ordinary caller: polite, brief, and neither expert nor helpless with a phone.",
  "You are at ease with phones and in a hurry. You answer in a few words, and report what the screen says exactly.",
  "You are friendly and methodical. You follow each step with care and describe everything that you see.",
  "Phone settings make you nervous, and jargon means nothing to you. You need one plain step at a time, ask whether it is safe, and volunteer nothing.",
  "You have had a bad day and it shows. You grumble whenever a step fails to help, but you do what is asked.",
];

const GROUND_RULES =
  "You touch your phone only when the agent asks you to, and report only what it shows. " +
  "You want nothing else changed on the account. You never ask for a person, but accept being passed to one.";

const PHONE_WORKS = [
  holds("assert_service_status", "connected"),
  { name: "assert_internet_speed", arguments: { expected_speed: 100 } },
  holds("assert_can_send_mms", true),
];

/** One of each family first, so that even a small set is varied. */
const ROUND = Array.from({ length: Math.max(...FAMILIES.map(({ share }) => share)) }).flatMap((_, pass) =>
  FAMILIES.filter(({ share }) => share > pass),
);

function budgetClass(faults: number): string {
  if (faults === 0) return "account";
  return faults <= MOST_FAULTS_IN_A_SHORT_CASE ? "few-faults" : "many-faults";
}

function taskOf(family: Family, nth: number, { account, stories }: Case, random: Random): TaskInput {
  const { full_name: name, date_of_birth } = account.customer;
  const { phone_number } = account.own.line;
  const actions = stories.flatMap((story) => story.actions);
  const faults = stories.flatMap((story) => story.faults ?? []);
  const transfer = { tool: TRANSFER, compare: [] };
  const transfers = actions.some(({ tool }) => tool === TRANSFER);
  const caller = `You are ${name}, born on ${date_of_birth}. The number of the phone in your hand is ${phone_number}. You do not know any customer or line id.`;
  return {
    id: `${family.name}-${nth + 1}`,
    ...(faults.length > 0 && { description: `Faults: ${faults.join(", ")}.` }),
    family: family.name,
    class: budgetClass(faults.length),
    splits: ["base", nth % 3 === 2 ? "test" : "train", ...(nth < GATE_TASKS_PER_FAMILY ? ["gate"] : [])],
    persona: random.pick(PERSONAS),
    scenario: [caller, ...stories.map((story) => story.scenario), GROUND_RULES].join("\n\n"),
    ticket: [`From ${name}, whose phone has the number ${phone_number}.`, ...stories.map((story) => story.ticket)].join(
      "\n",
    ),
    script: {
      lines: stories.flatMap((story) => story.lines),
      facts: Object.assign(
        { name, "phone number": phone_number, "date of birth": date_of_birth },
        ...stories.map((story) => story.facts),
      ),
      // Every caller accepts being passed to a person, as the ground rules say.
      goals: stories
        .flatMap((story) => story.wants)
        .map(({ want, accepts = [] }) => ({ want, accepts: [...accepts, "transfer"] })),
    },
    setup: [
      step("set_user_info", { name, phone_number }),
      ...stories.flatMap((story) => story.setup ?? []),
      step("simulate_network_search"),
    ],
    actions: [act("get_customer_by_phone", { phone_number }), ...actions],
    outputs: stories.flatMap((story) => story.amounts ?? []).map((value) => ({ type: "money", value })),
    assertions: stories.find((story) => story.assertions)?.assertions ?? PHONE_WORKS,
    requiredCalls: transfers ? [transfer] : [],
    forbiddenCalls: [...(transfers ? [] : [transfer]), ...stories.flatMap((story) => story.forbiddenCalls ?? [])],
    metadata: { faults: faults.length },
  };
}

/** A carrier's database and `count` tasks, each about a customer of its own. */
export function generate({ random, count }: { random: Random; count: number }): Generated<typeof schema> {
  const carrier = new Carrier(random);
  const made = new Map<Family, number>();
  const tasks = Array.from({ length: count }, (_, at) => {
    const family = inTurn(ROUND, at);
    const nth = made.get(family) ?? 0;
    made.set(family, nth + 1);
    return taskOf(family, nth, family.make({ carrier, random, nth }), random);
  });
  return { seed: carrier.rows(), tasks };
}
