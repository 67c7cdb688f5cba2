import { describe, expect, it } from "vitest";
import { readAssent } from "./assent.js";

describe("readAssent", () => {
  it.each([
    "Yes",
    "ok",
    "Sure, no problem.",
    "**Yes** — do it.",
    "Thanks for the summary. That’s all correct, please proceed.",
    "Yes, go ahead. Also, when will the money arrive?",
    "Go ahead. Before I forget, I have a second parcel to ask about.",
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
  ])("is unsure of %j", (text) => expect(readAssent(text)).toBe("unsure"));
});
