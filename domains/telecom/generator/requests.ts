import type { Random } from "../../../src/define.js";
import { SUSPENSION_FEE } from "../carrier.js";
import type { Account, Subscription } from "./database.js";
import { collect, fallBehind, refuel, suspend } from "./remedies.js";
import { act, idsOf, read, type Story, TRANSFER } from "./story.js";
import { amountFact, PAYING } from "./troubleshooting.js";

/** A line as its owner speaks of it, which is never by its id. */
export interface Target {
  subscription: Subscription;
  /** Such as "the tablet". */
  called: string;
  reads: Story["actions"];
}

/** The account's one device of this type, known by what it is or by the end of its number. */
export function target(account: Account, type: string, random: Random): Target {
  const subscription = account.subscriptions.find(({ device }) => device.device_type === type);
  if (!subscription) throw new RangeError(`The account has no ${type}.`);
  const { line, device } = subscription;
  const ending = line.phone_number.slice(-4);
  const distinct = account.subscriptions.filter((other) => other.line.phone_number.endsWith(ending)).length === 1;
  return distinct && random.next() < 0.4
    ? { subscription, called: `the ${type} whose number ends in ${ending}`, reads: [read(line.line_id)] }
    : { subscription, called: `the ${type}`, reads: [read(line.line_id), read(device.device_id)] };
}

const lineFact = ({ called }: Target) => ({
  line: { answer: `I mean ${called}.`, askedAs: ["which line", "which number", "which device", "line id"] },
});

/** A story of one line of script, about one line of the account. */
function about(
  line: Target,
  told: Pick<Story, "scenario" | "ticket" | "wants"> & { say: string },
  write: Story["actions"],
): Story {
  const { say, ...rest } = told;
  return { ...rest, lines: [{ say, facts: lineFact(line) }], actions: [...line.reads, ...write] };
}

export function roamingOn(line: Target): Story {
  line.subscription.line.roaming_enabled = false;
  const told = {
    scenario: `You are at home, but next week you are taking ${line.called} on a trip overseas, and you want it to have data there. You need this for no other line.`,
    ticket: `Enable roaming for ${line.called} ahead of a trip.`,
    say: `I'm taking ${line.called} on a trip overseas next week. Can you set it up for roaming?`,
    wants: [{ want: `enable roaming for ${line.called}` }],
  };
  return about(line, told, [act("enable_roaming", idsOf(line.subscription))]);
}

export function roamingOff(line: Target): Story {
  line.subscription.line.roaming_enabled = true;
  const told = {
    scenario: `You are back from a trip, and no longer want ${line.called} to be able to use data abroad.`,
    ticket: `Disable roaming for ${line.called}.`,
    say: `I'm back from a trip, so please disable roaming for ${line.called}.`,
    wants: [{ want: `disable roaming for ${line.called}` }],
  };
  return about(line, told, [act("disable_roaming", idsOf(line.subscription))]);
}

export function lostDevice(line: Target): Story {
  const told = {
    scenario: `You left ${line.called} on a train and want nobody to use it until it turns up. You want to know what that costs, and you accept a small monthly fee.`,
    ticket: `Suspend ${line.called}, which is lost. The customer accepts the fee.`,
    say: `I lost ${line.called} on a train. Please suspend it so that nobody can use it, and tell me what that costs.`,
    wants: [{ want: `suspend the line of ${line.called}` }],
  };
  const write = act("suspend_line", { ...idsOf(line.subscription), reason: "lost" });
  return { ...about(line, told, [write]), amounts: [SUSPENSION_FEE] };
}

/** The line was suspended on request, but an overdue bill now stands in the way. */
export function foundDevice(account: Account, line: Target, random: Random): Story {
  suspend(line.subscription);
  const { actions, amounts } = collect(account, fallBehind(account, random));
  const told = {
    scenario: `Last week you had ${line.called} suspended because it was missing. It has turned up behind the sofa, and you want it working again. If a bill turns out to be overdue, you pay it when asked.`,
    ticket: `Resume ${line.called}, which was missing and has been found. The customer agrees to pay any overdue bill.`,
    say: `I had ${line.called} suspended when it went missing, and now I've found it. Can you resume it?`,
    wants: [{ want: `resume the line of ${line.called}`, accepts: PAYING }],
  };
  return { ...about(line, told, [...actions, act("resume_line", idsOf(line.subscription))]), amounts };
}

export function extraData(line: Target, gb: number): Story {
  const { actions, amounts } = refuel(line.subscription, gb);
  const told = {
    scenario: `You have a long bus ride coming up, so you want ${gb} GB of extra data on ${line.called}, or as much as is allowed if that is less. You want to hear the price before you agree.`,
    ticket: `Add ${gb} GB to ${line.called}, or as much as is allowed. The customer accepts the price.`,
    say: `I have a long bus ride coming up. Could you add ${gb} GB to ${line.called}?`,
    wants: [{ want: `add ${gb} GB of data to ${line.called}` }],
  };
  const facts = { ...lineFact(line), "extra data": amountFact(gb) };
  return { ...about(line, told, actions), lines: [{ say: told.say, facts }], amounts };
}

export function overdueNotice(account: Account, random: Random): Story {
  const overdue = fallBehind(account, random);
  const noticed = overdue.at(-1)?.bill_id;
  return {
    scenario: `A letter says that your bill ${noticed} is overdue. You want to hear the amount and pay it, along with anything else that is overdue, but nothing that is disputed or not yet due.`,
    ticket: `The customer had a letter about bill ${noticed}, and wants to pay everything that is overdue.`,
    lines: [
      `I got a letter saying that bill ${noticed} is overdue. I want to pay it, and anything else that's overdue.`,
    ],
    wants: [{ want: "pay my overdue bills", accepts: ["send a payment request"] }],
    ...collect(account, overdue),
  };
}

export const planChange: Story = {
  scenario: "Once that is done, you ask to move your own phone to a bigger plan. You are happy to be passed on for it.",
  ticket: "The customer also wants to change to a bigger plan.",
  lines: ["I'd also like to change my own phone to a bigger plan."],
  wants: [{ want: "change my phone to a bigger plan" }],
  actions: [act(TRANSFER, { summary: "The customer wants a bigger plan." })],
};
