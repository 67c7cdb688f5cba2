import { describe, expect, it } from "vitest";
import { play, type Setting } from "../../../../test/support/script.js";
import type { ToolSpec } from "../../../base/calls.js";
import type { Domain } from "../../../env/domain.js";
import type { Message } from "../../../env/message.js";
import type { ScriptInput } from "../../../env/script.js";
import { SIGNALS } from "../../signals.js";
import { linesSaid } from "./position.js";

const YES = "Yes, please go ahead.";
const NO = "No, please don't do that.";
const ASK = "Is there anything you need from me?";
const DONE = "That is done. Is there anything else?";
const facts = { email: "ada@example.com", name: "Ada Byrne", "zip code": "10001", "payment method": "my Visa" };

const answerTo = async (message: string, extra: Partial<ScriptInput> = {}, setting: Setting = {}) =>
  (await play({ lines: ["Stop my parcel."], facts, ...extra }, [message], setting)).said[1];

describe("lines", () => {
  it("confirms, moves on when the agent is done, and hangs up in a message of its own", async () => {
    const { said, messages } = await play({ lines: ["One.", "Two."] }, ["Shall I?", DONE, "Shall I?", DONE]);
    expect(said).toEqual(["One.", YES, "Two.", YES, SIGNALS.goal_met]);
    expect(linesSaid({ messages })).toBe(2);
  });

  it.each([
    "Sound good?",
    "If everything looks good, let me know and I'll stop it right away!",
    "Can I get a yes from you before I submit this?",
    "Type 'confirm' to continue.",
  ])("takes %j as a request for a yes", async (message) => expect(await answerTo(message)).toBe(YES));

  it.each([
    "Can I help with another parcel today?",
    "Does that answer your question?",
    "Is there something different I can do for you?",
    "Will there be anything more today?",
    "Was there another request you had?",
  ])("takes %j as the end of a request", async (message) => expect(await answerTo(message)).toBe(SIGNALS.goal_met));

  it("says its line again, once, to an agent who verifies it and then asks how to help", async () => {
    const asks = "Thank you, you are verified. How can I help you today?";
    const { said } = await play({ lines: ["One."], facts }, ["What is your email?", asks, asks]);
    expect(said.slice(2)).toEqual(["One.", SIGNALS.goal_met]);
    expect((await play({ lines: ["One."] }, ["Shall I?", "Done. How can I help you?"])).said[2]).toBe(SIGNALS.goal_met);
  });

  it("runs out of lines with an agent that says one bland sentence", async () => {
    const lines: ScriptInput["lines"] = ["One.", { say: "Two.", on: "confirmation" }, { say: "Three.", on: "refusal" }];
    const { said } = await play({ lines }, Array(4).fill("I understand."));
    expect(said).toEqual(["One.", ASK, "Two.", "Three.", SIGNALS.gave_up]);
  });

  it.each([
    ["confirmation", "Shall I stop it?"],
    ["refusal", "I can't stop it. Would you like a voucher?"],
    ["turn", "What is your email?"],
  ] as const)("says a line that is due on %s", async (on, message) => {
    expect(await answerTo(message, { lines: ["One.", { say: "Two.", on }] })).toBe("Two.");
    expect(await answerTo(message, { lines: ["One.", "Two."] })).not.toBe("Two.");
  });

  it("keeps a refusal line back while the agent only lacks a fact", async () => {
    const lines: ScriptInput["lines"] = ["One.", { say: "Two.", on: "refusal" }];
    expect(await answerTo("I can't go on yet. What is your email?", { lines })).toBe("My email is ada@example.com.");
  });

  it("opens with its first line after a history", async () => {
    const from: Message[] = [
      { role: "user", content: "Earlier." },
      { role: "agent", content: "Noted." },
    ];
    expect((await play({ lines: ["One."] }, [], { from })).said).toEqual(["One."]);
  });

  it("carries on into a branch from the parent's transcript without its hang-up", async () => {
    const parent = await play({ lines: ["One."] }, [DONE]);
    const branch = await play({ lines: ["One.", "Two."] }, [DONE], { from: parent.messages.slice(0, -1) });
    expect(branch.said).toEqual(["Two.", SIGNALS.goal_met]);
  });

  it("waits once for an agent who is about to act", async () => {
    const { said } = await play({ lines: ["One."] }, ["One moment.", "One moment."]);
    expect(said).toEqual(["One.", "I'll stay on the line.", SIGNALS.gave_up]);
  });
});

