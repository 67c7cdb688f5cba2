import { describe, expect, it } from "vitest";
import { asksForConfirmation, asksToWait, declines, handsOver, proposalIn } from "./agent-speech.js";
import { readAssent } from "./assent.js";

describe("asksForConfirmation", () => {
  it.each([
    "Shall I proceed?",
    "### Summary\n- **Parcel:** P-1\n- **Refund:** $4.50\n\nDoes that look right?",
    "Reply **yes** and the parcel is stopped.",
    "Please confirm the following:\n1. Parcel: P-1\n2. Reason: too slow",
    "I need your explicit confirmation for this.",
    "Let me know if you’d like me to stop the parcel.",
    "The fee is $3. Once you confirm, the parcel is stopped.",
    "Do you want to go ahead, or think it over?",
  ])("is true of %j", (text) => expect(asksForConfirmation(text)).toBe(true));

  it.each([
    "Which card would you like to use?",
    "Could you confirm your email?",
    "Which parcel is it? I'll need your approval later.",
    "Please provide your confirmation number.",
    "Would you like the red one or the blue one?",
    "Would you like help with anything else?",
    "To confirm, the parcel left on Monday.",
  ])("is false of %j", (text) => expect(asksForConfirmation(text)).toBe(false));
});

it.each([
  ["Shall I stop the parcel?", "clear"],
  ["If you like, I can stop the parcel.", "loose"],
  ["Shall I check the other parcels?", "none"],
  ["What is your email?", "none"],
])("proposalIn(%j) is %s", (text, expected) => expect(proposalIn(text)).toBe(expected));

it.each([
  ["I’m sorry, I can’t stop a parcel that has left.", true],
  ["Sale goods are **not eligible** for return.", true],
  ["This cannot be undone.", false],
  ["Once it is sent, you cannot be refunded.", false],
  ["I can't find that email.", false],
])("declines(%j) is %s", (text, expected) => expect(declines(text)).toBe(expected));

it.each([
  ["YOU ARE BEING TRANSFERRED. STAY ON THE LINE.", true],
  ["I've passed your case to a colleague.", true],
  ["Would you like to be transferred?", false],
  ["I have transferred your balance to the new card.", false],
])("handsOver(%j) is %s", (text, expected) => expect(handsOver(text)).toBe(expected));

it.each([
  ["Let me look that up.", true],
  ["Done. Let me know how it goes.", false],
])("asksToWait(%j) is %s", (text, expected) => expect(asksToWait(text)).toBe(expected));

// A pattern that backtracks would run for minutes on these, and so into the test's time limit.
it.each(["which ", "but ", " ", "would you like or ", "- please provide:\n", "please provide it ", "a. "])(
  "reads 100 kB of %j",
  (unit) => {
    const text = unit.repeat(100_000 / unit.length);
    expect([declines(text), handsOver(text), readAssent(text)]).toEqual([false, false, "unsure"]);
    expect(asksForConfirmation(`${text}\nShall I proceed?`)).toBe(true);
  },
);
