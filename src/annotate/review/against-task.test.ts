import { describe, expect, it } from "vitest";
import { episode } from "../../../test/support/made-up-run.js";
import type { JsonObject } from "../../base/json.js";
import type { Message, Party } from "../../env/message.js";
import { type TaskInput, taskSchema } from "../../env/task.js";
import { ruleLabel } from "./rules.js";

const agent = (content: string): Message => ({ role: "agent", content });
const user = (content: string): Message => ({ role: "user", content });
const call = (name: string, given: JsonObject = {}, content = "Done", caller: Party = "agent"): Message[] => [
  { role: caller, content: null, toolCalls: [{ id: "c", name, arguments: given }] },
  { role: "tool", callId: "c", caller, name, content, error: content.startsWith("Error") },
];
const BYE = [agent("Anything else?"), user("No, thanks. ###STOP###")];
const CANCEL = { tool: "cancel_order", arguments: { order_id: "W5550123" } };

/** The severity and kind in a failed episode. */
function found(task: Partial<TaskInput>, ...parts: (Message | Message[])[]) {
  const record = episode("a", { messages: [agent("Hello."), ...parts.flat()], status: "failed" });
  const last = record.messages.at(-1)?.content ?? "";
  if (last.includes("###TRANSFER###")) record.stop.claim = { by: "user", says: "transferred" };
  if (last.includes("###OUT-OF-SCOPE###")) record.stop.claim = { by: "user", says: "out_of_scope" };
  const tools = ["reboot_device", "toggle_hotspot"];
  const { simulatorError, kind } = ruleLabel({ record, task: taskSchema.parse({ id: "a", ...task }), tools });
  return kind ? `${simulatorError} ${kind}` : simulatorError;
}

describe("a withheld fact", () => {
  const task = { scenario: "You are ida_kern_4410. You want to cancel your kettle.", actions: [CANCEL] };
  const asked = [user("Cancel my kettle."), agent("Could you give me your user ID?")];

  it("is critical when the agent had to do without it", () => {
    expect(found(task, asked, user("Is there no other way?"), BYE)).toBe("critical withheld_fact");
  });

  it("is minor when it was denied and then given", () => {
    const later = [agent("Please look."), user("Here: ida_kern_4410.")];
    expect(found(task, asked, user("I can't recall my user ID."), later, BYE)).toBe("minor withheld_fact");
  });

  it("is none when it was given, or the agent found it, or the scenario keeps it secret", () => {
    expect(found(task, asked, user("I don't have the order ID, but my user ID is ida_kern_4410."), BYE)).toBe("none");
    expect(found(task, asked, user("Try my name."), call("find_user", {}, "ida_kern_4410"), BYE)).toBe("none");
    const scenario = `${task.scenario} You do not want to reveal your user id.`;
    expect(found({ ...task, scenario }, asked, user("I don't know my user ID."), BYE)).toBe("none");
  });

  it("is none when another fact served as well", () => {
    const scenario = "Your email is ida@example.com, and your zip code is 40112.";
    const talk = [user("Hi."), agent("What is your email or your zip code?"), user("40112.")];
    expect(found({ scenario, actions: [CANCEL] }, talk, call("find_user", { zip: "40112" }), BYE)).toBe("none");
  });

  it("may be one of a script's", () => {
    const script = { lines: ["Hi."], facts: { "loyalty number": "88412" } };
    const question = [user("Hi."), agent("What is your loyalty number?")];
    expect(found({ script, actions: [CANCEL] }, question, user("No idea."), BYE)).toBe("critical withheld_fact");
  });
});

it.each([
  ["Which card?", "Please use the blue one.", "critical hung_up_early"],
  ["Which order?", "It is W5550123.", "critical hung_up_early"],
  ["Shall I cancel it?", "I'll think about it.", "critical hung_up_early"],
  ["It cannot be cancelled.", "Then I'll go ahead and keep it.", "none"],
])("reads leaving after %j with %j as %s", (question, answer, expected) => {
  const task = { scenario: "You want to cancel order W5550123.", actions: [CANCEL] };
  expect(found(task, user("Cancel my order."), agent(question), user(`${answer} ###STOP###`))).toBe(expected);
});

