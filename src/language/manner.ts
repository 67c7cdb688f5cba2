import { asksHowToHelp, asksToWait, declines, handsOver } from "./agent-speech.js";
import { pendingIn } from "./pending.js";
import { anyOf, isQuestion, sentencesOf } from "./sentences.js";
import { keyTerms } from "./terms.js";

/** An agent who asks for the next request is done with this one. */
export const ASKS_FOR_NEXT = anyOf(
  "(?:next|another) (?:request|question)|what(?:'s| is) next|to (?:do|tackle|look at) next",
  "^is there (?:anything|something) more",
);
const CLOSES = anyOf(
  ASKS_FOR_NEXT.source,
  "(?:anything|something|what|how|nothing) (?:else|more|further|different)",
  "(?:other|further|more|additional|another|any) (?:questions?|requests?|help|assistance|service(?=\\W*$| to)|concerns?|issues?|matters?)",
  "any other \\w+ (?:\\w+ ){0,5}(?:help|assist|look at|today)",
  "is there more|covers? (?:it|everything)|to your satisfaction",
  "(?:help|assist)(?: you)? (?:further|with another)",
  "(?:a hand|help) with anything|(?:other|further) way",
  "(?:that|this) (?:be )?(?:all|it|everything)(?= for|\\W*$)",
  "answer your question",
  "if you need (?:any|more|further|help|assistance)",
  "(?:good)?bye",
  "take care",
  "all set",
  "(?:have|wish(?:ing)? you) (?:an? )?(?:\\w+ ){1,3}(?:day|evening|night|weekend|trip|flight|journey|one)",
  "safe travels",
  "enjoy",
  "you(?:'re| are) (?:very |most )?welcome",
  "(?:feel free|don't hesitate|do not hesitate) to",
);
/** Agents open with these words too, so they close only a message that they end. */
const THANKS = anyOf(
  "thank(?:s| you)(?: again)? for (?:contacting|calling|choosing|shopping|flying|reaching|being)[^,]{0,80}(?:,(?: \\S+){1,3})?$",
  "(?:was|been) (?:a|my) pleasure|^cheers|glad (?:i|we) could",
);
/** Beside a closing, a statement with one of these is an answer, however short. */
const REGRETS = anyOf(
  "sorry|afraid|unfortunately|regret\\w*|apologi[sz]e|wish i could|only|policy|stands|final|not|cannot|\\w+n't",
  "no(?! (?:problem|worries|prob))",
);

/** Whether a sentence asks if there is anything else, or says goodbye. */
export const isClosing = (sentence: string): boolean => CLOSES.test(sentence) || THANKS.test(sentence);

/** Said with certainty, as against "I'm transferring you", which agents also say before they do it. */
const HANDED_OVER = anyOf(
  "(?:being|been) (?:\\w+ )?(?:transferred|connected)",
  "i(?: have|'ve)? (?:now )?(?:transferred|escalated|passed|handed)",
);
const ANNOUNCES =
  /\b(?:(?:i|we)(?:'ll| will| need to| have to| must|'m going to| am going to)|let me)(?: \w+){0,3} (?:transfer|pass|hand|connect|escalate) (?:you|this|your)\b/;
const WILL_WORK = anyOf(
  "(?:i|we) (?:have|need) to \\w+",
  "(?<!\\b(?:for|after|of|by|worth|your?|you're|you are) )(?:checking|looking|working on|pulling)",
  "hang (?:on|tight)",
  "(?:a|one) sec",
  "(?<!\\b(?:the|a|on) )hold on",
);
const ONLY_LOOKED = "verified|confirmed|located|noted|noticed|(?:re)?checked|reviewed|looked|examined|audited|need";
const DONE = anyOf(
  "done",
  "(?:has|have|'s|'ve) (?:\\w+ )?been \\w+",
  `(?:i|we)(?:'ve| have)? (?:\\w+ |\\w+ed [^,;]{0,60} and )?(?!${ONLY_LOOKED})\\w{2,}ed`,
  "(?:is|are|it's|you're) (?:now |all )+\\w+",
  "(?:is|are|it's|was) (?!verified|noted)\\w+ed",
  "^(?!verified|noted)\\w+ed",
  "now (?:shows?|reads?|holds?|go(?:es)? to)|work(?:s|ing) (?:now|again)",
  // To find that nothing is called for is to be done too.
  "nothing (?:is )?(?:to (?:refund|credit|correct|change|do)|owed|due)|none (?:\\w+ ){0,3}qualif\\w+|no \\w+ is (?:due|owed)",
  "successfully|already \\w+ed",
  "(?:is|\\w+'s) (?:back|on|off)(?= on| for|\\W*$)",
);
const ON_IDENTITY = anyOf("verif\\w+", "authenticat\\w+", "identity", "(?:found|located) your (?:account|profile)");
/** A statement with this many telling words, or with a figure, gives the customer something. */
const FEWEST_TERMS = 4;

/** How an agent's message moves the conversation along, apart from what it asks. */
export function mannerOf(message: string) {
  const sentences = sentencesOf(message).map(({ text }) => text);
  const ending = sentences.slice(-3);
  const isStatement = (text: string) =>
    !isQuestion(text) && !isClosing(text) && !ON_IDENTITY.test(text) && !WILL_WORK.test(text);
  const statements = sentences.filter(isStatement);
  const waits = asksToWait(message) || WILL_WORK.test(sentences.at(-1) ?? "");
  const isHandedOver = handsOver(message) && sentences.some((text) => HANDED_OVER.test(text));
  const announces =
    handsOver(message) || sentences.some((text) => ANNOUNCES.test(text) && !/\b(?:if|unless|otherwise)\b/.test(text));
  const done = statements.some((text) => DONE.test(text));
  const lastClosing = ending.findLastIndex((text, at) =>
    at === ending.length - 1 ? isClosing(text) : CLOSES.test(text),
  );
  // "You're welcome. Now let me check the other order" goes on.
  const closes = lastClosing >= 0 && (!waits || lastClosing === ending.length - 1);
  return {
    refuses: declines(message),
    done,
    reports:
      done ||
      statements.some(
        (text) => /\d/.test(text) || keyTerms(text).length >= FEWEST_TERMS || (closes && REGRETS.test(text)),
      ),
    waits,
    closes,
    pending: pendingIn(sentences, (text) => DONE.test(text) && isStatement(text)),
    asksHowToHelp: asksHowToHelp(message),
    handover: isHandedOver ? ("done" as const) : announces ? ("announced" as const) : undefined,
  };
}
