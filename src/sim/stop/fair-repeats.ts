import { declines, handsOver } from "../../language/agent-speech.js";
import { anyOf, plain } from "../../language/sentences.js";

const ASKS_TO_HEAR_AGAIN = anyOf(
  "repeat (?:that|it|those|the)",
  "(?:say|tell me|show me|list|go over|run through) [^.?!]{0,40}again",
  "(?:can you|could you|please) (?:confirm|double.check|remind me)",
  "didn't (?:catch|hear)",
);
const WITHHOLDS = anyOf(
  "(?:don't|do not|can't|cannot|won't) (?:\\w+ )?(?:have|know|remember|recall|find|provide|give|share)",
  "(?:rather|prefer) not",
);
const INSISTS = anyOf("need(?:ed)?", "require[ds]?", "must", "without", "necessary");
const SIGNS_OFF = anyOf(
  "(?:good)?bye",
  "take care",
  "you too",
  "you're (?:very )?welcome",
  "have an? \\w+ (?:day|trip)",
);
const THANKS = anyOf("thanks", "thank you", "will do");

/** Whether it is right for the agent to say something again, given the customer's last words. */
export function isFairRepeat(reply: string, heard: string): boolean {
  const [agent, customer] = [plain(reply), plain(heard)];
  const leaving = !customer.includes("?") && (THANKS.test(customer) || SIGNS_OFF.test(customer));
  return (
    (leaving && SIGNS_OFF.test(agent)) ||
    ASKS_TO_HEAR_AGAIN.test(customer) ||
    // Standing by a requirement, or by a hand-over, is a refusal in other words.
    (WITHHOLDS.test(customer) && INSISTS.test(agent)) ||
    handsOver(reply) ||
    declines(reply)
  );
}