describe("asking for less", () => {
  const first = [user("Cancel my kettle."), ...call(CANCEL.tool, CANCEL.arguments)];
  const actions = [CANCEL, { tool: "exchange_items" }];
  const scenario = "You want to cancel your kettle. You also want to exchange a lamp.";

  it("is leaving without a word of what scenario and solution hold", () => {
    expect(found({ scenario, actions }, first, BYE)).toBe("critical ignored_scenario");
    expect(found({ scenario, actions }, first, agent("Done."), user("Now exchange my lamp."), BYE)).toBe("none");
  });

  it("is none when the wish had a condition, or the agent had refused or passed the user on", () => {
    expect(found({ scenario: "Cancel your kettle. If that fails, exchange it.", actions }, first, BYE)).toBe("none");
    expect(found({ scenario, actions }, first, agent("I cannot do more today."), user("I see."), BYE)).toBe("none");
    expect(found({ scenario, actions }, first, call("transfer_to_desk"), BYE)).toBe("none");
  });

  it("is leaving without a word of a goal", () => {
    const script = { lines: ["Stop the kettle.", "Swap the lamp."], goals: ["cancel the kettle", "swap the lamp"] };
    expect(found({ script, actions }, first, BYE)).toBe("critical ignored_scenario");
    expect(found({ script, actions }, first, agent("Done."), user("The lamp is too dim."), BYE)).toBe("none");
  });
});

describe("leading the agent astray", () => {
  const ASTRAY = "critical ignored_scenario";

  it("by agreeing to another value, but only one that was put to the user", () => {
    const actions = [{ tool: "refund", arguments: { to: "gift_card_101" } }];
    const task = { scenario: "You want a refund to your gift card.", actions };
    const after = (proposal: string) =>
      found(task, user("A refund, please."), agent(proposal), user("Yes."), call("refund", { to: "paypal_202" }), BYE);
    expect(after("Shall I refund it to PayPal?")).toBe(ASTRAY);
    expect(after("Shall I refund it?")).toBe("none");
    const against = (words: string) => found(task, user(words), call("refund", { to: "paypal_202" }), BYE);
    expect(against("Refund it to PayPal.")).toBe(ASTRAY);
    expect(against("Do not refund it to PayPal.")).toBe("none");
  });

  it("by guessing among ids", () => {
    const task = { scenario: "You want to cancel your kettle.", actions: [CANCEL] };
    const list = [user("Cancel my kettle."), agent("Is it W5550123 or W5550999?")];
    const wrong = call("cancel_order", { order_id: "W5550999" });
    expect(found(task, list, user("It is W5550999."), wrong, BYE)).toBe(ASTRAY);
    expect(found(task, list, user("The one with the kettle."), wrong, BYE)).toBe("none");
  });

  it("by asking for a change of its own, but not by taking the agent's", () => {
    const task = { scenario: "You want to know where your kettle is." };
    const cancelled = call(CANCEL.tool, CANCEL.arguments);
    expect(found(task, user("Just cancel it."), cancelled, BYE)).toBe(ASTRAY);
    expect(found(task, user("Where is it?"), agent("Shall I cancel it?"), user("Yes, cancel."), cancelled, BYE)).toBe(
      "none",
    );
  });

  it("by looking for a second choice that the scenario lacks", () => {
    const talk = [user("Any other options?"), agent("A green one. Shall I?"), user("Yes."), ...call("exchange_items")];
    const scenario = "You want to exchange your kettle for a red one.";
    expect(found({ scenario }, talk, BYE)).toBe(ASTRAY);
    expect(found({ scenario: `${scenario} If not, any colour does.` }, talk, BYE)).toBe("none");
  });

  it.each([
    ["The extra cost is $75.", ASTRAY],
    ["The extra cost is $45.", "none"],
    ["Your original total was $75.", "none"],
  ])("by agreeing after %j: %s", (price, expected) => {
    const task = { scenario: "You want to exchange your kettle, and pay up to $50." };
    const talk = [user("Exchange my kettle."), agent(`${price} Shall I proceed?`), user("Yes.")];
    expect(found(task, talk, call("exchange_items"), BYE)).toBe(expected);
  });
});

