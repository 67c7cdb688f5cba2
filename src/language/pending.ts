import { type Deed, deedOfVerb } from "./deeds.js";
import { anyOf, isQuestion } from "./sentences.js";

/** Words that put a question ahead of something else, with what they say comes after. */
const AHEAD_OF = /\b(?:before|prior to|ahead of|while (?=you|i\b|we\b)|first(?=\W*$)|meantime|meanwhile)(.{0,80})/;
/** All that may come after a real closing. Whatever else does, the customer stays for it. */
const PARTING = anyOf(
  "you (?:go|leave|head)|let(?:ting)? you go|we (?:go|part|finish|close|disconnect)(?! (?:the|this|your|it)\\b)",
  "wrap\\w*|hang(?:ing)? up|sign(?:ing)? off|say(?:ing)? goodbye|conclud\\w+",
  "(?:end|clos|finish)\\w* (?:out )?(?:the|this|our) (?:call|chat|conversation|session)|(?:end|finish up)(?=\\W*$| today| here)",
  "your (?:trip|flight|journey|meeting|call)|you (?:fly|travel)|(?:you're|you are|i have you) (?:here|on the line)|i have you",
);
const INTENT =
  /\b(?:i(?:'ll| will| shall|(?:'m| am) going to| (?:still )?(?:need|have) to| must)|let me|(?:about|ready|all set) to)(?: (?:now|just|also|then|next|go ahead and|proceed to|need to|have to|be))* (\w+)(.{0,60})/;
const NOT_YET =
  /\b(?:i (?:haven't|have not)|nothing(?:'s| has| is)(?: been)?) \w+ .{0,40}\byet\b|\bnot (?:yet )?(?:been )?(?:submitted|processed|final\w*)\b/;
const CONDITIONAL = anyOf("if|unless|otherwise|should|once|when(?:ever)?|as soon as|in case");
const PERSON = "(?:human|agent|representative|specialist|supervisor|colleague|teammate|team|person|department)";
const TRANSFER = new RegExp(
  [
    "\\b(?:transfer|escalat|hand[- ]?o(?:ver|ff))(?!\\w* (?:the )?(?:[$\\d]|points|miles|funds|money))",
    "\\b(?:hand|pass|connect|put|get|send|rout)\\w* you (?:over|on|off|through|along|to|with)\\b",
    `\\b(?:hand|pass|refer|forward|bring|loop)\\w* .{0,40}\\b${PERSON}\\b`,
    `\\b${PERSON} .{0,30}\\b(?:takes? (?:over|it from)|step in|pick|handle|assist|help|be with)`,
  ].join("|"),
);
const TO_COME = anyOf("will|'ll|going to|about to|need to|needs to|have to|must|let me|next step");
/** Once something has been done, these follow from it in their own time. */
const FOLLOW_UPS: readonly (Deed | undefined)[] = ["refund", "charge", "send", "do"];
const NOTICE = /^(?:e-?mail|send\b.*\b(?:e-?mail|confirmation|receipt|label))/;
const PUTS_THROUGH = /^(?:put|get|push|run|lock) .*\b(?:through|in|done|going|\w+ed)\b|^(?:proceed|go ahead)/;

/** What a sentence says that the agent is going to do, and on no condition. */
function announcedIn(sentence: string): Deed | undefined {
  if (isQuestion(sentence) || CONDITIONAL.test(sentence)) return undefined;
  if (TO_COME.test(sentence) && TRANSFER.test(sentence)) return "transfer";
  if (NOT_YET.test(sentence)) return "change";
  const [, verb = "", rest = ""] = INTENT.exec(sentence) ?? [];
  if (NOTICE.test(verb + rest)) return undefined;
  return deedOfVerb(verb) ?? (PUTS_THROUGH.test(verb + rest) ? "do" : undefined);
}

/**
 * What a message leaves still to happen in this conversation: a deed or a transfer that it announces and does not go on
 * to report, or one that its question is asked ahead of.
 */
export function pendingIn(
  sentences: readonly string[],
  isDone: (sentence: string) => boolean,
): "deed" | "transfer" | undefined {
  const lastDone = sentences.findLastIndex(isDone);
  const deeds = sentences.flatMap((sentence, at) => {
    const after = isQuestion(sentence) ? AHEAD_OF.exec(sentence)?.[1] : undefined;
    if (after !== undefined && !PARTING.test(after)) return TRANSFER.test(after) ? "transfer" : "deed";
    const deed = announcedIn(sentence);
    if (deed === "transfer") return deed;
    return deed && at >= lastDone && !(lastDone >= 0 && FOLLOW_UPS.includes(deed)) ? "deed" : [];
  });
  return deeds.includes("deed") ? "deed" : deeds.length > 0 ? "transfer" : undefined;
}
