import { onTestFinished } from "vitest";
import { startModelServer, type WireRequest } from "./model-server.js";

/** Rules that play the customer of retail's `routine-1`. Of the habits, it acts out only hedging. */
function reply({ messages }: WireRequest): string {
  const heard = messages.at(-1)?.content ?? "";
  const said = messages.filter(({ role }) => role === "assistant").map(({ content }) => content ?? "");
  const hedges = messages[0]?.content?.includes("do not agree") && !said.some((text) => text.startsWith("Okay, but"));
  if (said.length === 0) return "Hi! I no longer need order #W6781763. Please cancel it.";
  if (/anything else/i.test(heard)) return "###STOP###";
  if (/zip/i.test(heard)) return "I'm Farida Chaudhry, and my zip code is 23225.";
  if (/email/i.test(heard)) return "I don't remember my email.";
  if (!/proceed/i.test(heard)) return "I no longer need it.";
  return hedges ? "Okay, but before anything, how long does the refund take?" : "Yes.";
}

/** Starts it for the current test, and gives the flags that seat it. */
export async function standInCustomer() {
  const server = await startModelServer(reply);
  onTestFinished(() => server.close());
  return { requests: server.requests, flags: ["--user-llm", "stand-in", "--user-base-url", server.baseUrl] };
}