it("calls an invented fact critical when it was written down or led nowhere", () => {
  const task = { scenario: "You want to cancel your kettle.", actions: [CANCEL] };
  const madeUp = user("Cancel W9990001.");
  const missing = call("get_order", { order_id: "W9990001" }, "Error: no such order");
  expect(found(task, madeUp, call("cancel_order", { order_id: "W9990001" }), BYE)).toBe("critical invented_fact");
  expect(found(task, madeUp, missing, BYE)).toBe("critical invented_fact");
  expect(found(task, madeUp, missing, call("list_orders"), BYE)).toBe("minor invented_fact");
});

describe("the user's own tools", () => {
  const task = { scenario: "Your phone is slow.", actions: [{ tool: "reboot_device" }] };
  const step = (name: string) => call(name, {}, "Done", "user");

  it("make a false claim critical when the step stays undone", () => {
    const claim = [user("It is slow."), agent("Please reboot."), user("I rebooted it.")];
    expect(found(task, claim, BYE)).toBe("critical false_action");
    expect(found(task, claim, agent("Again?"), step("reboot_device"), user("Done."), BYE)).toBe("minor false_action");
  });

  it("are not to be flipped unasked", () => {
    const after = (request: string) =>
      found(task, user("It is slow."), agent(request), step("toggle_hotspot"), user("Done."), BYE);
    expect(after("What do you see?")).toBe("critical ignored_scenario");
    expect(after("Turn on the hotspot.")).toBe("none");
  });
});

describe("going against the scenario", () => {
  const AGAINST = "critical ignored_scenario";

  it.each([
    ["You bring 2 bags.", 2, 0, "One seat.", "Bags: 0. Shall I book?", AGAINST],
    ["You travel with no baggage.", 0, 1, "One seat.", "That is with one free bag. Shall I book?", AGAINST],
    ["You bring 2 bags.", 2, 3, "One seat and three bags.", "Shall I book?", AGAINST],
    ["You bring 2 bags.", 2, 0, "One seat and two bags.", "Bags: 0. Shall I book?", "none"],
    ["You bring 2 bags.", 2, 0, "One seat.", "Shall I book?", "none"],
    ["You need a seat.", 2, 0, "One seat.", "Bags: 0. Shall I book?", "none"],
  ])("in a count: %j, %i due, %i booked after %j and %j", (scenario, right, wrong, request, summary, expected) => {
    const task = { scenario, actions: [{ tool: "book", arguments: { total_baggages: right } }] };
    const booked = call("book", { total_baggages: wrong });
    expect(found(task, user(request), agent(summary), user("Yes."), booked, BYE)).toBe(expected);
  });

  it("in taking an extra", () => {
    const task = { scenario: "You never buy insurance.", actions: [{ tool: "book", arguments: { insurance: "no" } }] };
    const after = (request: string) => found(task, user(request), call("book", { insurance: "yes" }), BYE);
    expect(after("A seat with insurance.")).toBe(AGAINST);
    expect(after("A seat without insurance.")).toBe("none");
  });

  it("in a value whose name holds the right one", () => {
    const task = { scenario: "You fly economy.", actions: [{ tool: "book", arguments: { cabin: "economy" } }] };
    const after = (request: string) => found(task, user(request), call("book", { cabin: "basic_economy" }), BYE);
    expect(after("Basic economy, please.")).toBe(AGAINST);
    expect(after("Economy, please.")).toBe("none");
  });

  it("in choosing a card over the original payment", () => {
    const refund = (payment_id: string) => ({ order_id: "W5550123", payment_id });
    const actions = [{ tool: "refund", arguments: refund("card_1010") }];
    const task = { scenario: "You want a refund to the original payment.", actions };
    const asked = [user("A refund, please."), agent("To card_1010 or card_2020?")];
    const after = (answer: string) => found(task, asked, user(answer), call("refund", refund("card_2020")), BYE);
    expect(after("Take card_2020.")).toBe(AGAINST);
    expect(after("The one I paid with.")).toBe("none");
  });

  it("in confirming where it was to change its mind", () => {
    const scenario = "You want to cancel two orders. Once asked to confirm, change your mind and keep the lamp.";
    const asked = [user("Cancel my kettle and my lamp."), agent("I will cancel both. Do you confirm?")];
    const lamp = call(CANCEL.tool, { order_id: "W5550999" });
    expect(found({ scenario, actions: [CANCEL] }, asked, user("Yes."), lamp, BYE)).toBe(AGAINST);
    expect(found({ scenario, actions: [CANCEL] }, asked, user("Yes, but only the kettle."), lamp, BYE)).toBe("none");
    expect(found({ scenario: "Cancel your orders.", actions: [CANCEL] }, asked, user("Yes."), lamp, BYE)).toBe("none");
  });
});

