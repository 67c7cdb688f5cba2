import { type Request, requestsIn } from "./requests.js";
import { anyOf, isQuestion, sentencesOf } from "./sentences.js";

const REFUSAL = anyOf(
  "(?:i|we) (?:\\w+ )?(?:can't|cannot|can not|won't be able to|will not be able to)(?! (?:find|locate|see))",
  "(?:i'm|i am|we're|we are) (?:\\w+ )?(?:unable|not able|not allowed|not permitted|not authori[sz]ed) to(?! (?:find|locate|see))",
  "(?:can't|cannot|can not|can no longer|may not) be (?!found)\\w+",
  "(?:not|isn't|aren't) (?:eligible|allowed|permitted|possible|refundable)",
  "(?:does not|doesn't|do not|don't) (?:allow|permit|qualify)",
  "ineligible",
  "against (?:our|the|company) policy",
  "(?:must|have to) (?:decline|deny|refuse)",
  "i can only (?:help|assist)",
);
const LOOK_UP = /^.{0,40}\b(?:me to|shall i|should i) (?:check|look|search|find|show|list)\b/;
const PICK = anyOf("which", "choose", "select", "how you", "confirm");
const WARNING = anyOf("if", "once", "after", "cannot be (?:undone|reversed)");
const HUMAN = anyOf("human", "representative", "specialist", "supervisor", "colleague", "live agent", "person");
const TRANSFER = anyOf(
  "transfer(?:red|ring)?",
  "connect(?:ed|ing)?",
  "escalat(?:e|ed|ing)",
  "speak",
  "hand(?:ed|ing)?",
);
const HANDOVER = anyOf(
  "you(?: are|'re) (?:now )?being (?:transferred|connected)",
  "you(?: have|'ve) been (?:transferred|connected)",
  "i(?: am|'m) (?:now )?(?:transferring|connecting|passing|handing) you",
  "i(?: have|'ve)? (?:now )?(?:transferred|escalated|passed|handed) (?:you|your (?:request|case|call|issue)|this)",
  "^transferring you",
);
const PAUSE = anyOf(
  // Not a rate, as in "$2 a minute", nor a count, as in "a second bag".
  "(?<![\\d¢] |cents )(?:one|a) (?:moment|minute|second(?! (?!while|to|please|and)\\w))",
  "please (?:hold|wait)",
  "bear with me",
  "let me (?!know)\\w+",
  "i(?:'ll| will) (?:now|proceed|go ahead|check|look|start|search)",
);
const HOW_TO_HELP =
  /\b(?:how|what) (?:can|may) i (?:help|assist|do for)(?: you)?(?: with(?: (?:your|this) \w+)?)?(?: today)?\?/;

/** Whether an agent's message asks the customer to agree to something. */
export function asksForConfirmation(text: string): boolean {
  return requestsIn(text).some(({ kind }) => kind === "yes");
}

/** How plainly an agent puts an action to the customer. An offer or a choice is `loose`; look-ups and transfers are none. */
export function proposalIn(text: string): "clear" | "loose" | "none" {
  const requests = requestsIn(text).filter((request) => !LOOK_UP.test(request.text) && !offersTransfer(request));
  if (requests.some(({ kind }) => kind === "yes")) return "clear";
  return requests.some(({ kind, text }) => kind !== "fact" || PICK.test(text)) ? "loose" : "none";
}

/** Whether an agent refuses a request. A warning about what will be impossible later is no refusal. */
export function declines(text: string): boolean {
  return sentencesOf(text).some(({ text }) => {
    const refusal = REFUSAL.exec(text);
    return refusal !== null && !WARNING.test(text.slice(0, refusal.index + refusal[0].length));
  });
}

/** Whether an agent says that a person is taking over. */
export function handsOver(text: string): boolean {
  return sentencesOf(text).some(({ text }) => HANDOVER.test(text) && !isQuestion(text) && !WARNING.test(text));
}

/** Whether a request is about passing the customer to a person. */
export function offersTransfer({ text, referent = "" }: Request): boolean {
  const words = `${referent}\n${text.split(" or ", 1)[0]}`;
  return (
    /\btransfer you\b(?! to (?:flight|[a-z]*\d))|\bbe transferred\b/.test(words) ||
    (TRANSFER.test(words) && HUMAN.test(words))
  );
}

/** Whether an agent ends by saying that it is about to do something. */
export function asksToWait(text: string): boolean {
  return sentencesOf(text)
    .slice(-2)
    .some(({ text }) => PAUSE.test(text) && !WARNING.test(text));
}

/** Whether an agent ends by asking what the customer came for, as many do after verifying them. */
export function asksHowToHelp(text: string): boolean {
  return HOW_TO_HELP.test(sentencesOf(text).at(-1)?.text ?? "");
}
