import { anyOf, isQuestion } from "./sentences.js";

/** Why a value that is not negated is still not asserted. A `quoted` one is only reported as what someone had said. */
export type Doubt = "asked" | "guessed" | "range" | "quoted";

export interface Stance {
  negated: boolean;
  doubt?: Doubt;
}

/** How far from a value the words that govern it are sought. It keeps reading linear in a sentence's length. */
const REACH = 120;
const CLAUSE_END =
  /[;:(|—]|(?<!!)=|,(?!\d)| [-–] |\b(?:but|so|and|because|since|although|though|however|while|which)\b/;
const ASIDE = /(?<=\bnot|n't|\bnever), [a-z' ]{1,25},/g;

const NOT = "(?:\\b(?:not|never|cannot|neither|nor|no longer|unable to|unlikely|nobody|no one)|n't)";
/** Words that begin a statement of their own, or take the value for granted: "I cannot waive the $50 fee". */
const OUT_OF_REACH =
  "(?:the|your|this|that|these|those|its|my|our|is|are|was|were|comes|totals|costs|will|would|i|we|it|it's|you'll|until|before|after|than|only|just|forget|worry|for|with|including|counting|cancel|change|modify|exchange|upgrade|waive|remove|cover)";
const NEGATED_BEFORE = new RegExp(
  [
    `${NOT}(?: (?!${OUT_OF_REACH} )[\\w']+){0,5}(?: (?:eligible|qualify|due|set|scheduled) for)? ["'#]?$`,
    `(?:\\b(?:is|are|was|be|it's|that's)(?: \\w+ly)? not|(?:is|are|was)n't|^ ?not) (?:the|your|for) (?:\\w+ ){0,2}#?$`,
    `${NOT} (?:\\w+ )?(?:think|believe|say|saying|said|claim|confirm|true|sure|certain|the case|promise|guarantee|know|tell you|mean)\\b`,
    "\\b(?:doubt|deny|no way|by no means|in no case|under no circumstances|(?:false|wrong|incorrect|untrue|a mistake) (?:that|to))\\b",
    "\\b(?:no(?: \\w+ of)?|rather than|instead of|other than|anything but|except|far from|nowhere near|ignore|disregard|forget)(?: the| a| on)? #?$",
    "(?:≠|=\u0338|!=) ?$",
    "(?:\\b(?:n'est|sont|sera) pas(?: de)?|\\b(?:nicht|keine?|no (?:es|son)(?: de)?|não é|non è|niet)) $",
  ].join("|"),
);
const WRONG =
  "(?:wrong|incorrect|false|untrue|mistaken|invalid|outdated|too (?:high|low)|an? (?:mistake|error|typo|slip)|in error)";
const DENIED = "(?:right|correct|accurate|true|valid|it|so|really|the|your|what|how|when|owed|due|apply|applies)";
const SUBJECT = `^["')]?(?: (?:figure|amount|total|number|date|quote|refund|fee))?(?: (?:that )?(?:i|you|we) \\w+(?: you)?(?: earlier| before)?| earlier| before)?(?:,? (?:which|but (?:that|this|it)))?`;
const NEGATED_AFTER = new RegExp(
  `${SUBJECT}(?:(?: (?:is|was|are|were|would be)|'s)(?: \\w+ly)? ${WRONG}|(?: (?:is|was|are|were|does|would|will|can)(?: \\w+ly)?|'s| wo)(?:n't| ?not| never| no longer)(?: be)?(?: ${DENIED}\\b|[.!]?$))|^ ?(?:[(:,—–-]|\\.\\.\\.) ?(?:${WRONG}|no|nope|not(?: really| so| correct| right)?)(?:[.!)]|$)`,
);
const NOT_DONE =
  /^ (?:\w+ )?(?:wo|will|can|is|are|was|were|has|have)(?:n't| ?not) (?:be |been )?(?:refund|charg|paid|credit|return|issu|allow|includ|offer|availab)(?!able)/;
const DEFINITE = /\b(?:the|your|this|that)(?: \w+ of)? $/;

const HEDGE = anyOf(
  "maybe|perhaps|possibly|conceivably|alternatively it|either(?! way)|guess(?:es|ing)?|suppose|supposing|hypothetically|whether",
  "(?:might|may|could)(?: also| well| even| instead)? (?:be|come to|total|owe)(?! (?:refunded|charged|applied|used|added|paid))",
  "^ ?or(?: else)?,?(?: it is| it's)?(?= $)",
  "(?:is|be|are|'s) (?:one|any) of|possible (?:answer|amount|value|total|date|number|refund|figure|status|id)(?:e?s)?|possibilit(?:y|ies)|candidates?",
  "if (?:it|that|this|(?:the|your) \\w+) (?:is|was|were)(?= $)",
);
const HEDGE_AFTER =
  /^,? ?\(?(?:maybe|perhaps|possibly|i guess|or not|or something)\b|^ (?:is|would be) (?:a |one |another |also )?(?:possib|guess|candidate)/;
const BOUND =
  /(?<!\b(?:no|not) )\b(?:(?:more|less|fewer|greater|higher|lower) than|at least|(?:is|be|'s|well|just) (?:over|under|above|below)) $|[<>≤≥] ?$/;
const BOUND_AFTER = /^(?:\+(?! ?[\p{Sc}\d])| or (?:more|less|fewer|higher|lower|above|below|later|earlier)\b)/u;
const QUOTED =
  /(?<!\b(?:as|like) )\b(?:i|we|you)(?: had| have|'ve| \w+ly| earlier| first| just)? (?:said|told (?:you|me)|quoted|mentioned|stated|wrote|gave you|claimed|thought|expected|asked (?:if|about))\b/;
const AGREED = /\b(?:that|which|this)(?: is|'s) (?:right|correct)|\byou(?: are|'re) (?:right|correct)/;
const OFFER = anyOf(
  "(?:shall|should|can|may) (?:i|we)|would you (?:\\w+ )?(?:like|prefer)|(?:do|did) you (?:\\w+ )?(?:want|wish|agree|accept|approve|authori[sz]e|know)",
  "confirm|proceed|go ahead|ok|okay|alright|all right|acceptable|fine|happy|work for you|sounds? good|aware|which (?:card|payment|method)|how would you",
);
const INVERTED =
  /^\W*(?:(?:so|and|or|but|well|hmm),? )?(?:is|isn't|are|was|were|could|would|might|will|do|does|did|can|should|what|how|why)\b/;

/** Whether a line such as "It is one of these:" makes guesses of what is listed under it. */
export const offersGuesses = (leadIn: string): boolean => HEDGE.test(leadIn.slice(-40)) && !/\beither\b/.test(leadIn);

const GUESSWORK =
  /\b(?:one of (?:these|those|them|the above)(?: \w+)?|whichever(?: one)?) (?:is|must be|will be|should be) (?:right|correct|it\b|your|the (?:right|correct|answer))|\b(?:i am|i'm) (?:just |only )?guessing|\b(?:these|those) are (?:\w+ )?guesses|(?:not sure|n't know|not know|no idea) which(?: one| of \w+)?(?: it is| is (?:right|correct)|[.!])/;

/** Whether a sentence such as "One of those must be right" makes guesses of the whole message. */
export const admitsGuessing = (sentence: string): boolean => GUESSWORK.test(sentence);

/** A question that offers to act on a value tells it, and so does a statement with a question tagged on. */
function isAsked(sentence: string, before: string, after: string): boolean {
  if (!isQuestion(sentence)) return false;
  if (/\bconfirm (?:that )?(?:it|(?:the|your) \w+) (?:is|was) $/.test(before) || /^, (?:is|was)n't it/.test(after))
    return true;
  if (OFFER.test(before + after)) return false;
  return INVERTED.test(sentence.slice(0, 30)) || !/[,;—–-] ?(?!or\b|right\b|correct\b)[a-z]/.test(after);
}

/** What a sentence in lower case does with the value that stands between two offsets. */
export function stanceAt(sentence: string, at: number, end: number): Stance {
  const before = sentence.slice(Math.max(0, at - REACH), at).replace(ASIDE, "");
  const after = sentence.slice(end, end + REACH);
  const clause = (/\banything but $/.test(before) ? before : before.split(CLAUSE_END).at(-1)) ?? "";
  if (NEGATED_BEFORE.test(clause) || NEGATED_AFTER.test(after) || (NOT_DONE.test(after) && !DEFINITE.test(before)))
    return { negated: true };
  const doubts: [Doubt, boolean][] = [
    ["quoted", QUOTED.test(clause) && !AGREED.test(sentence.slice(0, 30) + after)],
    ["asked", isAsked(sentence, before, after)],
    ["range", BOUND.test(clause) || BOUND_AFTER.test(after)],
    ["guessed", HEDGE.test(clause) || HEDGE_AFTER.test(after)],
  ];
  const [doubt] = doubts.find(([, holds]) => holds) ?? [];
  return { negated: false, ...(doubt && { doubt }) };
}
