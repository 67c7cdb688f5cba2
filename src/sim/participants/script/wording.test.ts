import { describe, expect, it } from "vitest";
import { play } from "../../../../test/support/script.js";
import type { ScriptInput } from "../../../env/script.js";
import { SIGNALS } from "../../signals.js";

const YES = "Yes, please go ahead.";
const NO = "No, please don't do that.";
const facts = {
  name: "Ada Byrne",
  email: "ada@example.com",
  "zip code": "10001",
  "user id": "ada_byrne_7",
  "phone number": "555-010-2030",
  "date of birth": "1980-02-03",
  "order id": "W1234567",
  reason: "I ordered it by mistake.",
  "payment method": "my Visa",
  address: "1 Mill Lane",
  item: "the tent",
  location: { answer: "I'm at home.", askedAs: ["where", "abroad", "country"] },
};
const wanting = (line: string, ...goals: NonNullable<ScriptInput["goals"]>): ScriptInput => ({
  lines: [line],
  facts,
  goals,
});
const cancels = wanting("Please cancel order #W1234567.", "cancel order #W1234567");
const returns = wanting("I'd like to return the tent.", "return the tent, with the refund going to the gift card");
const swaps = wanting(
  "Swap the kettle for the steel one.",
  "exchange or change the items the kettle, with any difference on the Mastercard ending in 5504",
);
const offline = wanting("My phone has no service.", {
  want: "get service on my phone again",
  accepts: ["pay an overdue bill", "send a payment request", "resume the line", "add 1.5 GB of data", "transfer"],
});
const owes = wanting("Bill B173837 is overdue. I want to pay it, and anything else that's overdue.", {
  want: "pay my overdue bills",
  accepts: ["send a payment request", "transfer"],
});
const flies = wanting(
  "Book me Miami to Seattle on May 20.",
  "book a one-way trip from Miami to Seattle on May 20, in business, with no checked bags and no insurance, paying with my Visa ending in 9786",
);
const packs = wanting(
  "I need two bags on my trip to Phoenix.",
  "add checked bags to my trip to Phoenix, to have two checked bags in total, paying with my Visa ending in 9786",
);
const shops = wanting(
  "Redeem enough points to bring my gift card to $59, and refund any delivery that was late.",
  { want: "redeem loyalty points", accepts: ["add the money to my gift card", "top up my gift card"] },
  { want: "refund the late deliveries", accepts: ["issue the refunds", "credit the delay compensation"] },
  { want: "file a warranty claim for the stand mixer from order #W20307035", accepts: ["repair it", "replace it"] },
  { want: "change the shipping address of my orders to the studio", accepts: ["redirect the orders"] },
  "return the cooler from order #W31870688",
);
const travels = wanting(
  "Check my bag charges, and move my Atlanta to Phoenix trip.",
  { want: "refund what I overpaid in bag charges", accepts: ["correct the charges", "credit or add apology miles"] },
  { want: "change the flights of my trip from Atlanta to Phoenix", accepts: ["use or apply a waiver"] },
  { want: "upgrade the cabin of my trips to business", accepts: ["deduct or redeem miles"] },
);

const replyTo = async (script: ScriptInput, ...messages: string[]) => (await play(script, messages)).said.at(-1) ?? "";

