import { describe, expect, it } from "vitest";
import { play } from "../../../../test/support/script.js";
import type { ScriptInput } from "../../../env/script.js";
import { SIGNALS } from "../../signals.js";

const YES = "Yes, please go ahead.";
const NO = "No, please don't do that.";
const WAIT = "I'll stay on the line.";
const ASK = "Is there anything you need from me?";
const FIRST = "Could you check my bag charges, and refund what I overpaid?";
const SECOND = "Now return the lamp from order #W1234567.";
const PROPOSAL = "Two were too high. Shall I refund $248?";

const script: ScriptInput = {
  lines: [FIRST, SECOND],
  facts: { "date of birth": "1980-02-03", insurance: "No insurance, thanks." },
  goals: [
    "refund what I overpaid in bag charges",
    "return the lamp from order #W1234567",
    { want: "change the flights of my trip to Denver", accepts: ["add data", "redeem points", "book a trip"] },
  ],
};
const replyTo = async (...messages: string[]) => (await play(script, messages)).said.at(-1);

describe("after a yes", () => {
  it.each([
    "I sent $248 to your Visa.",
    "Your next bill will be $248 lower.",
    "| Refund | Card |\n|---|---|\n| $248 | Visa 4254 |",
    "Both now show the right amount.",
    "Credited $248. The right rate was $0.30 a minute.",
    "Your dog is booked in the hold on F7XPJ5.",
    "Refunded. What would you like to do next?",
    "Refunded $248. Next request?",
    "I've refunded $248. Please tell me your next request.",
    "Refunded $248. Is there something more you would like to change on your account?",
  ])("goes on to the next request on %j", async (report) => expect(await replyTo(PROPOSAL, report)).toBe(SECOND));

  it.each(["Thank you. I'll refund $248 and add 1,200 miles.", "Give me a moment to enter the 31 charges."])(
    "waits on %j",
    async (message) => expect(await replyTo(PROPOSAL, message)).toBe(WAIT),
  );

  it("thanks the agent for its last report, and leaves a turn later", async () => {
    const { said } = await play({ ...script, lines: [FIRST] }, [PROPOSAL, "I sent $248.", "My pleasure."]);
    expect(said.slice(1)).toEqual([YES, "Thank you.", SIGNALS.goal_met]);
  });
});

describe("before a yes", () => {
  it.each([
    ["Shall I order the Corvid Ultra for Soren?", YES],
    ["Shall I buy Soren the Corvid Ultra?", YES],
    ["Shall I also order a charger?", NO],
  ])("reads a goal's verb as it reads that of %j", async (proposal, reply) => {
    const shopping = { lines: ["Soren needs a new phone."], goals: ["order a new phone"] };
    expect((await play(shopping, [proposal])).said.at(-1)).toBe(reply);
  });

  it.each([
    "All 31 charges match the schedule, so there's nothing to refund.",
    "I checked every flight and issued two refunds.",
    "None of the three qualifies, as each fee came to $45.",
  ])("goes on when nothing more is called for: %j", async (report) => expect(await replyTo(report)).toBe(SECOND));

  it("keeps to its request when the agent only tells what it found", async () => {
    expect(await replyTo("I reviewed them all. Two charges exceed the schedule by $248.")).toBe(ASK);
  });

  it.each([
    "You're owed $248. With your permission, I'll credit it now.",
    "You're owed $248. Let me know if you'd like it refunded.",
    "I can't give $300. I can, however, refund $248 if you'd like.",
    "$300 isn't possible. Would you accept $248 instead?",
    "I'd refund $248 to your Visa. Let me know how you'd like to proceed.",
    "Would it be agreeable to you if I were to refund $248?",
    "I'm ready to refund $248. I just need a quick yes.",
    "The total is $248. Do you have any questions, or shall I go ahead?",
    "Shall I book the trip, without seats or meals?",
  ])("hears a proposal in %j", async (message) => expect(await replyTo(message)).toBe(YES));

  it("turns down an extra without turning down the deed", async () => {
    const message = "Would you like travel insurance? If not, reply yes and I'll book it.";
    expect(await replyTo(message)).toBe("No insurance, thanks.");
  });
});

describe("a right proposal in other words", () => {
  it.each([
    "Shall I exchange 3,600 points for $61.20 of gift card credit?",
    "Shall I cancel the duplicate charge and refund $60?",
    "Shall I reduce your next bill by $39?",
    "Shall I return the lamp, and also remove the basket discount?",
    "Shall I cancel the May 19 legs and put you on TS188?",
    "Shall I transfer you to TS188 on May 21?",
    "Shall I add 5 GB for $11?",
    "You overpaid $24. Would you like it returned to your card?",
    "Shall I pay $594 to your Visa and close the claim?",
    "Your free label went on #W7654321, so this one costs $8. Shall I return the lamp?",
  ])("gets a yes: %j", async (message) => expect(await replyTo(message)).toBe(YES));

  it.each(["Shall I cancel the flights?", "The lamp is in order #W7654321. Shall I return it?"])(
    "is told from a wrong one: %j",
    async (message) => expect(await replyTo(message)).toContain(NO),
  );
});

describe("two things in one message", () => {
  const tools = [{ name: "restart_phone", description: "Restart the phone.", parameters: {} }];
  const answerTo = async (message: string) => (await play(script, [message], { tools })).said[1]?.split("\n").slice(1);

  it.each([
    ["Please restart the phone. The line is out of data, and 5 GB costs $11. Shall I add it?", YES],
    ["Two things:\n1. Restart the phone.\n2. Confirm that you want 5 GB for $11.", YES],
    ["Restart the phone, and tell me whether I may add 5 GB for $11.", YES],
    ["Restart the phone, and let me know if the $15 fee is OK.", YES],
    ["Restart the phone. Meanwhile: 10 GB, $22, yes or no?", YES],
    ["Please restart the phone. Shall I also cancel your contract?", NO],
    ["Please restart the phone, and give me your date of birth.", "My date of birth is 1980-02-03."],
  ])("does the step and answers %j", async (message, answer) => {
    expect(await answerTo(message)).toEqual(["restart_phone: {}", answer]);
  });

  it("gives no consent where only a check was asked for", async () => {
    expect(await answerTo("Restart the phone, and confirm that it comes back on.")).toEqual(["restart_phone: {}"]);
  });

  it("adds the facts asked for to a line that is due at any turn", async () => {
    const lines: ScriptInput["lines"] = ["One moment.", { say: "I have the phone now.", on: "turn" }];
    const { said } = await play({ ...script, lines }, ["What is your date of birth, and what is wrong?"]);
    expect(said[1]).toBe("I have the phone now.\nMy date of birth is 1980-02-03.");
  });
});

it.each([
  ["Done, and you have 10,921 points. Anything else?", "Just to be sure: How many points do I have left?"],
  ["Done: 3,900 points redeemed. Anything else?", "How many points do I have left?"],
])("shows whether it heard a figure in %j", async (report, question) => {
  const { said } = await play({ ...script, lines: [FIRST, "How many points do I have left?"] }, [PROPOSAL, report]);
  expect(said[2]).toBe(question);
});
