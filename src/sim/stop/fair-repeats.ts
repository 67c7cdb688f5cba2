import { declines, handsOver } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { requestsIn } from "../../language/requests.js";
import { anyOf, isQuestion, plain, sentencesOf } from "../../language/sentences.js";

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
const SAYS_NO = anyOf(
  "no(?! (?:problem|worries))",
  "not",
  "\\w+n't",
  "non-?\\w+able",
  "nothing",
  "only",
  "too late",
  "final",
  "policy",
  "unfortunately",
  "(?:has|have|is|are) (?:already \\w+|closed|expired|passed|unavailable)",
);
const CONDITION = anyOf("if", "once", "unless");
const IS_LOST = /(?:not|n't|unable to) (?:\w+ ){0,3}?(?:find|found|locate|see|understand|catch|follow|sure|work)/;

/** Wider than `declines`, because a missed refusal here fails an agent that did right. */
function standsFirm(reply: string, heard: string): boolean {
  if (IS_LOST.test(plain(reply)) || readAssent(heard) === "yes") return false;
  if (requestsIn(reply).some(({ kind }) => kind === "fact")) return false;
  const statements = sentencesOf(reply).filter(({ text }) => !isQuestion(text) && !CONDITION.test(text));
  return statements.some(({ text }) => SAYS_NO.test(text));
}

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
    declines(reply) ||
    standsFirm(reply, heard)
  );
}