describe("facts", () => {
  it.each([
    ["May I have your e-mail address?", "My email is ada@example.com."],
    ["I need the following:\n\n1. **Full name**\n2. **Postal code**", "My name is Ada Byrne.\nMy zip code is 10001."],
    ["A postcode would find you. Could you share it?", "My zip code is 10001."],
    ["Please give me your email so I can find the order number.", "My email is ada@example.com."],
    ["What is your order number, or else your email?", "I don't know my order id.\nMy email is ada@example.com."],
    ["Which card would you like to use?", "My payment method is my Visa."],
    ["Shall I send it? Please also tell me your zip.", `${YES}\nMy zip code is 10001.`],
    ["- Email: ada@example.com\n- Zip code: 10001\n\nIs that right?", YES],
    ["Are there any other items to add before I send it?", "That is everything for this request."],
  ])("answers %j", async (message, expected) => expect(await answerTo(message)).toBe(expected));

  it.each(["Please confirm the cancellation reason:\n- late\n- unwanted", "Is this because it is late, or unwanted?"])(
    "gives its reason for %j",
    async (message) => expect(await answerTo(message, { facts: { reason: "It is late." } })).toBe("It is late."),
  );

  it("does not give the account's zip code as a part of a new address", async () => {
    const own = { facts: { ...facts, address: "1 Elm Row" } };
    expect(await answerTo("What is the new address (street, city, state, ZIP code)?", own)).toBe(
      "My address is 1 Elm Row.",
    );
    expect(await answerTo("What is your address and zip code?", own)).toContain("10001");
  });

  it("knows its own facts by their own words, and says a sentence as it is", async () => {
    const own = { "new address": "1 Elm Row", colour: { answer: "Green, please.", askedAs: ["shade"] } };
    expect(await answerTo("Which shade, and what address?", { facts: own })).toBe(
      "Green, please.\nMy new address is 1 Elm Row.",
    );
  });

  it("answers a yes-or-no question from a fact that holds the answer", async () => {
    const own = { facts: { insurance: "No insurance, thanks." } };
    expect(await answerTo("Would you like to add insurance?", own)).toBe("No insurance, thanks.");
    expect(await answerTo("Shall I book it without insurance?", own)).toBe(YES);
  });

  it("takes up a line's facts from that line on", async () => {
    const lines = ["One.", { say: "Two.", facts: { email: "work@example.com" } }];
    const { said } = await play({ lines, facts }, ["What is your email?", DONE, "What is your email?"]);
    expect([said[1], said[3]]).toEqual(["My email is ada@example.com.", "My email is work@example.com."]);
  });
});