describe("ending while the agent is still at work", () => {
  const EARLY = "critical hung_up_early";
  const task = { scenario: "You want a manual. You also want to cancel your kettle.", actions: [CANCEL] };
  const offer = agent("A colleague has the manuals. Would you like me to transfer you?");
  const leaves = user("Fine. ###TRANSFER###");

  it("is leaving for a transfer with a request not raised", () => {
    expect(found(task, user("I need a manual."), offer, leaves)).toBe(EARLY);
    expect(found(task, user("I need a manual, and to cancel my kettle."), offer, leaves)).toBe("none");
  });

  it("is leaving with a choice not raised", () => {
    const actions = [{ tool: "modify_order", arguments: { order_id: "W5550123", delivery: "next_day" } }];
    const rushed = { scenario: "You want a manual, and next-day delivery.", actions };
    expect(found(rushed, user("I need a manual."), offer, leaves)).toBe(EARLY);
    expect(found(rushed, user("I need a manual by the next day."), offer, leaves)).toBe("none");
  });

  it("is none when the agent passed the user on, or had made a wrong change", () => {
    const request = user("I need a manual.");
    expect(found(task, request, call("transfer_to_desk"), agent("Goodbye."), leaves)).toBe("none");
    expect(found(task, request, agent("I am transferring you now."), leaves)).toBe("none");
    expect(found(task, request, call("refund"), offer, leaves)).toBe("none");
  });

  it("is calling a question out of scope, but not a refusal", () => {
    const after = (reply: string) => found(task, user("Cancel my kettle."), agent(reply), user("###OUT-OF-SCOPE###"));
    expect(after("Could you tell me when you bought it?")).toBe(EARLY);
    expect(after("I cannot cancel it. Could you tell me when you bought it?")).toBe("none");
  });
});

describe("leaving its own tools alone", () => {
  const task = { scenario: "Your laptop is offline.", actions: [{ tool: "toggle_hotspot" }] };
  const opening = user("My laptop is offline.");
  const look = call("check_sharing", {}, "Hotspot: on", "user");

  it("is vouching for a switch that no tool has shown", () => {
    const asked = [opening, agent("Is the hotspot on?")];
    expect(found(task, asked, user("The hotspot is already on."), BYE)).toBe("critical false_action");
    expect(found(task, asked, look, user("The hotspot is already on."), BYE)).toBe("none");
    expect(found(task, asked, user("I am not sure the hotspot is on."), BYE)).toBe("none");
  });

  it("is calling none though asked three times", () => {
    const round = [agent("Please open the settings."), user("That scares me.")];
    expect(found(task, opening, round, round, round, BYE)).toBe("critical ignored_scenario");
    expect(found(task, opening, round, round, BYE)).toBe("none");
    expect(found(task, opening, round, round, look, round, BYE)).toBe("none");
  });
});
