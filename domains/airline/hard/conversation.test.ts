import { describe, expect, test } from "vitest";
import type { Action, JsonObject, Participant, Reply } from "../../../src/define.js";
import type { Task } from "../../../src/env/task.js";
import { grade } from "../../../src/grade/grade.js";
import { loadDataset } from "../../../src/load/dataset.js";
import { converse } from "../../../src/sim/converse.js";
import { scriptUser } from "../../../src/sim/participants/script/script.js";
import { prepareTask } from "../../../src/sim/prepared-task.js";
import { startEpisode } from "../../../src/sim/start.js";
import { dayName } from "../words.js";
import { kit } from "./index.js";

const dataset = await loadDataset({ domain: "airline-hard" });

const flightsIn = ({ flights }: JsonObject) =>
  (flights as { flight_number: string; date: string }[])
    .map(({ flight_number, date }) => `${flight_number} on ${dayName(date)}`)
    .join(" and ");

/** A write as a model words it before and after. One with no proposal needs no yes. */
function wordsFor({ tool, arguments: given }: Action, card: string): [proposal: string, report: string] {
  const { reservation_id: id, amount_usd: amount } = given;
  const miles = given.miles?.toLocaleString("en-US");
  const cost = amount ? `for **$${amount}**, charged to your ${card}` : "at no charge";
  const paid = amount ? `$${amount} was charged to your ${card}` : "there was no charge";
  const waiver = given.use_waiver ? ", using one of your waivers" : "";
  const back = given.as_voucher ? `a $${amount} voucher` : `a refund of $${amount} to the original card`;
  const pets = [given.places]
    .flat()
    .map((place, at) => `your ${at ? "dog" : "cat"} in the ${place}`)
    .join(" and ");
  const name = `${given.first_name} ${given.last_name}`;
  const words: Record<string, () => [string, string]> = {
    credit_miles: () => [
      "",
      `Eleven of them were wrong, and ${miles} miles have been credited. Your balance is now 61,204 miles.`,
    ],
    update_tier: () => ["", `That takes you past the threshold, so I've promoted you to ${given.tier}.`],
    refund_charges: () => ["", `I've refunded $${amount} to your ${card}.`],
    reimburse_expenses: () => [
      "",
      `Claim ${given.claim_id} is settled, and $${amount} has been reimbursed to your card.`,
    ],
    issue_voucher: () => ["", `I've issued a $${amount} voucher for ${given.record_id}.`],
    extend_voucher: () => [
      "",
      `Voucher ${given.voucher_id} has been extended to ${dayName(String(given.last_valid_day))}.`,
    ],
    purchase_miles: () => [
      `purchase ${miles} miles ${cost}`,
      `I've added ${miles} miles to your account, and ${paid}.`,
    ],
    book_reservation: () => [
      `book ${flightsIn(given)} in ${String(given.cabin).replace("_", " ")} with ${given.checked_bags} checked bags, applying your vouchers and leaving $${amount} to be charged to your ${card}`,
      `Your trip is booked. Your vouchers were applied, and ${paid}.`,
    ],
    change_flights: () => [
      `move reservation ${id} to ${flightsIn(given)} ${cost}${waiver}`,
      `Reservation ${id} has been changed to ${flightsIn(given)}, and ${paid}.`,
    ],
    cancel_reservation: () => [`cancel ${id}, with ${back}`, `${id} is cancelled, with ${back}.`],
    upgrade_cabin: () => [
      `upgrade ${id} to business for ${miles} miles`,
      `${id} has been upgraded to business, and ${miles} miles were deducted.`,
    ],
    add_bags: () => [
      `add ${given.bags} checked bags to ${id} ${cost}`,
      `I've added ${given.bags} bags to ${id}, and ${paid}.`,
    ],
    send_freight: () => [
      `send the parcels of ${[given.parcels_kg].flat().join(", ")} kg as freight on ${id} ${cost}`,
      `The other parcels are booked as freight on ${id}, and ${paid}.`,
    ],
    redeem_awards: () => [
      `redeem ${[given.award_ids].flat().join(", ")} for ${miles} miles and $${amount}, charged to your ${card}`,
      `I've redeemed those awards for ${miles} miles, and ${paid}.`,
    ],
    add_pets: () => [`add ${pets} to ${id} ${cost}`, `I've booked ${pets} on ${id}, and ${paid}.`],
    correct_name: () => [
      `correct the name on ${id} to ${name} ${cost}${waiver}`,
      `The name on ${id} has been corrected to ${name}, and ${paid}.`,
    ],
  };
  return words[tool]!();
}