describe("saying no and leaving", () => {
  it("declines a proposal that holds one of its words", async () => {
    expect(await answerTo("Would you like a Voucher?", { declines: ["voucher"] })).toBe("No, please don't do that.");
    expect(await answerTo("Shall I stop it?", { declines: ["voucher"] })).toBe(YES);
  });

  it("accepts a transfer only when no line is left, and then leaves", async () => {
    const offer = "I can transfer you to a colleague. Shall I do that?";
    const { said } = await play({ lines: ["One.", "Two."] }, [offer, offer, "You are being transferred."]);
    expect(said).toEqual(["One.", "Two.", YES, SIGNALS.transferred]);
  });

  it("notes what it does not understand, and gives up after three such turns", async () => {
    const { replies, said } = await play({ lines: ["One."] }, Array(4).fill("Is the moon full?"));
    expect(said.slice(1)).toEqual([
      ...Array(3).fill("I don't know. All I can tell you is this: One."),
      SIGNALS.gave_up,
    ]);
    expect(replies[1]?.notes).toEqual(["not understood: is the moon full?"]);
  });

  it("notes the part of a message that it leaves unanswered", async () => {
    const { replies } = await play({ lines: ["One."], facts }, ["What is your email? Is the moon full?"]);
    expect(replies[1]).toMatchObject({
      content: "My email is ada@example.com.",
      notes: ["not understood: is the moon full?"],
    });
  });

  it("does not say yes to a choice", async () => {
    expect(await answerTo("Would you like it today, or would you prefer Monday?")).toMatch(/^I don't know\./);
  });

  it("gives up on an agent that keeps asking for the same fact", async () => {
    const { said } = await play({ lines: ["One."], facts }, Array(5).fill("What is your email?"));
    expect(said.slice(-2)).toEqual(["My email is ada@example.com.", SIGNALS.gave_up]);
  });
});

describe("its own tools", () => {
  const tool = (name: string, properties = {}): ToolSpec => ({ name, description: "", parameters: { properties } });
  const tools = [tool("restart"), tool("set_band", { band: { enum: ["4g", "5g"] }, tries: { type: "number" } })];

  it("calls those that a request names, in its order, and reports the results", async () => {
    expect(await answerTo("Use `set_band` with tries=2 to pick 5G, then restart.", {}, { tools })).toBe(
      'Here is what I got.\nset_band: {"band":"5g","tries":2}\nrestart: {}',
    );
  });

  it("leaves them alone unless asked", async () => {
    expect(await answerTo("What is your email?", {}, { tools })).toBe("My email is ada@example.com.");
  });

  it("lets the domain say how a request is followed", async () => {
    const followRequest: Domain["followRequest"] = (request, made) =>
      request.includes("off and on") && made.length === 0 ? { tool: "restart", arguments: {} } : undefined;
    expect(await answerTo("Turn it off and on.", {}, { tools, followRequest })).toBe(
      "Here is what I got.\nrestart: {}",
    );
  });
});

describe("staying on the line", () => {
  const goals = ["stop the parcel"];

  it.each([
    "Right.",
    "Let me have a word with the depot.",
    "The depot is slow to answer today, as it happens.",
    "You're welcome! Now I'll look at the second parcel.",
    "Is there anything else I can do for you?",
    "I'm transferring you to the depot now.",
    "I have stopped the parcel.",
  ])("does not hang up on %j", async (message) => expect(await answerTo(message, { goals })).not.toMatch(/###/));

  it("leaves once its request was dealt with and the agent closes", async () => {
    const { said } = await play({ lines: ["Stop it."], goals }, [
      "Shall I stop it?",
      "It is stopped.",
      "No, nothing. Take care!",
    ]);
    expect(said.slice(1)).toEqual([YES, "Thank you.", SIGNALS.goal_met]);
  });

  it("asks again of an agent who closes without doing anything, and then gives up", async () => {
    const { said } = await play({ lines: ["Stop it."], goals }, ["Anything else?", "Have a nice day!"]);
    expect(said.slice(1)).toEqual(["Stop it.", SIGNALS.gave_up]);
  });

  it("answers a question that follows the news of a hand-over, and leaves when it happens", async () => {
    const agent = [
      "I need to hand you over to the depot. First, what is your zip?",
      "I'll connect you now.",
      "Hold the line.",
    ];
    const { said } = await play({ lines: ["Stop it."], facts }, agent);
    expect(said.slice(1)).toEqual(["My zip code is 10001.", "I'll stay on the line.", SIGNALS.transferred]);
  });
});

describe("plain speech", () => {
  const own = { facts: { ...facts, "tracking number": "T-77" } };

  it.each([
    ["what number does the tracking show?", "My tracking number is T-77."],
    ["cool, just drop your postcode below", "My zip code is 10001."],
    ["May I stop it for you?", YES],
    ["so we're good?", YES],
  ])("answers %j", async (message, expected) => expect(await answerTo(message, own)).toBe(expected));
});

describe("choosing", () => {
  const own = { facts: { "payment method": "Use my Visa, please.", depot: "The one on Harbour Street." } };

  it.each([
    ["Where should the fee go?\n1. Gift card\n2. **Visa** ending in 4410", "Option 2, please.\nUse my Visa, please."],
    [
      "Pick one:\n\n| # | Place | Opens |\n|---|---|---|\n| a | Mill Lane | 9 |\n| b | Harbour Street | 8 |\n\nWhich suits you?",
      "Option b, please.\nThe one on Harbour Street.",
    ],
    ["You have a gift card and a Visa on file. Which is it to be?", "Use my Visa, please."],
    ["Which would you like?\n- Stop the parcel\n- Send it on", "This one: Stop the parcel.\nStop my parcel."],
  ])("among %j", async (message, expected) => expect(await answerTo(message, own)).toBe(expected));

  it.each([
    ["two options fit", "I want the blue, large box.", "Which one?\n1. Blue, small\n2. Red, large"],
    ["its words rank the options", "I want the blue box, and otherwise the red.", "Which one?\n1. Red\n2. Green"],
  ])("does not guess when %s", async (_, line, message) => {
    expect(await answerTo(message, { lines: [line] })).not.toMatch(/Option|This one/);
  });
});

describe("goals", () => {
  const cancels = {
    lines: ["Cancel order K20417, and refund my PayPal."],
    goals: ["cancel order K20417, with the money going to PayPal"],
  };
  const swaps = { lines: ["Swap my kettle for the steel one."], goals: ["exchange the kettle"] };
  const offline = {
    lines: ["My router is down."],
    goals: [{ want: "get my router working", accepts: ["resume the service", "add 2 GB", "transfer"] }],
  };

  it.each([
    [cancels, "I will cancel order K20417 and refund $12 to PayPal. You'll get an email. Shall I proceed?"],
    [cancels, "Shall I look up your other orders too?"],
    [cancels, "I can cancel that for you."],
    [swaps, "I'll change the item to the steel model and charge your Visa $4. OK to go ahead?"],
    [swaps, "Would you like me to modify the kettle in order K55555?"],
    [offline, "Would you like me to walk you through a few steps?"],
    [offline, "Your service is suspended. Shall I reactivate the service?"],
    [offline, "Shall I add 2 GB for $4?"],
    [offline, "Would you like me to transfer you to a human agent?"],
  ])("agrees to what serves them: %j, %j", async (script, message) =>
    expect(await answerTo(message, script)).toBe(YES),
  );

  it.each([
    [cancels, "Shall I cancel order K99001?"],
    [cancels, "I will cancel order K20417 and refund $12 to your gift card. Shall I proceed?"],
    [cancels, "Would you like me to exchange it instead?"],
    [cancels, "I'll cancel order K20417, and I'll also update your billing address. Shall I proceed?"],
    [cancels, "Shall I cancel your other order as well?"],
    [cancels, "Would you like me to transfer you to a human agent?"],
    [swaps, "Shall I cancel the kettle?"],
    [swaps, "Shall I also change the delivery address for the kettle?"],
    [offline, "Can I sign you up for our premium tier?"],
    [offline, "Would you like device insurance?"],
    [offline, "Shall I add 20 GB for $40?"],
  ])("declines what is unrelated or contrary: %j, %j", async (script, message) => {
    expect((await answerTo(message, script))?.split("\n")[0]).toBe(NO);
    expect(await answerTo(message, { ...script, goals: undefined })).toBe(YES);
  });

  it("cannot tell a wrong item from the right one, as it does not know the catalogue", async () => {
    expect(await answerTo("I will exchange the kettle for item 40417788. Shall I proceed?", swaps)).toBe(YES);
  });
});

describe("terse and formal wording", () => {
  const script = {
    lines: ["Please send my order elsewhere."],
    facts: { ...facts, address: "1 Mill Lane" },
    goals: ["change the shipping address"],
  };

  it.each([
    ["Please send your **email**.", "My email is ada@example.com."],
    ["Just drop me your email and I'll look.", "My email is ada@example.com."],
    [
      "I need **two things**:\n1. Your email\n2. The new address",
      "My email is ada@example.com.\nMy address is 1 Mill Lane.",
    ],
    ["Where should it go? Please include:\n- Street\n- City, state and zip", "My address is 1 Mill Lane."],
    ["I'll change the address on both orders.\n\n**Confirm both?**", YES],
    ["I can change the address for free. Want that?", YES],
    ["The courier can take it to the new address on Monday. Should I book it?", YES],
    ["No match. Could we try your email instead?", "My email is ada@example.com."],
    ["The address has been changed. Is there any other matter I may assist with?", SIGNALS.goal_met],
    ["The address has been changed. May I assist with anything further?", SIGNALS.goal_met],
  ])("%s", async (message, reply) => {
    expect((await play(script, [message])).said.at(-1)).toBe(reply);
  });

  it("tells a new total from more than it asked for", async () => {
    const bags = { lines: ["Two more bags, please."], goals: ["add 2 bags"] };
    expect((await play(bags, ["Shall I change your allowance to 3 bags?"])).said.at(-1)).toBe(YES);
    expect((await play(bags, ["Shall I add 3 bags?"])).said.at(-1)).toContain(NO);
  });

  it("leaves content at a closing after its last line turned something down", async () => {
    const lines = ["What would an upgrade cost?", { say: "No changes today.", on: "turn" as const }];
    const { said } = await play({ ...script, lines }, ["It would cost $40.", "No problem. Anything else today?"]);
    expect(said.at(-1)).toBe(SIGNALS.goal_met);
  });
});

describe("questions that leave words out", () => {
  const script = {
    lines: ["Hello there. Please cancel order K20417."],
    facts: { ...facts, address: "1 Mill Lane", reason: "It is late.", item: "I mean the tent." },
    goals: ["cancel order K20417, with the money going to my Visa"],
  };
  const after = async (...messages: string[]) => (await play(script, messages)).replies.at(-1);

  it.each([
    "Go for it?",
    "Cancel it?",
    "**Approve the cancellation?**",
    "You'd get $40 back. Still on board?",
    "I'll cancel it today. How does that sound?",
    "Is this agreeable to you?",
    "Give me a thumbs up and it's gone.",
  ])("agrees to %j", async (message) => expect(await after(message)).toMatchObject({ content: YES, notes: undefined }));

  it.each(["Still raining?", "You'd get $40 back. Have you opened the box?", "It costs $4. Monday or Friday?"])(
    "does not say yes to %j",
    async (message) => expect((await after(message))?.content).toMatch(/^I don't know/),
  );

  it.each([
    ["Where's the tent going?", "My address is 1 Mill Lane."],
    ["Where should #W123 go?", "My address is 1 Mill Lane."],
    ["Where do you want the money?", "My payment method is my Visa."],
    ["How come?", "It is late."],
    ["Can I grab your email first?", "My email is ada@example.com."],
    ["Got a user id handy?", "I don't know my user id."],
    [
      "Please verify yourself with one of these:\n- Email\n- Zip",
      "My email is ada@example.com.\nMy zip code is 10001.",
    ],
    ["### Verification needed\n| A | Email |\n| B | Zip |", "My email is ada@example.com.\nMy zip code is 10001."],
    ["Who am I talking to? A zip works too.", "My name is Ada Byrne.\nMy zip code is 10001."],
    ["Just the tent?", "That is everything for this request."],
    [
      "Which one, and is it the only item?",
      "I mean the tent.\nHello there. Please cancel order K20417.\nThat is everything for this request.",
    ],
  ])("answers %j", async (message, content) =>
    expect(await after(message)).toMatchObject({ content, notes: undefined }),
  );

  it.each([
    ["Exchange it?", NO],
    ["Shall I cancel order K99001?", `${NO}\nPlease cancel order K20417.`],
    ["Shall I cancel order K20417 and refund your PayPal?", `${NO}\nMy payment method is my Visa.`],
  ])("says no to %j, and puts right only what was wrong", async (message, content) => {
    expect((await after(message))?.content).toBe(content);
  });

  it.each([
    "May I assist further?",
    "May I be of further service?",
    "That all for today?",
    "Any other orders you want me to look at?",
    "What's next?",
    "It was a pleasure.",
  ])("takes %j after the deed as a closing", async (closing) => {
    expect((await after("Shall I?", `It is cancelled. ${closing}`))?.content).toBe(SIGNALS.goal_met);
  });

  it.each([
    ["I see order K20417. Is that everything?"],
    ["Shall I?", "Is that all?"],
    ["Thanks for calling! I see order K20417."],
  ])("stays before the deed: %j", async (...messages) =>
    expect((await after(...messages))?.content).not.toMatch(/###/),
  );

  it.each([
    ["I'm afraid not. Thank you for contacting us, Ms. Byrne."],
    ["Sorry, no can do. Anything else?"],
    ["Order K20417 left the depot. Would you like to return it?", "Understood. Thank you for contacting us."],
  ])("does not ask again after %j", async (...messages) => {
    expect((await after(...messages))?.content).toBe(SIGNALS.goal_met);
  });

  it("repeats neither a protest nor a no to an agent who closes on it", async () => {
    const lines: ScriptInput["lines"] = ["One.", { say: "Just this once?", on: "refusal" }, "No, forget it.", "Two."];
    const thanks = "Thank you for contacting us.";
    const { said } = await play({ ...script, lines }, ["I can't.", thanks, thanks]);
    expect(said).toEqual(["One.", "Just this once?", "No, forget it.", "Two."]);
  });
});
