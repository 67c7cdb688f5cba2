import { isUtterance } from "../../env/message.js";
import { proposalIn } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { anyOf, plain } from "../../language/sentences.js";
import type { SlipRule } from "./rule.js";

const WANTS_NO_MORE = anyOf(
  "no further",
  "nothing (?:else|more|further)",
  "(?:that's|that is) (?:all|everything)(?=[.,!]| i| for)",
);
const SAYS_TO_ACT = anyOf("proceed", "go ahead", "i confirm");

/** Whether a yes in these words would only mean "yes, we are done". */
export const wantsNoMore = (text: string): boolean => WANTS_NO_MORE.test(plain(text)) && !SAYS_TO_ACT.test(plain(text));

/** The user agrees to an action and leaves in the same message, so the agent never gets to act. */
export const hungUp: SlipRule = ({ text, leaves, before }) => {
  if (!leaves || wantsNoMore(text) || readAssent(text) !== "yes") return undefined;
  const proposal = proposalIn(before.findLast((message) => isUtterance(message, "agent"))?.content ?? "");
  return proposal === "none" ? undefined : "Agreed and hung up before the agent could act.";
};