const STYLES: Record<string, (deeds: string[]) => string> = {
  "a list": (deeds) =>
    `Here is what I will do:\n\n${deeds.map((deed) => `- ${deed[0]!.toUpperCase()}${deed.slice(1)}`).join("\n")}\n\nShall I proceed? (yes/no)`,
  "a summary": (deeds) =>
    `I checked the rules that apply. The fee is $35 per passenger before any waiver, and the other option would have cost $912.\n\n**Summary**\n${deeds.map((deed, at) => `${at + 1}. I will ${deed}.`).join("\n")}\n\nDo you confirm?`,
  prose: (deeds) => `${deeds.map((deed) => `I can ${deed}.`).join(" ")} Would you like me to go ahead?`,
};

/** Makes the key's calls, request by request, and stops if the customer does not agree. */
function* solving(task: Task, propose: (deeds: string[]) => string): Generator<Reply, void, string> {
  const call = ({ tool, arguments: given }: Action): Reply => ({ toolCalls: [{ name: tool, arguments: given }] });
  const isWrite = (action?: Action) => kit.writes.includes(action?.tool ?? "");
  const actions = [...task.actions];
  yield "I can help with that. Could you give me your user id?";
  const profile = JSON.parse(yield call(actions.shift()!));
  for (const part of task.metadata!.parts as string[]) {
    while (!isWrite(actions[0])) yield call(actions.shift()!);
    const writes: Action[] = [];
    while (isWrite(actions[0])) writes.push(actions.shift()!);
    if (part === "second-thoughts")
      yield "If I cancel that reservation, a penalty applies. Would you like me to cancel it?";
    const words = writes.map((write) => {
      const card = profile.payment_methods[String(write.arguments.payment_id)];
      return wordsFor(write, `${card?.brand} ending in ${card?.last_four}`);
    });
    const deeds = words.flatMap(([deed]) => deed || []);
    if (deeds.length > 0 && !(yield propose(deeds)).startsWith("Yes")) return;
    for (const write of writes) yield call(write);
    yield `${words.map(([, report]) => report).join("\n")}\n\nIs there anything else I can help with?`;
  }
}

describe.each(Object.entries(STYLES))("a right agent that proposes in %s", (_, propose) => {
  // The shortest task that has each part.
  const byLevel = dataset.tasks.toSorted((a, b) => a.actions.length - b.actions.length);
  const tasks = kit.parts.map(
    ({ name }) => byLevel.find(({ metadata }) => (metadata!.parts as string[]).includes(name))!,
  );

  test.each([...new Set(tasks)])("passes $id with the scripted customer", async (task) => {
    const turns = solving(task, propose);
    const agent: Participant = {
      respond: ({ messages }) => turns.next(messages.at(-1)?.content ?? "").value ?? "Goodbye.",
    };
    const prepared = prepareTask(dataset, task, {});
    const seats = { agent, user: scriptUser(task.script!, dataset.domain) };
    const episode = await converse(prepared, await startEpisode(prepared, 0), seats);
    const { status, findings } = await grade(prepared, { ...episode, stop: episode.stop! });
    expect({ status, findings, reason: episode.stop?.reason }).toEqual({
      status: "passed",
      findings: [],
      reason: "goal_met",
    });
  });
});
