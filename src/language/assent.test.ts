import { describe, expect, it } from "vitest";
import { readAssent } from "./assent.js";

describe("readAssent", () => {
  it.each([
    "Yes",
    "ok",
    "Sure, no problem.",
    "Yes, swap the lamp. Leave the rug as it is.",
    "**Yes** — do it.",
    "Thanks for the summary. That’s all correct, please proceed.",
    "Yes, go ahead. Also, when will the money arrive?",
    "Go ahead. Before I forget, I have a second parcel to ask about.",
    "Yes. I've changed my mind about the colour anyway.",
    "Yes, because I changed my mind.",
    "Yep, before it leaves the depot.",
    "Yes please, before I lose my nerve.",
    "Yes, I can't wait to be rid of it.",
    "Yes. I don't want it any more.",
    "Yes, no need to email me.",
    "Yes. Never mind the fee.",
    "Yes, and are you open on Sundays?",
    "Yes. Before I go, do you sell stamps?",
    "Okay, thanks. By the way, who won the raffle?",
    "Yes, but send it to my office instead.",
    "Yes, stop that one. Hold off on the other parcel.",
    "No, that's everything. Go ahead.",
    "Wait, let me think. Okay, yes, do it.",
  ])("hears a yes in %j", (text) => expect(readAssent(text)).toBe("yes"));

  it.each([
    "No.",
    "Okay, but before anything, what happens to my points?",
    "Yes, but tell me the fee first.",
    "Will that cost anything?",
    "Yes?",
    "Hmm, wait. Let me think.",
    "Please don't go ahead.",
    "I've changed my mind.",
    "Yes. No, wait.",
    "Yes... actually, I've changed my mind.",
    "Sure, but before you do that, what does it cost?",
    "Yes. Before you stop it, tell me the fee.",
    "Okay, hold on a second.",
    "Go ahead. No, stop!",
    "Absolutely not.",
    "Don't stop it.",
    "I would rather keep the parcel.",
    "Leave it as it is, please.",
  ])("hears clearly no yes in %j", (text) => expect(readAssent(text)).toBe("no"));

  it.each([
    "",
    "The blue one.",
    "Yesterday was awful.",
    "Yes, but only if it is free.",
    "Okay. How long does it take?",
    "Could you send it to my office?",
    "I'm not sure I want to proceed.",
    "I don't think that sounds right.",
    "I can't say yes to that.",
    "No longer needed.",
    "No, use the other card.",
    "No, that's all.",
    "Yes, don't deliver it.",
    "No, adelante con eso.",
    "¿Puede hacerlo ahora?",
  ])("is unsure of %j", (text) => expect(readAssent(text)).toBe("unsure"));
});