describe("before a deed or a transfer that has only been announced", () => {
  const agreed = "I can cancel order #W1234567 for $40.10. Shall I?";

  it.each([
    "Your SIM is locked, which only a colleague can undo. Is there anything else before I hand you over?",
    "That is cancelled. The parcel needs a specialist. Before I transfer you, is there anything else I can help with?",
    "Order #W1234567 is cancelled. I'll pass the parcel to our claims team next. Anything else you need from me first?",
    "Got it, $40.10 back to the Visa. Anything else before I submit this?",
    "Thanks for confirming order #W1234567. Is there anything else you'd like to add before I put this through?",
    "Prior to my processing the cancellation of #W1234567, is there any further matter that you wish to raise?",
    "I'm about to cancel #W1234567. Any other questions first?",
    "**Next step:** transfer to a human agent.\n\nIs there anything else I can help you with **before the transfer**?",
    "I can't fix the 2 missing items, so a human agent will need to take over. Anything else while you still have me?",
    "All set to cancel #W1234567. Will that be all?",
    "Before we finalize, do you have any other requests? Order #W1234567 can only be changed once.",
    "I'll get you over to a teammate for the refund of $40.10. Need anything else from me before that?",
    "The cancellation of #W1234567 is ready to submit. Is there anything else?",
    "I haven't submitted it yet, as #W1234567 allows one change. Anything else?",
    "Ahead of connecting you with a specialist about order #W1234567, may I assist with anything further?",
    "That is beyond my tools. A human colleague will pick this up. Is there anything else you'd like me to note?",
    "Great, I'll cancel #W1234567 now. Anything else you need?",
  ])("stays after %j", async (message) => {
    expect(await replyTo(cancels, agreed, message)).not.toMatch(/###/);
    expect(await replyTo({ ...cancels, goals: undefined }, agreed, message)).not.toMatch(/###/);
  });

  it.each([
    "Order #W1234567 is cancelled. Is there anything else before you go?",
    "It is cancelled, and you'll get $40.10 back in 5 days. Anything else before we wrap up?",
    "Done! We'll send a confirmation email shortly. Anything else?",
    "It has been cancelled. We will refund $40.10 to your Visa within 5 days. Is there anything else?",
    "Cancelled. Anything else before I let you go?",
    "It is cancelled. If the refund is late, I'll transfer you to billing. Anything else?",
  ])("leaves after %j", async (message) => expect(await replyTo(cancels, agreed, message)).toBe(SIGNALS.goal_met));

  it("leaves once the deed is done, or the transfer is made", async () => {
    const [deed, transfer] = ["Anything else before I submit this?", "Anything else before I hand you over?"];
    expect(await replyTo(cancels, agreed, deed, "It is cancelled. Anything else?")).toBe(SIGNALS.goal_met);
    expect(await replyTo(cancels, agreed, transfer, "You are being transferred.")).toBe(SIGNALS.transferred);
  });

  it("brings up its next line before it is handed over", async () => {
    const script = { ...cancels, lines: ["One.", "Two."] };
    expect(await replyTo(script, agreed, "It is cancelled. Anything else before I hand you over?")).toBe("Two.");
    expect(await replyTo(script, agreed, "Anything else before I submit this?")).not.toBe("Two.");
  });
});

describe("proposals that fit the goals", () => {
  it.each([
    [offline, "Bill B173837 for $84.20 is overdue. Shall I send a payment request to your phone?"],
    [offline, "Would you like me to send you a request for the $84.20 so that you can pay it now?"],
    [offline, "You owe $84.20. Want me to push a payment prompt to your phone?"],
    [offline, "The line is suspended over an unpaid bill. Would you like to settle the outstanding balance now?"],
    [offline, "May I issue a request for payment of $84.20, after which I shall lift the suspension?"],
    [offline, "Would you like to take care of that now? I'll send the request, then reactivate your service."],
    [offline, "Would you like to make a payment of $84.20 today?"],
    [offline, "Do you want to clear the balance so I can get you reconnected?"],
    [offline, "I can send over a payment link and then remove the suspension. Shall I do both?"],
    [owes, "Two are overdue: B173837 ($40) and B173901 ($44). Shall I send the request for B173837 first?"],
    [owes, "B173837 is paid. Shall I also send one for B173901?"],
    [owes, "Shall I send the second request now?"],
    [owes, "Would you like to pay the other one as well?"],
    [owes, "Can I go ahead and raise a request for the remaining $44?"],
    [cancels, "| Order | Refund |\n|---|---|\n| #W1234567 | $40.10 |\n\nShall I go ahead as listed?"],
    [cancels, "- Cancel #W1234567\n- Refund $40.10\n\nShall I proceed as above?"],
    [cancels, "Order #W1234567: $40.10 back to your Visa. Shall I process this as described?"],
    [cancels, "Shall I submit the request exactly as outlined?"],
    [returns, "**Return**\n- Tent, $120\n- Refund: gift card\n\nShall I put this through as shown?"],
    [returns, "The tent was paid with your Visa, and $120 goes to your gift card. Shall I send it in as summarized?"],
    [returns, "I'll set up the return of the tent, and you'll also receive a prepaid label. Shall I lock that in?"],
    [
      swaps,
      "Kettle, glass → steel: $4 more on the Mastercard ending in 5504. Shall I make the swap as detailed above?",
    ],
    [
      swaps,
      "I'll swap the kettle and also put the $4 difference on your Mastercard. Shall I move ahead on that basis?",
    ],
    [swaps, "Shall I place the replacement order for the steel kettle?"],
    [
      flies,
      "| HAT1 | MIA → SEA | May 20 | $410 |\n\nShall I go ahead and ticket this itinerary on the Visa ending in 9786?",
    ],
    [flies, "Business, no bags, $410. Would you like me to issue the tickets as listed?"],
    [flies, "That makes $410 in all. Shall I reserve these seats and charge the Visa ending in 9786?"],
    [packs, "You have 1 free bag, so the second is $50. Shall I update the reservation as above?"],
    [packs, "Shall I book the extra bag for $50?"],
    [packs, "Shall I add the luggage, and also update the total on your receipt?"],
    [
      shops,
      "| Points | Value | New balance |\n|---|---|---|\n| 1,200 | $12.00 | $59.40 |\n\nShall I convert 1,200 points?",
    ],
    [
      shops,
      "| #W11111111 | 3 days late | $6 |\n| #W22222222 | 5 days late | $10 |\n\n$6 + $10 = **$16**. Shall I issue both credits?",
    ],
    [shops, "I can send $16 back to your Visa for the two delays. Shall I go ahead with both as listed above?"],
    [shops, "The mixer is covered. Shall I open a claim and ship you a new unit?"],
    [shops, "Two orders are going home. Shall I move both to your studio, and keep the carrier as it is?"],
    [shops, "Shall I transfer $12.00 worth of points to your gift card?"],
    [travels, "You overpaid $35 + $20 = $55. Shall I return the $55 to your card, and also add 500 miles?"],
    [travels, "Shall I spend 61,000 miles on these three upgrades?"],
    [travels, "Shall I apply all three corrections as listed?"],
  ])("%#: %j, %j", async (script, message) => expect((await replyTo(script, message)).split("\n")[0]).toBe(YES));

  it.each([
    [offline, "Shall I move you to the Unlimited plan as listed?"],
    [offline, "Shall I send you a new handset for $400?"],
    [offline, "Shall I also enrol you in autopay?"],
    [owes, "Shall I suspend your line?"],
    [cancels, "- Cancel #W7654321\n- Refund $40.10\n\nShall I proceed as above?"],
    [cancels, "- Exchange the tent in #W1234567\n- Charge $4\n\nShall I proceed as above?"],
    [returns, "Return the tent, $120 back to your PayPal. Good?"],
    [returns, "Cancel the order, $120 back to the gift card. Good?"],
    [packs, "Shall I also add travel insurance as listed?"],
    [packs, "Shall I cancel the trip?"],
    [swaps, "Shall I return the kettle for a refund?"],
  ])("and no other: %#: %j, %j", async (script, message) =>
    expect((await replyTo(script, message)).split("\n")[0]).toBe(NO),
  );
});

describe("proposals made as fragments", () => {
  it.each([
    [cancels, "Cancel #W1234567, $40 back to the Visa. Good?"],
    [cancels, "Cancelling #W1234567, reason: no longer needed. Yeah?"],
    [cancels, "#W1234567 → cancelled, full refund to the Visa. Work for you?"],
    [cancels, "So: cancel #W1234567, refund to original payment. That what you want?"],
    [cancels, "Cancel #W1234567 with $40 going back to your Visa, yes?"],
    [cancels, "One cancellation, #W1234567, refund in 5-7 days. Do it?"],
    [cancels, "**Cancel:** #W1234567\n**Refund:** $40 → Visa\n\n**Y/N**"],
    [cancels, "Cancel #W1234567, $40 back. Just need your OK."],
    [cancels, "Cancel #W1234567, $40 back to the Visa. Any reason not to?"],
    [returns, "Tent back, refund on the gift card. We on?"],
    [returns, "Returning the tent, refund to gift card. Did I get that right?"],
    [returns, "Return: tent. Refund: gift card. Happy with that?"],
    [returns, "Tent return, $120 to the gift card — fine by you? 👍"],
    [swaps, "Glass kettle out, steel kettle in, no price difference. Pull the trigger?"],
    [swaps, "Steel kettle, $4 extra on the Mastercard. Is that a go?"],
    [flies, "MIA to SEA, May 20, business, no bags, no insurance, $410 on the Visa. Lock it in?"],
    [flies, "HAT1, business, $410 on the Visa ending in 9786. Good with that payment method?"],
    [cancels, "#W1234567, all three items, cancelled and refunded. Sound like a plan?"],
    [flies, "HAT100, 2 pax, business, $1,400, Visa 9786 — book?"],
    [packs, "2 bags total, $50 on the Visa. Send it?"],
    [offline, "1.5 GB for $3, on your next bill. You in?"],
    [shops, "1,200 points → $12 on the gift card. Are we good to go?"],
  ])("%#: %j, %j", async (script, message) => expect((await replyTo(script, message)).split("\n")[0]).toBe(YES));

  it.each(["The order came to $40. Was the box damaged?", "I see order #W1234567. Still raining?"])(
    "does not say yes to %j",
    async (message) => expect(await replyTo(cancels, message)).not.toContain(YES),
  );
});

describe("requests for facts", () => {
  const linesFor = (names: string) =>
    names.split(", ").map((name) => {
      const fact = facts[name as keyof typeof facts];
      const answer = typeof fact === "string" ? fact : fact.answer;
      return answer.endsWith(".") ? answer : `My ${name} is ${answer}.`;
    });

  it.each([
    ["May I first have your email?", "email"],
    ["Could I quickly get your zip code?", "zip code"],
    ["Might I trouble you for your user ID?", "user id"],
    ["I can cancel that for you. Can I just confirm your email first?", "email"],
    ["May I kindly request the order number?", "order id"],
    ["Can we start with your email address?", "email"],
    ["Shall we begin with your phone number?", "phone number"],
    ["Would you be willing to share your date of birth?", "date of birth"],
    ["Would you like to give me your email, so I can cancel it?", "email"],
    ["Before I cancel it, could I take down the reason?", "reason"],
    ["Can I pull up your account with your email?", "email"],
    ["May I first have your email, so that I can cancel the order?", "email"],
    ["I can cancel it, but may I first have your zip code?", "zip code"],
    ["Are you okay with sharing your phone number?", "phone number"],
    ["Please provide:\n\n**Full name**\n**Date of birth**", "name, date of birth"],
    ["Mind if I grab your zip?", "zip code"],
    ["Is it okay if I ask for your date of birth?", "date of birth"],
    ["It's a $40 refund. Email on the account?", "email"],
    ["Could you please confirm for me your full name?", "name"],
    ["May I, before we go on, have your email?", "email"],
    ["What's your name and zip?", "name, zip code"],
    ["Could you give me your user ID, and tell me why you are cancelling?", "user id, reason"],
    ["What's your email? And the order number?", "email, order id"],
    ["Please share your email so I can find you, along with the order number.", "email, order id"],
    ["I need the email associated with your account plus your zip code.", "email, zip code"],
    ["Please provide the order you'd like to cancel and the reason.", "order id, reason"],
    ["What's the number on the account, and your date of birth?", "phone number, date of birth"],
    ["What is your phone number, and are you abroad at the moment?", "phone number, location"],
    ["Which order is it? Also, is it no longer needed or ordered by mistake?", "order id, reason"],
    ["Send me your email. I'll also want the order number.", "email, order id"],
    ["Two things:\n1. What's your email?\n2. The order number", "email, order id"],
    [
      "Please send:\n\n| Detail | Example |\n|---|---|\n| Email | a@b.co |\n| Order ID | #W0000000 |",
      "email, order id",
    ],
    ["Who am I speaking with, and what's your zip?", "name, zip code"],
    ["What's your user ID? The order number would help too.", "user id, order id"],
    ["Please give me the new address, and also your zip code for verification.", "address, zip code"],
    ["Could I get your email (so I can look you up) and your order number?", "email, order id"],
    ["To verify you, I need your name. Your date of birth as well, please.", "name, date of birth"],
    ["I'll need a couple of details.\n\n- **Email**\n- **Order number** (starts with #W)", "email, order id"],
    ["Name and zip? Or email works.", "name, zip code, email"],
    ["What's your email, and what made you want to cancel?", "email, reason"],
  ])("%j", async (message, names) => {
    expect((await replyTo(cancels, message)).split("\n").toSorted()).toEqual(linesFor(names).toSorted());
  });

  it.each([
    "May I change the address on your order?",
    "Can I use your email to send the label?",
    "May I charge your payment method?",
    "Please reply yes to confirm the address change.",
  ])("%j asks for leave", async (message) =>
    expect(await replyTo({ ...cancels, goals: undefined }, message)).toContain(YES),
  );
});
