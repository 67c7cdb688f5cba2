import { deedOfVerb } from "../../../language/deeds.js";
import { ASKS_FOR_NEXT, isClosing } from "../../../language/manner.js";
import { offersIn } from "../../../language/offers.js";
import type { Request } from "../../../language/requests.js";
import { anyOf } from "../../../language/sentences.js";
import { keyTerms } from "../../../language/terms.js";
import { factsAskedBy } from "./asked.js";
import { endsInFact, type Facts, factsNamedIn } from "./facts.js";

const ASKS_FOR_YES = anyOf(
  "(?:all )?good",
  "(?:ok|okay|cool|alright|right|correct|deal|ready|fine|agreeable|acceptable|satisfactory|suits?)(?=(?: (?:with|to|by|for))?(?: you)?\\W*$)",
);
/** These ask for a yes even in the form of a request for a fact: "Give me a thumbs up." */
const APPROVAL = anyOf(
  "an? (?:\\w+ )?yes",
  "go[- ](?:ahead|for it)",
  "green light|pull the trigger",
  "thumbs.up",
  "(?:the|your) (?:word|ok|okay|nod)",
  "any reason not to",
  "(?:may|should|can) proceed",
  "objections?",
  "your approval",
  "y[ae][ay] or nay",
  "how(?: does|'s) (?:that|this|it) (?:sound|look)",
  "what do you (?:say|think)(?=\\?)",
);
/** A question in full, or one that asks what the customer has or sees. */
const WHOLE_QUESTION =
  /^(?:is|are|was|were|do|does|did|has|have|had|any|got|can|could|would|will)\b(?! it\?)|\b(?:wh\w+|how|or|no|not)\b/;
const HOW_TO_GO_ON = /\bhow (?:would |do )?you(?:'d| would)? (?:like|want|wish) (?:me )?to (?:proceed|continue)/;
const LONGEST_TAG = 40;
const ASKS_LEAVE = /\b(?:may|can|could) (?:i|we) (?!help|assist)/;
/** These are asked before a deed as well as after it. */
const IS_ALL = /\b(?:that|this) (?:be |covers? )?(?:all|it|everything)\b|\ball set\b/;
export const PICKS = anyOf(
  "which",
  "choose",
  "select",
  "pick",
  "prefer",
  "where",
  "one of",
  "either",
  "how would you",
  "what would you",
);

/** Verbs by which a fact passes from the customer to the agent, up to the words that name it. */
const TAKING =
  /\b(?:have|get|ask(?: you)?(?: for)?|take(?: down)?|grab|request|obtain|collect|confirm|verify|know|trouble you for|shar(?:e|ing)|provid(?:e|ing)|(?:giv(?:e|ing)|tell(?:ing)?|send(?:ing)?) (?:me|us)|(?:start|begin) with|(?:look|pull|find)\b.{0,30}? (?:with|by|using))(?: (?:for|from) (?:me|you))? ((?:your|the|an?) .{1,80})/;
/** With its value, or with what is done to it, a fact is part of a proposal. */
const SETTLED = /\d|@|\b(?:is|are|as|changed|updated|added|removed|refunded|sent|charged|correct|right)\b/;

const WANTS_A_YES =
  /\b(?:yes|whether|if you)\b|^confirm|^(?:shall|should) i (?:confirm|request)|^(?:would|do) you (?:\w+ )?(?:like|want|wish) (?:me )?to (?:have|get|take|request|confirm)/;
const END_OF_NAME =
  /[,?.(]| (?:so|to|before|and|or|for|on|that|you|first|please|again|from|with|associated|linked|real|as well|too|in)\b/;

/** Whether a question that a yes would answer in form is after a fact: "Shall we begin with your phone number?" */
function asksToBeTold(text: string, facts: Facts): boolean {
  const taking = TAKING.exec(text);
  if (!taking || WANTS_A_YES.test(text.slice(0, taking.index + 8))) return false;
  const [wanted = ""] = taking[1]?.split(END_OF_NAME, 1) ?? [];
  // In "the cabin upgrade", the fact's name only describes another thing.
  return !SETTLED.test(wanted) && endsInFact(wanted, facts);
}

const ASSENTING =
  /^(?:good|fine|happy|work|works|sounds?|looks?|correct|ready|set|ahead|agreed?|sure|yeah|yep|match(?:es)?|mind|meant|make|sense|plan|green|page|cool|alright)$/;

/** A question with no subject matter of its own can only be about what was just set out: "Did I get that right?" */
const isEmpty = (question: string): boolean =>
  !/^(?:and |so )?(?:wh\w+|how)\b|\b(?:or|else|any\w*|more|other)\b/.test(question) &&
  keyTerms(question).every((term) => ASSENTING.test(term) || (question === `${term}?` && deedOfVerb(term)));

/**
 * What a question that fits no cue is after. It may close, offer a deed, or ask for a yes outright. Once terms have been
 * set out, any short tag that names no fact asks for a yes to them: "Still on board?"
 */
export function kindOf(
  { kind, text }: Request,
  facts: Facts,
  { hasTerms, hasOneOffer, isPending }: { hasTerms(): boolean; hasOneOffer(): boolean; isPending: boolean },
): Request["kind"] | undefined {
  const isFactless = () => factsNamedIn(text, facts).length === 0;
  if (kind !== "more" && !isPending && ASKS_FOR_NEXT.test(text.split(" or ", 1)[0] ?? "")) return undefined;
  if (kind === "fact" && /\bgive me (?:just )?(?:a|one) (?:moment|sec(?:ond)?|minute)\b/.test(text)) return undefined;
  if (kind === "fact" && HOW_TO_GO_ON.test(text) && hasOneOffer()) return "yes";
  if (kind === "fact" && APPROVAL.test(text) && !PICKS.test(text) && isFactless()) return "yes";
  if ((kind === "yes" || kind === "other") && asksToBeTold(text, facts)) return "fact";
  if (kind !== "other") return kind;
  if (isPending && /\b(?:anything|something) else\b/.test(text)) return "more";
  const deeds = / or /.test(text) ? [] : offersIn(text).flatMap(({ deed }) => deed ?? []);
  if (deeds.length === 0 && isClosing(text)) return IS_ALL.test(text) ? "more" : undefined;
  // "Can I grab your email?" asks for no leave.
  const takes = ASKS_LEAVE.test(text) || /^(?:got|have you)\b/.test(text);
  if (takes && !/\b(?:i|we) use\b/.test(text) && deeds.every((deed) => deed === "do") && !isFactless()) return "fact";
  if (deeds.length > 0 || (ASKS_LEAVE.test(text) && !/ or /.test(text))) return "yes";
  if (text.length < 80 && (ASKS_FOR_YES.test(text) || APPROVAL.test(text)) && !/^(?:is|does) (?:it|your)/.test(text))
    return "yes";
  const tag = text.split(/[,;:—–] ?| - /).at(-1) ?? "";
  const isShort = text.length < LONGEST_TAG && !WHOLE_QUESTION.test(text);
  const isTag = (isShort || isEmpty(tag)) && hasTerms();
  return isTag && factsNamedIn(tag, facts).length + factsAskedBy({ kind, text: tag }, facts).length === 0
    ? "yes"
    : kind;
}

/** Words that make a deed wait on the customer's wish or leave. */
const IF_WILLING = anyOf(
  "(?:if|whether|should|when(?:ever)?) you(?:'d|'re| would| are)? (?:like|want|wish|agree|approve|ready|happy|be so kind)(?! to (?!proceed|go))",
  "if (?:that|this|it)(?:'s| is) (?:ok|okay|all ?right|acceptable|fine)",
  "with your (?:permission|approval|consent|ok|okay)",
);

/** Whether the last words of a message want a yes with no question mark: "Just need your OK." */
export const awaitsYes = (ending: string): boolean =>
  !isClosing(ending) &&
  (/\by ?\/ ?n\b/.test(ending) ||
    IF_WILLING.test(ending) ||
    (APPROVAL.test(ending) && /\b(?:need|say|give|await\w*|waiting)\b/.test(ending)));
